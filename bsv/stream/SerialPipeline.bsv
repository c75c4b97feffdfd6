// Runs the Coefficient instructions of a build with the feature `convolution`, a coefficient a cycle:
//
//    (sponge | bytes) -> cutter -+               +-> joiner -> bytes
//                                +-> function ---+
//                   a slot read -+               +-> a slot write
//
// The first stage reads and the second writes. Every RAM has one port, so the first waits where they would meet.
//
// Scheduling: all methods are always ready, and values come from registers.
package SerialPipeline;

export mkSerialPipeline;

import Vector :: *;

import Assertion :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import CoefficientPipeline :: *;
import Footprint :: *;
import Isa :: *;
import Maybes :: *;
import Saber :: *;
import SerialFields :: *;
import Shift :: *;
import SlotMemory :: *;
import Sponge :: *;
import StreamOperands :: *;

// Counts chunks, four to a word.
typedef UInt#(TAdd#(SizeOf#(WordAddress), 2)) ChunkAddress;

function WordAddress wordAt(ChunkAddress address) = truncate(address >> 2);
function UInt#(2) quarterAt(ChunkAddress address) = truncate(address);

// The signed value v, and the field of the output.
function Tuple2#(Residue, Residue) results(CoefficientInstruction job, Residue x, Residue f);
   Width inBits = truncate(job.inBits);
   Width w = truncate(job.shift);
   Bool isNegative = (f & ~(lowBits(inBits) >> 1)) != 0;
   Residue v =
      case (job.op)
         UnpackSigned: (isNegative ? f | ~lowBits(inBits) : f);
         SampleBinomial: pack(extend(binomial(truncate(f), truncate(inBits >> 1))));
         default: x;
      endcase;
   Residue offset = truncate(pack(job.constant)) - shiftUp(1, f, w - inBits);
   return tuple2(v, job.op == Round ? rounded(x, offset, w - truncate(job.outBits)) : v);
endfunction

module mkSerialPipeline#(SerialPorts slots, PipelineInputs#(rounds) inputs)(CoefficientPipeline);
   Bool wiping = isValid(inputs.wipeStep);
   RWire#(Tuple2#(CoefficientInstruction, StreamOperands)) starting <- mkRWire;

   Reg#(CoefficientInstruction) job <- mkClearedReg(wiping);
   Reg#(Bool) fresh <- mkClearedReg(wiping);
   Reg#(Bool) reading <- mkClearedReg(wiping);
   Reg#(UInt#(8)) index <- mkClearedReg(wiping);
   Reg#(ChunkAddress) source <- mkClearedReg(wiping);
   FieldCutter cutter <- mkFieldCutter(truncate(job.inBits), wiping);

   // The second stage has the coefficient before `index`.
   Reg#(Bool) writing <- mkClearedReg(wiping);
   Reg#(Residue) field <- mkClearedReg(wiping);
   Reg#(ChunkAddress) target <- mkClearedReg(wiping);
   FieldJoiner joiner <- mkFieldJoiner(truncate(job.outBits), wiping);

   Bool working = fresh || reading || writing;
   Bool endsWord = cutter.needsChunk && quarterAt(source) == maxBound;
   Bool readsSlot = job.combine != None && index % 4 == 0;
   Bool lacksSponge = job.sponge && cutter.needsChunk && !inputs.words.ready;
   Bool meetsWrite = writing && ((endsWord && !job.sponge && joiner.givesChunk) || (readsSlot && job.store));
   Bool reads = reading && !lacksSponge && !meetsWrite && (!job.store || slots.mayWriteNext);

   UInt#(8) written = index - 1;
   UInt#(2) lane = truncate(written);
   match {.v, .out} = results(job, job.combine == None ? 0 : slots.x.response[lane], field);
   Residue bound = truncate(pack(job.constant));
   Bool exceeds = job.op != Round && bound != 0 && (msb(v) == 1 ? -v : v) >= bound;

   mkAssertion("the serial pipeline starts only when it is idle", isValid(starting.wget) && !wiping, !working);

   (* fire_when_enabled, no_implicit_conditions *)
   rule read;
      fresh <= isValid(starting.wget);
      reading <= fresh || (reading && !(reads && index == maxBound));
      writing <= reads;
      ChunkAddress next = source;
      if (starting.wget matches tagged Valid {.instruction, .operands}) begin
         job <= instruction;
         source <= instruction.sponge ? 0 : truncate(operands.source >> 1);
      end
      else if (reads) begin
         Vector#(4, Chunk) chunks = unpack(job.sponge ? inputs.words.word : inputs.bytes.response);
         let f <- cutter.cut(chunks[quarterAt(source)]);
         field <= f;
         index <= index + 1;
         next = source + 1;
         if (cutter.needsChunk) source <= next;
         if (readsSlot) slots.x.request(job.a, truncate(index >> 2));
         if (endsWord && job.sponge) inputs.words.next;
      end
      if (!job.sponge && (fresh || (reads && endsWord))) inputs.bytes.request(wordAt(next));
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule write;
      if (starting.wget matches tagged Valid {.*, .operands}) target <= truncate(operands.target >> 1);
      else if (writing) begin
         let chunk <- joiner.add(out);
         if (joiner.givesChunk) begin
            inputs.bytes.write(wordAt(target), 'b11 << {pack(quarterAt(target)), 1'b0}, repeated(chunk));
            target <= target + 1;
         end
         if (job.store) slots.d.write(job.d, truncate(written >> 2), 1 << lane, replicate(v));
      end
   endrule

   method Action start(CoefficientInstruction instruction, StreamOperands operands) =
      starting.wset(tuple2(instruction, operands));
   method busy = working;
   method holdsBytes = working;
   method Bool awaitsSponge = reading && lacksSponge;
   method Footprint footprint = working ? coefficientFootprint(job) : noFootprint;
   method Maybe#(Flag) raised = validIf(writing && exceeds, job.flag);
endmodule

endpackage
