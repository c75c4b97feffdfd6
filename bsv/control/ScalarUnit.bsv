// Runs the sequencer's Scalar instructions, and keeps what they leave for others: the prefixes and the ring.
//
// Most read their operands in one cycle and finish in the next. A product takes a cycle for each four bits of one
// factor: all 32 for `set.mul`, and those that STRIDE has for an index. So no time depends on a scalar.
//
// Scheduling: all methods are always ready, and their values hold for one cycle.
package ScalarUnit;

export ScalarUnit(..), mkScalarUnit, mkNoScalarUnit;

import Vector :: *;

import ClearedReg :: *;
import Config :: *;
import Isa :: *;
import Maybes :: *;
import Prefixes :: *;
import ProgramRing :: *;
import Scalars :: *;
import Shift :: *;
import StreamOperands :: *;

interface ScalarUnit;
   // The instruction, of whatever format, needs no more of this unit's time. Only then do the next three hold.
   method Bool ready;
   method Bool branches;
   method Maybe#(ScalarValue) result;
   // The length of an Items instruction's output, which is a product too.
   method UInt#(16) itemBytes;
   // An index is out of range.
   method Bool overreaches;
   method Action retire;

   method Prefixes prefixes;
   method ProgramRing ring;
   method Bool hasRing;
endinterface

typedef UInt#(32) Operand;

function Operand timesDigit(Operand factor, Bit#(4) digit);
   Operand total = 0;
   for (Integer i = 0; i < 4; i = i + 1) total = total + (digit[i] == 1 ? factor << i : 0);
   return total;
endfunction

// One shifter serves both directions.
function Operand shifted(Operand x, UInt#(5) distance, Bool leftwards);
   function Bit#(32) mirrored(Bit#(32) bits) = leftwards ? reverseBits(bits) : bits;
   return unpack(mirrored(shiftDown(1, mirrored(pack(x)), distance)));
endfunction

function Operand bytesSwapped(Operand x);
   Vector#(4, Bit#(8)) bytes = unpack(pack(x));
   return unpack(pack(reverse(bytes)));
endfunction

function Divisor divisorOf(ScalarInstruction instruction);
   UInt#(24) q = truncate(instruction.constant);
   UInt#(5) bits = 0;
   for (Integer i = 0; i < 24; i = i + 1) if (pack(q)[i] == 1) bits = fromInteger(i + 1);
   return Divisor {q: q, reciprocal: instruction.factor, bits: bits};
endfunction

// The sequencer holds `word` while `present`.
module mkScalarUnit#(InstructionWord word, Bool present, Scalars registers, Bool clear)(ScalarUnit);
   PulseWire retiring <- mkPulseWire;
   Reg#(UInt#(4)) step <- mkClearedReg(clear || retiring);
   Reg#(Operand) left <- mkClearedReg(clear);
   Reg#(Operand) right <- mkClearedReg(clear);
   Reg#(Operand) product <- mkClearedReg(clear);
   Reg#(Prefixes) pending <- mkClearedReg(clear);
   Reg#(ProgramRing) divisor <- mkClearedReg(clear);

   ScalarInstruction instruction = asScalar(word);
   ScalarOp op = instruction.op;
   Bool isScalar = formatOf(word) == Scalar;
   Bool isItems = hasItems && formatOf(word) == Items;
   Bool indexes = isScalar && isIndex(op);

   Operand nextProduct = product + timesDigit(right, truncate(pack(left)));
   UInt#(33) difference = extend(left) - extend(right);
   Bool isLess = msb(difference) == 1;

   Bool finishes =
      isItems ? step >= 3
      : !isScalar || op == SetLong || op == Raise || op == Supply || op == Ring ? True
      : op == SetMul ? step == 8
      : step != 0 && (!indexes || left >> 4 == 0);

   (* fire_when_enabled, no_implicit_conditions *)
   rule work (present);
      if (step != 8) step <= step + 1;
      if (step == 0) begin
         ItemsInstruction items = asItems(word);
         let offset = op == IndexSource ? pending.offsets.source : pending.offsets.target;
         Operand page = extend(instruction.page) << log2(valueOf(PageBytes));
         UInt#(16) stride = truncate(instruction.factor);
         left <= isItems ? extend(items.outBits) : (indexes ? extend(stride) : extend(registers.left));
         right <= isItems ? extend(items.count) : extend(registers.sum);
         // The 7 rounds an output's bits up to whole bytes.
         product <= isItems ? 7 : (indexes ? extend(offset) + page : 0);
      end
      else begin
         left <= left >> 4;
         right <= right << 4;
         product <= nextProduct;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule keepPrefixes (retiring);
      Prefixes next = pending;
      if (indexes) next.indexed = True;
      if (op == IndexSource) next.offsets.source = truncate(nextProduct);
      if (op == IndexTarget) next.offsets.target = truncate(nextProduct);
      if (op == Supply) begin
         next.supplies = True;
         next.supplied = registers.sum;
      end
      pending <= isScalar && isPrefix(op) ? next : unpack(0);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule setRing (retiring && isScalar && op == Ring);
      divisor <= replicate(divisorOf(instruction));
   endrule

   method ready = finishes;

   method Bool branches = isScalar &&
      (case (op)
         BranchEqual: (left == right);
         BranchUnequal: (left != right);
         BranchLess: isLess;
         BranchGreater: (!isLess && left != right);
         default: False;
      endcase);

   method Maybe#(ScalarValue) result;
      Operand value =
         case (op)
            SetLong: extend(registers.sum);
            SetAdd: (left + right);
            SetSub: truncate(difference);
            SetMul: nextProduct;
            SetAnd: (left & right);
            SetOr: (left | right);
            SetXor: (left ^ right);
            SetLeft, SetRight: shifted(left, truncate(right), op == SetLeft);
            SetLess: (isLess ? 1 : 0);
            default: bytesSwapped(left);
         endcase;
      // The instructions that write a scalar have the lowest codes.
      return validIf(isScalar && pack(op) <= pack(SetSwap), truncate(value));
   endmethod

   method UInt#(16) itemBytes = truncate(product >> 3);
   // Each partial sum is checked, so none can wrap.
   method Bool overreaches = indexes && step != 0
      && ((step == 1 && right >= extend(instruction.value)) || nextProduct >> log2(valueOf(ByteCount)) != 0);
   method retire = retiring.send;

   method prefixes = pending;
   method ring = divisor;
   method Bool hasRing = hasRings && divisor[0].bits != 0;
endmodule

// For a build in which every Scalar instruction is illegal.
module mkNoScalarUnit(ScalarUnit);
   method ready = True;
   method branches = False;
   method result = tagged Invalid;
   method itemBytes = 0;
   method overreaches = False;
   method retire = noAction;
   method prefixes = unpack(0);
   method ring = unpack(0);
   method hasRing = False;
endmodule

endpackage
