// Runs the Items instructions, a field a cycle:
//
//    (sponge | bytes) -> bit reader -> (as it is | sieve | table scan | Rice decoder) -> bit writer -> bytes
//
// Nothing behind the reader stalls. Only the sieve and the Rice decoder let data decide when something happens.
//
// Scheduling: all methods are always ready, and values come from registers. The stream engine asserts that it starts
// only an idle unit.
package ItemUnit;

export ItemUnit(..), mkItemUnit, mkItemDatapath;

import BitReader :: *;
import BitWriter :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import Isa :: *;
import Maybes :: *;
import RiceDecoder :: *;
import Shift :: *;
import Sponge :: *;
import StreamOperands :: *;
import TableScan :: *;
import Walk :: *;

interface ItemUnit;
   method Action start(ItemsInstruction instruction, StreamOperands operands);
   method Bool busy;
   method Bool awaitsSponge;
   method Maybe#(Flag) raised;
endinterface

// Where the reader's words come from.
typedef enum {Stream, Scattered, Squeezed} Supply deriving (Bits, Eq);
// What becomes of its fields.
typedef enum {Copied, Sifted, Scanned, Decoded} Treatment deriving (Bits, Eq);

typedef struct {
   Supply supply;
   Treatment treatment;
   ItemWidth inBits;
   // The low bits of the window that matter.
   ItemWidth keptBits;
   UInt#(32) bound;
   Flag flag;
} Job deriving (Bits);

function ItemWidth windowWidth(ItemsInstruction instruction) =
   instruction.op == DecodeRice ? riceWidth(truncate(instruction.inBits)) : instruction.inBits;

