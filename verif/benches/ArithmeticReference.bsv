// The arithmetic instructions as FIPS 204 and FIPS 203 define them, one at a time and with no butterflies: a transform
// evaluates a polynomial at 256 points by Horner's rule, or for ML-KEM its even and its odd half at 128 points each.
// Under a ring, a transform is the instruction set's layers, one after the other.
package ArithmeticReference;

export Reference(..), mkReference;

import RegFile :: *;
import Vector :: *;

import Footprint :: *;
import Isa :: *;
import Moduli :: *;

// All methods wait until the last instruction is done.
interface Reference;
   method Action set(Slot slot, UInt#(8) index, Coeff value);
   method Coeff get(Slot slot, UInt#(8) index);
   method Action setTwiddle(TwiddleTable number, UInt#(8) index, Coeff value);
   method Action setRing(Coeff q);
   method Action execute(ArithmeticInstruction i);
endinterface

function Coeff reduce(Coeff q, UInt#(64) x) = truncate(x % extend(q));

function UInt#(n) reversed(UInt#(n) x) = unpack(reverseBits(pack(x)));

(* noinline *)
function Coeff zetaTo(Modulus modulus, UInt#(9) exponent);
   Coeff result = 1;
   Coeff square = modulus == Kem ? 17 : 1753;
   for (Integer i = 0; i < 9; i = i + 1) begin
      result = reduce(qOf(modulus), extend(result) * extend(pack(exponent)[i] == 1 ? square : 1));
      square = reduce(qOf(modulus), extend(square) * extend(square));
   end
   return result;
endfunction

function UInt#(3) topLayer(RingSpan span) = span == Quarter ? 5 : span == Half ? 6 : 7;

typedef enum {Idle, Gather, Begin, Evaluate, Finish, Store} Phase deriving (Bits, Eq);

(* synthesize *)
module mkReference(Reference);
   RegFile#(Tuple2#(Slot, UInt#(8)), Coeff) slots <- mkRegFileFull;
   // A transform's terms, highest degree first, sixteen to a word so that Horner's rule takes few cycles.
   RegFile#(UInt#(4), Vector#(16, Coeff)) terms <- mkRegFileFull;
   RegFile#(UInt#(8), Coeff) result <- mkRegFileFull;
   RegFile#(Tuple2#(TwiddleTable, UInt#(8)), Coeff) twiddles <- mkRegFileFull;
   Reg#(Coeff) ringQ <- mkRegU;
   Reg#(UInt#(3)) layer <- mkRegU;  // the bit of the index in which its pairs differ
   Reg#(Phase) phase <- mkReg(Idle);
   Reg#(ArithmeticInstruction) i <- mkRegU;
   Reg#(UInt#(8)) index <- mkReg(0);
   Reg#(UInt#(4)) word <- mkRegU;
   Reg#(Coeff) point <- mkRegU;
   Reg#(Coeff) sum <- mkRegU;
   Reg#(Coeff) partnerInA <- mkRegU;
   Reg#(Coeff) partnerInB <- mkRegU;

   Bool kem = i.modulus == Kem;
   Bool isTransform = i.op == Ntt || i.op == Intt;
   Bool byLayers = isTransform && i.ring != Fixed;
   Coeff q = i.ring == Fixed ? qOf(i.modulus) : ringQ;
   function Coeff times(Coeff x, Coeff y) = reduce(q, extend(x) * extend(y));
   function Coeff plus(Coeff x, Coeff y) = reduce(q, extend(x) + extend(y));
   function Coeff minus(Coeff x, Coeff y) = plus(x, q - y);
   function Coeff at(Slot slot) = slots.sub(tuple2(slot, index));

   // With N points, NTT(a)[n] = a(zeta^(2 reversed(n) + 1)), and so
   // a[n] = zeta^-n / N * sum of NTT(a)[reversed(k)] zeta^(-2nk).
   UInt#(7) pair = truncate(index >> 1);
   Bool isOdd = index % 2 == 1;
   UInt#(9) n = kem ? extend(pair) : extend(index);
   UInt#(9) reversedN = kem ? extend(reversed(pair)) : extend(reversed(index));
   Coeff inverseOfN = qOf(i.modulus) - (qOf(i.modulus) - 1) / (kem ? 128 : 256);

   // ML-KEM's even terms come first, and its odd ones in the last eight words.
   rule gather (phase == Gather);
      UInt#(4) address = truncate(index >> 4);
      UInt#(7) kemDegree = truncate(255 - index);
      UInt#(8) source = kem ? 2 * extend(i.op == Ntt ? kemDegree : reversed(kemDegree)) + (index >> 7)
                            : (i.op == Ntt ? 255 - index : reversed(255 - index));
      terms.upd(address, shiftInAtN(terms.sub(address), slots.sub(tuple2(i.a, source))));
      index <= index + 1;
      if (index == 255) phase <= Begin;
   endrule

   // For a product, the point is the pair's gamma.
   rule choosePoint (phase == Begin);
      point <= zetaTo(i.modulus, i.op == Intt ? 0 - 2 * n : 2 * reversedN + 1);
      sum <= 0;
      word <= kem && isOdd ? 8 : 0;
      partnerInA <= slots.sub(tuple2(i.a, index ^ (byLayers ? 1 << layer : 1)));
      partnerInB <= slots.sub(tuple2(i.b, index ^ 1));
      phase <= isTransform && !byLayers ? Evaluate : Finish;
   endrule

   rule evaluate (phase == Evaluate);
      function Coeff horner(Coeff higher, Coeff term) =
         reduce(q, extend(higher) * extend(point) + extend(term));
      sum <= foldl(horner, sum, terms.sub(word));
      word <= word + 1;
      if (word == 15 || (kem && word == 7)) phase <= Finish;
   endrule

   rule finish (phase == Finish);
      let product = !kem ? times(at(i.a), at(i.b))
                  : isOdd ? plus(times(partnerInA, at(i.b)), times(at(i.a), partnerInB))
                  : plus(times(at(i.a), at(i.b)), times(times(partnerInA, partnerInB), point));
      let w = twiddles.sub(tuple2(i.twiddleTable, (128 + index / 2) >> layer));
      Bool isY = (index >> layer) % 2 == 1;
      let x = isY ? partnerInA : at(i.a);
      let y = isY ? at(i.a) : partnerInA;
      result.upd(index, case (i.op)
         Ntt: (!byLayers ? sum : isY ? plus(x, times(w, y)) : minus(x, times(w, y)));
         Intt: (byLayers ? (isY ? times(w, minus(y, x)) : times(plus(x, y), q / 2 + 1))
                         : times(times(sum, inverseOfN), zetaTo(i.modulus, 0 - n)));
         Mul: product;
         Mac: plus(at(i.c), product);
         Msub: minus(at(i.c), product);
         Add: plus(at(i.a), at(i.b));
         Sub: minus(at(i.a), at(i.b));
         Scale: times(at(i.a), truncate(i.constant));
         ScaleAdd: plus(at(i.c), times(at(i.a), truncate(i.constant)));
      endcase);
      index <= index + 1;
      phase <= index == 255 ? Store : Begin;
   endrule

   rule store (phase == Store);
      slots.upd(tuple2(i.d, index), result.sub(index));
      index <= index + 1;
      if (index == 255) begin
         phase <= byLayers && layer != (i.op == Ntt ? 0 : topLayer(i.ring)) ? Begin : Idle;
         layer <= i.op == Ntt ? layer - 1 : layer + 1;
         i.a <= i.d;
      end
   endrule

   method Action set(Slot slot, UInt#(8) k, Coeff value) if (phase == Idle) = slots.upd(tuple2(slot, k), value);
   method Coeff get(Slot slot, UInt#(8) k) if (phase == Idle) = slots.sub(tuple2(slot, k));

   method Action setTwiddle(TwiddleTable number, UInt#(8) k, Coeff value) if (phase == Idle) =
      twiddles.upd(tuple2(number, k), value);
   method Action setRing(Coeff next) if (phase == Idle) = ringQ._write(next);

   method Action execute(ArithmeticInstruction next) if (phase == Idle);
      i <= next;
      layer <= next.op == Ntt ? topLayer(next.ring) : 0;
      phase <= Gather;
   endmethod
endmodule

endpackage
