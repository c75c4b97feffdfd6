// The stream engine. It owns the sponge, the byte memory, the message queue and the flags, and hands each instruction
// to the unit for its format.
//
// The units take turns, with one overlap: a Bytes instruction may begin while the last rows of a Coefficient
// instruction reach their slot. That is how the next seed gets into the sponge early.
//
// Scheduling: all methods are always ready, and values come from registers.
package StreamEngine;

export StreamEngine(..), StreamJob(..), StreamParts(..), ByteUsers, streamFootprint, mkStreamEngine;

import BuildVector :: *;
import Vector :: *;

import Assertion :: *;
import BallSampler :: *;
import ByteMemory :: *;
import ByteMover :: *;
import ClearedReg :: *;
import CoefficientPipeline :: *;
import Fifo :: *;
import Footprint :: *;
import HintDecoder :: *;
import HintEncoder :: *;
import Isa :: *;
import MessageQueue :: *;
import PolyMemory :: *;
import Sponge :: *;
import Wipe :: *;

typedef struct {
   InstructionWord word;
   // For a Bytes instruction, its scalar plus its constant.
   UInt#(16) value;
} StreamJob deriving (Bits);

interface StreamEngine;
   method Bool canStart(Format format);
   method Action start(StreamJob job);
   method Bool busy;
   // It can do nothing until the host gives more of the message.
   method Bool hungry;
   method Bool awaitsSponge;
   method Footprint footprint;

   // Settled when it is not busy.
   method Vector#(FlagCount, Bool) flags;
   method Action clearFlag(Flag flag);
   // Clears the flags and drops what is left of the message.
   method Action endRun;

   interface BytePort host;
   interface MessageWriter message;
   // Spares the words of byte memory below `keep`.
   method Action wipe(WipeStep step, UInt#(12) keep);
endinterface

typedef 5 ByteUsers;

// The parts that a build synthesises on their own.
typedef struct {
   Sponge#(roundsPerCycle) sponge;
   ByteMemory#(ByteUsers) bytes;
   PipelineParts#(lanes, roundsPerCycle) pipeline;
} StreamParts#(numeric type lanes, numeric type roundsPerCycle);

function Footprint streamFootprint(InstructionWord word) =
   formatOf(word) == Coefficient ? coefficientFootprint(asCoefficient(word)) : noFootprint;

module mkStreamEngine#(StreamParts#(lanes, roundsPerCycle) parts, StreamPorts#(lanes) polynomials)(StreamEngine);
   RWire#(WipeStep) wipeStep <- mkRWire;
   RWire#(Flag) clearing <- mkRWire;
   RWire#(Format) starting <- mkRWire;
   PulseWire ending <- mkPulseWire;
   Bool wiping = isValid(wipeStep.wget);

   let sponge = parts.sponge;
   let bytes = parts.bytes.ports;
   Vector#(2, SpongeOutput) squeezed <- mkSharedOutput(sponge.out);
   MessageQueue queue <- mkFifo(wipeStep.wget);
   MessageWriter writer <- mkMessageWriter(queue, wiping);
   Vector#(FlagCount, Reg#(Bool)) flagSet <- replicateM(mkClearedReg(wiping || ending));

   ByteMover mover <- mkByteMover(
      MoverPorts {memory: bytes[0], spongeIn: sponge.in, spongeOut: squeezed[0], message: queue}, wiping);
   BallSampler#(lanes) ball <- mkBallSampler(squeezed[1], wipeStep.wget);
   CoefficientPipeline pipeline <- mkCoefficientPipeline(
      parts.pipeline, PipelinePorts {polynomials: polynomials, bytes: bytes[1], sponge: sponge.bursts, ball: ball},
      wiping);
   HintUnit encoder <- mkHintEncoder(bytes[2], wiping);
   HintUnit decoder <- mkHintDecoder(bytes[3], wiping);

   Bool byteUnitBusy = mover.busy || encoder.busy || decoder.busy;
   function Bool isFreeFor(Format format) = !byteUnitBusy && !(format == Bytes ? pipeline.holdsBytes : pipeline.busy);

   mkAssertion("the stream engine starts only what it can",
      isValid(starting.wget) && !wiping, isFreeFor(validValue(starting.wget)));

   (* fire_when_enabled, no_implicit_conditions *)
   rule updateFlags;
      for (Integer i = 0; i < valueOf(FlagCount); i = i + 1) begin
         Maybe#(Flag) flag = tagged Valid fromInteger(i);
         if (elem(flag, vec(mover.raised, pipeline.raised, encoder.raised, decoder.raised))) flagSet[i] <= True;
         else if (clearing.wget == flag) flagSet[i] <= False;
      end
   endrule

   method canStart = isFreeFor;

   method Action start(StreamJob job);
      BytesInstruction move = asBytes(job.word);
      move.value = job.value;
      HintsInstruction hints = asHints(job.word);
      starting.wset(formatOf(job.word));
      case (formatOf(job.word))
         Bytes: mover.start(move, flagSet[move.flag]);
         Hints: if (hints.op == HintEncode) encoder.start(hints); else decoder.start(hints);
         Coefficient: pipeline.start(asCoefficient(job.word));
      endcase
   endmethod

   method Bool busy = byteUnitBusy || pipeline.busy;
   method Bool hungry = mover.hungry && !sponge.permuting && !pipeline.busy;
   method Bool awaitsSponge = mover.awaitsSponge || pipeline.awaitsSponge;
   method Footprint footprint = pipeline.footprint;

   method Vector#(FlagCount, Bool) flags = readVReg(flagSet);
   method Action clearFlag(Flag flag) = clearing.wset(flag);

   method Action endRun;
      ending.send;
      queue.drop;
   endmethod

   interface host = bytes[4];
   interface message = writer;

   method Action wipe(WipeStep step, UInt#(12) keep);
      wipeStep.wset(step);
      sponge.wipe;
      parts.bytes.wipe(step, keep);
   endmethod
endmodule

endpackage
