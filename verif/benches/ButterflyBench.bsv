// The butterfly in every mode and under both moduli, the multiplier's reductions and the narrow adder, against wide
// plain arithmetic.
package ButterflyBench;

import BuildVector :: *;
import Vector :: *;

import Butterfly :: *;
import DelayLine :: *;
import Isa :: *;
import Modular :: *;
import Moduli :: *;
import Multiplier :: *;
import Testing :: *;
import Zq :: *;

// Values at which a carry, a Booth digit or a correction changes.
Vector#(16, Coeff) dilithiumEdges = map(fromInteger, vec(
   0, 1, 2, 31, 32, 63, 2 ** 13 - 1, 2 ** 13, 2 ** 22 - 1, 2 ** 22,
   div(q - 1, 2), div(q + 1, 2), q - 2 ** 13, q - 33, q - 2, q - 1));
Vector#(16, Coeff) kemEdges = map(fromInteger, vec(
   0, 1, 2, 31, 32, 63, 255, 256, 2 ** 11 - 1, 2 ** 11,
   div(kemQ - 1, 2), div(kemQ + 1, 2), 2 ** 12 - kemQ, kemQ - 33, kemQ - 2, kemQ - 1));

// For each modulus.
Integer edgeCases = 4 * 16 ** 3;
Integer cases = 2 ** 17;

Bit#(24) largestKemProduct = fromInteger((kemQ - 1) ** 2);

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

function Action checkNarrowAdder(Coeff x, Coeff y) = action
   expectEqual("sum", extend(addOrSubKem(False, truncate(x), truncate(y))), reduce(Kem, wide(x) + wide(y)));
   expectEqual("difference", extend(addOrSubKem(True, truncate(x), truncate(y))),
               reduce(Kem, wide(x) + fromInteger(kemQ) - wide(y)));
endaction;

// The estimate is most at risk next to a multiple of q, with `near` as far from the product as it may be.
function Action checkDilithiumReduction(Coeff multiple, Bool justBelow, Bool nearIsAbove) = action
   UInt#(64) p = wide(multiple) * fromInteger(q) + (justBelow ? fromInteger(q - 1) : 0);
   UInt#(64) near = nearIsAbove ? p + (1 << 28) : p - min(p, 1 << 28);
   if (p <= fromInteger((q - 1) ** 2)) begin
      let quotient = quotientEstimate(truncate(pack(p)), truncate(pack(near)));
      expectEqual("remainder", addQIfNegative(Dilithium, remainder(truncate(pack(p)), quotient)), reduce(Dilithium, p));
   end
endaction;

function Action checkKemReduction(Bit#(24) p) = action
   let residue = addQIfNegative(Kem, extend(kemRemainder(p, kemFirstFold(p))));
   if (extend(pack(residue)) != p % fromInteger(kemQ)) fail($format("%0d was reduced to %0d", p, residue));
endaction;

(* synthesize *)
module mkButterflyBench(Empty);
   Butterfly butterfly <- mkButterfly;
   DelayLine#(Operands) inFlight <- mkDelayLine(butterflyLatency);
   DelayLine#(KemCoeff) lateX <- mkDelayLine(lateXDelay);
   Reg#(UInt#(32)) total <- mkReg(0);
   Reg#(Bit#(24)) kemProduct <- mkReg(0);
   Vector#(4, Reg#(UInt#(64))) generators <- mapM(mkReg, vec(1, 2, 3, 4));

   Modulus modulus = total < fromInteger(cases) ? Dilithium : Kem;
   let count = total % fromInteger(cases);

   rule check (total < fromInteger(2 * cases));
      Bool atEdges = count < fromInteger(edgeCases);
      let edges = modulus == Kem ? kemEdges : dilithiumEdges;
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
      if (modulus == Kem) checkNarrowAdder(o.x, o.y);
      else checkDilithiumReduction(o.w, pack(count)[0] == 1, pack(count)[1] == 1);
   endrule

   rule checkEveryKemProduct (kemProduct <= largestKemProduct);
      checkKemReduction(kemProduct);
      kemProduct <= kemProduct + 1;
   endrule

   rule finish (total == fromInteger(2 * cases) && kemProduct > largestKemProduct);
      pass;
   endrule
endmodule

endpackage
