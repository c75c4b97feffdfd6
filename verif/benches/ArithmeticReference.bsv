// The arithmetic instructions as they are defined, one at a time and with no butterflies: a transform evaluates a
// polynomial at 256 points by Horner's rule.
package ArithmeticReference;

export Reference(..), mkReference;

import RegFile :: *;

import Isa :: *;
import Zq :: *;

// All methods wait until the last instruction is done.
interface Reference;
   method Action set(Slot slot, UInt#(8) index, Coeff value);
   method Coeff get(Slot slot, UInt#(8) index);
   method Action execute(ArithmeticInstruction i);
endinterface

function Coeff reduce(UInt#(64) x) = truncate(x % fromInteger(q));
function Coeff times(Coeff x, Coeff y) = reduce(extend(x) * extend(y));
function Coeff plus(Coeff x, Coeff y) = reduce(extend(x) + extend(y));
function Coeff minus(Coeff x, Coeff y) = reduce(extend(x) + fromInteger(q) - extend(y));

function UInt#(8) reversed(UInt#(8) x) = unpack(reverseBits(pack(x)));

function Coeff zetaTo(UInt#(9) exponent);
   Coeff result = 1;
   Integer square = 1753;
   for (Integer i = 0; i < 9; i = i + 1) begin
      result = times(result, pack(exponent)[i] == 1 ? fromInteger(square) : 1);
      square = mod(square * square, q);
   end
   return result;
endfunction

Coeff inverseOf256 = fromInteger(q - div(q - 1, 256));

typedef enum {Idle, Begin, Evaluate, Finish, Store} Phase deriving (Bits, Eq);

module mkReference(Reference);
   RegFile#(Tuple2#(Slot, UInt#(8)), Coeff) slots <- mkRegFileFull;
   RegFile#(UInt#(8), Coeff) result <- mkRegFileFull;
   Reg#(Phase) phase <- mkReg(Idle);
   Reg#(ArithmeticInstruction) i <- mkRegU;
   Reg#(UInt#(8)) index <- mkReg(0);
   Reg#(UInt#(8)) term <- mkReg(255);
   Reg#(Coeff) point <- mkRegU;
   Reg#(Coeff) sum <- mkRegU;

   function Coeff at(Slot slot) = slots.sub(tuple2(slot, index));

   // NTT(a)[n] = a(zeta^(2 reversed(n) + 1)), and so a[n] = zeta^-n / 256 * sum of NTT(a)[reversed(k)] zeta^(-2nk).
   rule choosePoint (phase == Begin);
      point <= zetaTo(i.op == Ntt ? 2 * extend(reversed(index)) + 1 : 0 - 2 * extend(index));
      sum <= 0;
      phase <= i.op == Ntt || i.op == Intt ? Evaluate : Finish;
   endrule

   rule evaluate (phase == Evaluate);
      Coeff next = sum;
      for (Integer k = 0; k < 4; k = k + 1) begin
         let degree = term - fromInteger(k);
         next = plus(times(next, point), slots.sub(tuple2(i.a, i.op == Ntt ? degree : reversed(degree))));
      end
      sum <= next;
      term <= term - 4;
      if (term == 3) phase <= Finish;
   endrule

   rule finish (phase == Finish);
      result.upd(index, case (i.op)
         Ntt: sum;
         Intt: times(times(sum, inverseOf256), zetaTo(0 - extend(index)));
         Mul: times(at(i.a), at(i.b));
         Mac: plus(at(i.c), times(at(i.a), at(i.b)));
         Msub: minus(at(i.c), times(at(i.a), at(i.b)));
         Add: plus(at(i.a), at(i.b));
         Sub: minus(at(i.a), at(i.b));
         Scale: times(at(i.a), i.constant);
         ScaleAdd: plus(at(i.c), times(at(i.a), i.constant));
      endcase);
      index <= index + 1;
      phase <= index == 255 ? Store : Begin;
   endrule

   rule store (phase == Store);
      slots.upd(tuple2(i.d, index), result.sub(index));
      index <= index + 1;
      if (index == 255) phase <= Idle;
   endrule

   method Action set(Slot slot, UInt#(8) n, Coeff value) if (phase == Idle) = slots.upd(tuple2(slot, n), value);
   method Coeff get(Slot slot, UInt#(8) n) if (phase == Idle) = slots.sub(tuple2(slot, n));

   method Action execute(ArithmeticInstruction next) if (phase == Idle);
      i <= next;
      phase <= Begin;
   endmethod
endmodule

endpackage