function Job jobFor(ItemsInstruction instruction, UInt#(32) constant);
   ItemsOp op = instruction.op;
   return Job {
      supply: case (op)
                 Gather, GatherReversed: Scattered;
                 SampleBelow, SampleTable: Squeezed;
                 default: Stream;
              endcase,
      treatment: case (op)
                    SampleBelow, Filter: Sifted;
                    SampleTable: Scanned;
                    DecodeRice: Decoded;
                    default: Copied;
                 endcase,
      inBits: instruction.inBits,
      keptBits: case (op)
                   SampleTable: instruction.inBits;
                   DecodeRice: maxBound;
                   default: min(instruction.inBits, instruction.outBits);
                endcase,
      bound: constant,
      flag: instruction.flag
   };
endfunction

function Order orderOf(ItemsOp op) =
   case (op)
      Gather, SampleTable: Cyclic;
      GatherReversed: BitReversed;
      default: Onward;
   endcase;

// In bytes. The fields of a `gather` have 8, 16 or 32 bits.
function Extent strideOf(ItemsInstruction instruction, Extent step);
   Bit#(6) size = pack(instruction.inBits);
   return instruction.op != Gather ? 8 : (size[5] == 1 ? step << 2 : (size[4] == 1 ? step << 1 : step));
endfunction

module mkItemDatapath#(BytePort memory, SpongeOutput sponge, Bool wiping)(ItemUnit);
   RWire#(Tuple2#(ItemsInstruction, StreamOperands)) starting <- mkRWire;
   Bool starts = isValid(starting.wget);

   Reg#(Job) job <- mkClearedReg(wiping);
   // From the start until the reader has given all that is needed of it.
   Reg#(Bool) reading <- mkClearedReg(wiping);
   Reg#(UInt#(14)) itemsLeft <- mkClearedReg(wiping);
   // Of a stream from memory, counted from the start of its next word.
   Reg#(UInt#(16)) bytesLeft <- mkClearedReg(wiping);
   Reg#(Bool) responding <- mkClearedReg(wiping || starts);
   Reg#(ByteOffset) respondingOffset <- mkClearedReg(wiping);
   Reg#(Window) field <- mkClearedReg(wiping);
   Reg#(Bool) hasField <- mkClearedReg(wiping);
   Reg#(Bool) failed <- mkClearedReg(wiping);

   Walk walk <- mkWalk(wiping);
   BitReader reader <- mkBitReader(wiping);
   TableScan scan <- mkTableScan(field, memory.response, job.inBits > 17, wiping);
   RiceDecoder rice <- mkRiceDecoder(
      reader, field, RiceCode {lowWidth: truncate(job.inBits), bound: truncate(job.bound)}, starts, wiping);
   BitWriter writer <- mkBitWriter(memory, wiping);

   Bool scans = job.treatment == Scanned;
   Bool decodes = job.treatment == Decoded;
   Bool isLastItem = itemsLeft == 1;
   Bool isDry = job.supply == Stream && bytesLeft == 0;
   Bool hasWindow = reader.slack >= 0 || (decodes && isDry && rice.reachesInput);
   Bool cuts = reading && hasWindow && !scan.isMidway;
   Bool ranOut = reading && isDry && !hasWindow && !hasField;

   Bool passes = reading && hasField && (job.treatment == Copied || unpack(field[31:0]) < job.bound);
   Bool pads = ranOut && !decodes;
   Bool working = reading || scan.busy || rice.busy || failed;

   (* fire_when_enabled, no_implicit_conditions *)
   rule configure (starting.wget matches tagged Valid {.instruction, .operands});
      UInt#(32) constant = extend(operands.constant);
      Job next = jobFor(instruction, constant);
      job <= next;
      walk.restart(orderOf(instruction.op), operands.source, instruction.length,
                   strideOf(instruction, truncate(constant)));
      reader.restart(windowWidth(instruction), instruction.bigIn,
                     next.supply == Stream ? offsetOf(operands.source) : 0);
      writer.restart(wordOf(operands.target), instruction.outBits, instruction.bigOut);
   endrule

   // A stream's next word waits in the memory's output. A scan takes no word of the sponge that it does not need.
   (* fire_when_enabled, no_implicit_conditions *)
   rule feed;
      Bool wanted = reading && reader.wantsWord(!(scans && isLastItem));
      Bool squeezes = wanted && job.supply == Squeezed && sponge.ready;
      Bool streams = wanted && job.supply == Stream && responding && !isDry;
      Word word = job.supply == Squeezed ? sponge.word : memory.response;
      if (job.supply == Scattered) begin
         if (reading && responding) reader.putField(word, respondingOffset);
      end
      else if (squeezes || streams) reader.put(word, squeezes || bytesLeft >= 8 ? 8 : truncate(bytesLeft));
      if (squeezes) sponge.next;

      if (starting.wget matches tagged Valid {.instruction, .operands})
         bytesLeft <= extend(instruction.length) + extend(offsetOf(operands.source));
      else if (streams) bytesLeft <= bytesLeft >= 8 ? bytesLeft - 8 : 0;

      Bool requests = case (job.supply)
                         Stream: (reading && (!responding || (streams && bytesLeft > 8)));
                         Scattered: reading;
                         default: (scans && (cuts || scan.isMidway));
                      endcase;
      if (requests) begin
         memory.request(wordOf(walk.address));
         walk.step;
         responding <= True;
         respondingOffset <= offsetOf(walk.address);
         if (scans) scan.expectWord(walk.wraps);
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule cut;
      hasField <= cuts && !scans && !decodes;
      if (cuts) begin
         field <= reader.window & lowBits(job.keptBits);
         reader.advance(decodes ? rice.distance(isLastItem) : job.inBits);
         if (decodes && itemsLeft != 0) rice.take;
      end
   endrule

   // After its last code, a Rice decoder reads on to the end of its input.
   (* fire_when_enabled, no_implicit_conditions *)
   rule count;
      Bool endsCode = decodes && cuts && rice.endsCode;
      Bool counts = passes || pads || (scans && cuts) || endsCode;
      Bool surplus = endsCode && itemsLeft == 0;
      Bool isDone = decodes ? ranOut || surplus : counts && isLastItem;
      if (starting.wget matches tagged Valid {.instruction, .*}) begin
         itemsLeft <= instruction.count;
         reading <= instruction.count != 0;
      end
      else begin
         if (counts) itemsLeft <= itemsLeft - 1;
         if (isDone) reading <= False;
      end
      failed <= surplus || rice.malformed || (ranOut && itemsLeft != 0 && job.treatment != Copied);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule deliver;
      Int#(18) number = scans ? extend(validValue(scan.sample)) : validValue(rice.value);
      Item item = scans || decodes ? pack(extend(number)) : (hasField ? truncate(field) : 0);
      if (passes || pads || isValid(scan.sample) || isValid(rice.value)) writer.put(item);
      if (!working) writer.flush;
   endrule

   method Action start(ItemsInstruction instruction, StreamOperands operands) =
      starting.wset(tuple2(instruction, operands));
   method Bool busy = working || writer.busy;
   method Bool awaitsSponge = reading && job.supply == Squeezed && !sponge.ready && !hasWindow;
   method Maybe#(Flag) raised = validIf(failed, job.flag);
endmodule

// Without the feature it is never busy, and leaves its ports alone.
module mkItemUnit#(BytePort memory, SpongeOutput sponge, Bool wiping)(ItemUnit);
   ItemUnit unit = interface ItemUnit;
      method Action start(ItemsInstruction instruction, StreamOperands operands) = noAction;
      method Bool busy = False;
      method Bool awaitsSponge = False;
      method Maybe#(Flag) raised = tagged Invalid;
   endinterface;
   if (hasItems) unit <- mkItemDatapath(memory, sponge, wiping);
   return unit;
endmodule

endpackage
