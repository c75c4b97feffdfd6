// The stream engine. It owns the sponge, the byte memory, the message queue and the flags, and hands each instruction
// to the unit for its format.
//
// The units take turns, with one overlap: a Bytes instruction may begin while the last rows of a Coefficient
// instruction reach their slot, or while a sampler drains its last block. That is how the next seed gets into the
// sponge early.
//
// Scheduling: all methods are always ready, and values come from registers.
package StreamEngine;

export StreamEngine(..), StreamJob(..), ByteUsers, streamFootprint, mkStreamEngine;

import BuildVector :: *;
import Vector :: *;

import Assertion :: *;
import ByteMemory :: *;
import ByteMover :: *;
import ClearedReg :: *;
import CoefficientPipeline :: *;
import Config :: *;
import Fifo :: *;
import Footprint :: *;
import HintDecoder :: *;
import HintEncoder :: *;
import Isa :: *;
import ItemUnit :: *;
import MessageQueue :: *;
import ProgramRing :: *;
import Sponge :: *;
import StreamOperands :: *;
import Wipe :: *;

typedef struct {
   InstructionWord word;
   // Without `indexing`, only a Bytes instruction's constant counts: the word holds the rest.
   StreamOperands operands;
} StreamJob deriving (Bits);

interface StreamEngine;
   (* always_enabled *)
   method Action configure(ProgramRing ring);
   method Bool canStart(Format format);
   method Action start(StreamJob job);
   method Bool busy;
   // It can do nothing until the host gives more of the message.
   method Bool hungry;
   method Bool awaitsSponge;
   method Footprint footprint;
   // For one cycle, what a `load` has read.
   method Maybe#(ScalarValue) loaded;

   // Settled when it is not busy.
   method Vector#(FlagCount, Bool) flags;
   method Action assignFlag(Flag flag, Bool value);
   // Clears the flags and drops what is left of the message.
   method Action endRun;

   interface BytePort host;
   interface MessageWriter message;
   // Spares the words of byte memory below `keep`.
   method Action wipe(WipeStep step, KeptWords keep);
endinterface

// In the order of their ports: the mover, the pipeline, the two hint coders, the host and the item unit.
typedef TAdd#(5, WithItems) ByteUsers;

function Footprint streamFootprint(InstructionWord word) =
   formatOf(word) == Coefficient ? coefficientFootprint(asCoefficient(word)) : noFootprint;

module [Module] mkStreamEngine#(Sponge#(rounds) sponge, ByteMemory#(ByteUsers) memory,
                                function Module#(CoefficientPipeline) mkPipeline(PipelineInputs#(rounds) inputs))
                               (StreamEngine);
   RWire#(WipeStep) wipeStep <- mkRWire;
   Wire#(ProgramRing) ring <- mkBypassWire;
   RWire#(Tuple2#(Flag, Bool)) assigning <- mkRWire;
   RWire#(Format) starting <- mkRWire;
   PulseWire ending <- mkPulseWire;
   Bool wiping = isValid(wipeStep.wget);

   let bytes = memory.ports;
   Vector#(3, SpongeOutput) squeezed <- mkSharedOutput(sponge.out);
   MessageQueue queue <- mkFifo(wipeStep.wget);
   MessageWriter writer <- mkMessageWriter(queue, wiping);
   Vector#(FlagCount, Reg#(Bool)) flagSet <- replicateM(mkClearedReg(wiping || ending));

   ByteMover mover <- mkByteMover(
      MoverPorts {memory: bytes[0], spongeIn: sponge.in, spongeOut: squeezed[0], message: queue}, wiping);
   (* hide *)
   CoefficientPipeline _pipeline <- mkPipeline(
      PipelineInputs {bytes: bytes[1], words: squeezed[1], bursts: sponge.bursts, ring: ring, wipeStep: wipeStep.wget});
   let pipeline = _pipeline;
   HintUnit encoder <- hasBase ? mkHintEncoder(bytes[2], wiping) : mkNoHintUnit;
   HintUnit decoder <- hasBase ? mkHintDecoder(bytes[3], wiping) : mkNoHintUnit;
   ItemUnit items <- mkItemUnit(hasItems ? bytes[5] : ?, squeezed[2], wiping);

   Bool byteUnitBusy = mover.busy || encoder.busy || decoder.busy || items.busy;
   function Bool isFreeFor(Format format) = !byteUnitBusy && !(format == Bytes ? pipeline.holdsBytes : pipeline.busy);

   mkAssertion("the stream engine starts only what it can",
      isValid(starting.wget) && !wiping, isFreeFor(validValue(starting.wget)));

   (* fire_when_enabled, no_implicit_conditions *)
   rule updateFlags;
      for (Integer i = 0; i < valueOf(FlagCount); i = i + 1) begin
         Maybe#(Flag) flag = tagged Valid fromInteger(i);
         if (elem(flag, vec(mover.raised, pipeline.raised, encoder.raised, decoder.raised, items.raised)))
            flagSet[i] <= True;
         else if (assigning.wget matches tagged Valid {.chosen, .value} &&& chosen == fromInteger(i))
            flagSet[i] <= value;
      end
   endrule

   method configure = ring._write;
   method canStart = isFreeFor;

   method Action start(StreamJob job);
      function StreamOperands operands(Format format) =
         hasIndexing ? job.operands : ownOperands(format, job.word, truncate(job.operands.constant));
      BytesInstruction move = asBytes(job.word);
      HintsInstruction hints = asHints(job.word);
      starting.wset(formatOf(job.word));
      case (formatOf(job.word))
         Bytes: mover.start(move, operands(Bytes), flagSet[move.flag]);
         Hints:
            if (hints.op == HintEncode) encoder.start(hints, operands(Hints));
            else decoder.start(hints, operands(Hints));
         Coefficient: pipeline.start(asCoefficient(job.word), operands(Coefficient));
         Items: items.start(asItems(job.word), operands(Items));
      endcase
   endmethod

   method Bool busy = byteUnitBusy || pipeline.busy;
   method Bool hungry = mover.hungry && !sponge.permuting && !pipeline.busy;
   method Bool awaitsSponge = mover.awaitsSponge || pipeline.awaitsSponge || items.awaitsSponge;
   method Footprint footprint = pipeline.footprint;
   method loaded = mover.loaded;

   method Vector#(FlagCount, Bool) flags = readVReg(flagSet);
   method Action assignFlag(Flag flag, Bool value) = assigning.wset(tuple2(flag, value));

   method Action endRun;
      ending.send;
      queue.drop;
   endmethod

   interface host = bytes[4];
   interface message = writer;

   method Action wipe(WipeStep step, KeptWords keep);
      wipeStep.wset(step);
      sponge.wipe;
      memory.wipe(step, keep);
   endmethod
endmodule

endpackage
