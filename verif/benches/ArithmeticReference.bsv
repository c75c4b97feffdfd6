// The arithmetic instructions as they are defined, one at a time and with no butterflies: a transform evaluates a
// polynomial at 256 points by Horner's rule.
package ArithmeticReference;

export Reference(..), mkReference;

import RegFile :: *;
import Vector :: *;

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

typedef enum {Idle, Gather, Begin, Evaluate, Finish, Store} Phase deriving (Bits, Eq);

(* synthesize *)
module mkReference(Reference);
   RegFile#(Tuple2#(Slot, UInt#(8)), Coeff) slots <- mkRegFileFull;
   // A transform's terms, highest degree first, sixteen to a word so that Horner's rule takes few cycles.
   RegFile#(UInt#(4), Vector#(16, Coeff)) terms <- mkRegFileFull;
   RegFile#(UInt#(8), Coeff) result <- mkRegFileFull;
   Reg#(Phase) phase <- mkReg(Idle);
   Reg#(ArithmeticInstruction) i <- mkRegU;
   Reg#(UInt#(8)) index <- mkReg(0);
   Reg#(UInt#(4)) word <- mkReg(0);
   Reg#(Coeff) point <- mkRegU;
   Reg#(Coeff) sum <- mkRegU;

   function Coeff at(Slot slot) = slots.sub(tuple2(slot, index));

   // NTT(a)[n] = a(zeta^(2 reversed(n) + 1)), and so a[n] = zeta^-n / 256 * sum of NTT(a)[reversed(k)] zeta^(-2nk).
   rule gather (phase == Gather);
      UInt#(4) address = truncate(index >> 4);
      let term = slots.sub(tuple2(i.a, i.op == Ntt ? 255 - index : reversed(255 - index)));
      terms.upd(address, shiftInAtN(terms.sub(address), term));
      index <= index + 1;
      if (index == 255) phase <= Begin;
   endrule

   rule choosePoint (phase == Begin);
      point <= zetaTo(i.op == Ntt ? 2 * extend(reversed(index)) + 1 : 0 - 2 * extend(index));
      sum <= 0;
      phase <= i.op == Ntt || i.op == Intt ? Evaluate : Finish;
   endrule

   rule evaluate (phase == Evaluate);
      function Coeff horner(Coeff higher, Coeff term) = reduce(extend(higher) * extend(point) + extend(term));
      sum <= foldl(horner, sum, terms.sub(word));
      word <= word + 1;
      if (word == 15) phase <= Finish;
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
      phase <= Gather;
   endmethod
endmodule

endpackage
