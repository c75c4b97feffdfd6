// The butterfly in every mode and under each of the build's moduli, and the quotient estimate, against wide plain
// arithmetic.
package ButterflyBench;

import BuildVector :: *;
import List :: *;
import Vector :: *;

import Booth :: *;
import Butterfly :: *;
import DelayLine :: *;
import Modular :: *;
import Moduli :: *;
import Multiplier :: *;
import SparseReduction :: *;
import Testing :: *;

// Values at which a carry, a Booth digit or a correction changes.
function Vector#(16, Coeff) edgesOf(Ring ring);
   Integer q = ring.q;
   Integer top = 2 ** log2(q);
   Integer sign = 2 ** (valueOf(BoothBits) - 1);
   return Vector::map(fromInteger, vec(
      0, 1, 2, sign - 1, sign, 2 * sign - 1, top - q, top - q + 1, div(top, 2) - 1, div(top, 2),
      div(q - 1, 2), div(q + 1, 2), 2 * q - top - 1, q - sign - 1, q - 2, q - 1));
endfunction

// For each modulus.
Integer edgeCases = 4 * 16 ** 3;
Integer cases = 2 ** 17;

function UInt#(64) wide(Coeff x) = extend(x);
function Coeff reduce(Modulus modulus, UInt#(64) x) = truncate(x % wide(qOf(modulus)));

typedef struct {
   ButterflyMode mode;
   Coeff x;
   Coeff y;
   Coeff w;
   KemCoeff lateX;
} Operands deriving (Bits, FShow);

function Action checkButterfly(Modulus modulus, Operands o, Coeff top, Coeff bottom) = action
   let prime = wide(qOf(modulus));
   let x = case (o.mode.xSource)
      GivenX: wide(o.x);
      LateX: extend(o.lateX);
      ZeroX: 0;
   endcase;
   let y = wide(o.y);
   let w = wide(o.w);
   let minus = x + w * (prime - y);
   match {.wideTop, .wideBottom} = case (o.mode.shape)
      CooleyTukey: tuple2(minus, x + w * y);
      GentlemanSande: tuple2((x + y) * ((prime + 1) / 2), w * (y + prime - x));
      SideBySide: tuple2(x, w * y);
      TopOnly: tuple2(minus, w * y);
   endcase;
   let expectedTop = reduce(modulus, wideTop);
   let expectedBottom = reduce(modulus, wideBottom);
   if (top != expectedTop || bottom != expectedBottom)
      fail(fshow(o) + $format(" gave %0d and %0d, expected %0d and %0d", top, bottom, expectedTop, expectedBottom));
endaction;

// The estimate is most at risk next to a multiple of q, with `near` as far from the product as it may be.
function Action checkReduction(Modulus modulus, Coeff multiple, Bool justBelow, Bool nearIsAbove) = action
   function UInt#(64) distanceOf(Ring ring) = fromInteger(2 ** (log2(ring.q) + valueOf(BoothBits) - 1));
   let q = wide(qOf(modulus));
   let distance = byRing(modulus, distanceOf);
   UInt#(64) p = wide(multiple) * q + (justBelow ? q - 1 : 0);
   UInt#(64) near = nearIsAbove ? p + distance : p - min(p, distance);
   if (p <= (q - 1) * (q - 1)) begin
      let quotient = quotientEstimate(modulus, truncate(pack(p)), truncate(pack(near)));
      expectEqual("remainder", corrected(modulus, remainder(modulus, truncate(pack(p)), quotient)), reduce(modulus, p));
   end
endaction;

(* synthesize *)
module mkButterflyBench(Empty);
   Butterfly butterfly <- mkButterfly;
   DelayLine#(Operands) inFlight <- mkDelayLine(butterflyLatency);
   DelayLine#(KemCoeff) lateX <- mkDelayLine(lateXDelay);
   Reg#(UInt#(32)) total <- mkReg(0);
   Vector#(4, Reg#(UInt#(64))) generators <- Vector::mapM(mkReg, vec(1, 2, 3, 4));

   function Modulus modulusOf(Ring ring) = ring.modulus;
   Modulus modulus = List::map(modulusOf, rings)[total / fromInteger(cases)];
   UInt#(32) allCases = fromInteger(List::length(rings) * cases);
   let count = total % fromInteger(cases);

   rule check (total < allCases);
      Bool atEdges = count < fromInteger(edgeCases);
      let edges = byRing(modulus, edgesOf);
      Vector#(4, Coeff) values = newVector;
      for (Integer i = 0; i < 4; i = i + 1) begin
         generators[i] <= generators[i] * 6364136223846793005 + 1442695040888963407;
         values[i] = atEdges && i < 3 ? edges[(count >> (2 + 4 * i)) % 16] : reduce(modulus, generators[i] >> 24);
      end
      let source = case (generators[3] >> 62)
         0: ZeroX;
         1: LateX;
         default: GivenX;
      endcase;
      let mode = case (count % 4)
         0: butterflyMode(GentlemanSande, GivenX);
         1: butterflyMode(CooleyTukey, GivenX);
         2: butterflyMode(CooleyTukey, source);
         3: butterflyMode(pack(generators[3])[61] == 1 ? SideBySide : TopOnly, source);
      endcase;
      let o = Operands {mode: mode, x: values[0], y: values[1], w: values[2], lateX: truncate(values[3])};
      butterfly.step(modulus, o.mode, o.x, o.y, o.w, lateX.out);
      lateX.shift(o.lateX);
      inFlight.shift(o);
      total <= total + 1;

      if (count >= fromInteger(butterflyLatency))
         checkButterfly(modulus, inFlight.out, butterfly.top, butterfly.bottom);
      if (modulus != Kem) checkReduction(modulus, o.w, pack(count)[0] == 1, pack(count)[1] == 1);
   endrule

   rule finish (total == allCases);
      pass;
   endrule
endmodule

endpackage
