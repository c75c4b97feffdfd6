// The butterfly in every mode and under each of the build's moduli, and the quotient estimate, against wide plain
// arithmetic. A build with rings also takes moduli that a program might set.
package ButterflyBench;

import BuildList :: *;
import BuildVector :: *;
import List :: *;
import Vector :: *;

import Booth :: *;
import Butterfly :: *;
import DelayLine :: *;
import FixedReduction :: *;
import Isa :: *;
import Modular :: *;
import Moduli :: *;
import ProgramRing :: *;
import SparseReduction :: *;
import Testing :: *;

// Sapphire's primes, and moduli at both ends of their widths.
List#(Integer) programModuli = !hasRings ? Nil : lst(
   3329, 7681, 12289, 40961, 65537, 120833, 133121, 184321, 4205569, 4206593, 8058881, 8380417, 8404993,
   2, 3, 4, 2 ** 13, 2 ** 16, 2 ** 23, 2 ** 23 + 1, 2 ** 24 - 1);

// Values at which a carry, a Booth digit or a correction changes.
function Vector#(16, Coeff) edgesOf(Integer q);
   Integer top = 2 ** log2(q);
   Integer sign = 2 ** (valueOf(BoothBits) - 1);
   function Coeff reduced(Integer value) = fromInteger(mod(value, q));
   return Vector::map(reduced, vec(
      0, 1, 2, sign - 1, sign, 2 * sign - 1, top - q, top - q + 1, div(top, 2) - 1, div(top, 2),
      div(q - 1, 2), div(q + 1, 2), 2 * q - top - 1, q - sign - 1, q - 2, q - 1));
endfunction

typedef struct {
   ActiveModulus modulus;
   Vector#(16, Coeff) edges;
} Subject;

function Subject subjectOf(Modulus fixed, Integer q) =
   Subject {modulus: ActiveModulus {fixed: fixed, divisor: Vector::replicate(divisorOf(q))}, edges: edgesOf(q)};
function Subject ofRing(Ring ring) = subjectOf(ring.modulus, ring.q);
List#(Subject) subjects = List::append(List::map(ofRing, rings), List::map(subjectOf(Dilithium), programModuli));

// For each modulus. Where there are many, x follows from y and w at the edges.
Integer edgeOperands = hasRings ? 2 : 3;
Integer edgeCases = 4 * 16 ** edgeOperands;
Integer cases = hasRings ? 2 ** 13 : 2 ** 17;

function UInt#(64) wide(Coeff x) = extend(x);
function Coeff reduce(ActiveModulus modulus, UInt#(64) x) = truncate(x % wide(activeQ(modulus)));

typedef struct {
   ButterflyMode mode;
   Coeff x;
   Coeff y;
   Coeff w;
   KemCoeff lateX;
} Operands deriving (Bits, FShow);

function Action checkButterfly(ActiveModulus modulus, Operands o, Coeff top, Coeff bottom) = action
   let prime = wide(activeQ(modulus));
   let x = case (o.mode.xSource)
      GivenX: wide(o.x);
      LateX: extend(o.lateX);
      ZeroX: 0;
   endcase;
   let y = wide(o.y);
   let w = wide(o.w);
   let minus = x + w * (prime - y % prime);
   match {.wideTop, .wideBottom} = case (o.mode.shape)
      CooleyTukey: tuple2(minus, x + w * y);
      GentlemanSande: tuple2((x + y) * ((prime + 1) / 2), w * (y + prime - x));
      SideBySide: tuple2(x, w * y);
      TopOnly: tuple2(minus, w * y);
   endcase;
   let expectedTop = reduce(modulus, wideTop);
   let expectedBottom = reduce(modulus, wideBottom);
   Bool topIsDefined = o.mode.shape != GentlemanSande || prime % 2 == 1;
   if ((topIsDefined && top != expectedTop) || bottom != expectedBottom)
      fail(fshow(o) + $format(" mod %0d gave %0d and %0d, expected %0d and %0d",
                              prime, top, bottom, expectedTop, expectedBottom));
endaction;

// The estimate is most at risk next to a multiple of q, with `near` as far from the product as it may be.
function Action checkReduction(ActiveModulus modulus, Coeff multiple, Bool justBelow, Bool nearIsAbove) = action
   function UInt#(64) distanceOf(Ring ring) = fromInteger(2 ** (log2(ring.q) + valueOf(BoothBits) - 1));
   let q = wide(activeQ(modulus));
   let distance = byRing(modulus.fixed, distanceOf);
   UInt#(64) p = wide(multiple) * q + (justBelow ? q - 1 : 0);
   UInt#(64) near = nearIsAbove ? p + distance : p - min(p, distance);
   if (p <= (q - 1) * (q - 1)) begin
      let quotient = quotientEstimate(modulus.fixed, truncate(pack(p)), truncate(pack(near)));
      let rest = remainder(modulus.fixed, truncate(pack(p)), quotient);
      expectEqual("remainder", corrected(modulus, rest), reduce(modulus, p));
   end
endaction;

(* synthesize *)
module mkButterflyBench(Empty);
   Butterfly butterfly <- mkButterfly;
   DelayLine#(Operands) inFlight <- mkDelayLine(butterflyLatency);
   DelayLine#(KemCoeff) lateX <- mkDelayLine(lateXDelay);
   Reg#(UInt#(32)) total <- mkReg(0);
   Vector#(4, Reg#(UInt#(64))) generators <- Vector::mapM(mkReg, vec(1, 2, 3, 4));

   Subject subject = subjects[total / fromInteger(cases)];
   let modulus = subject.modulus;
   UInt#(32) allCases = fromInteger(List::length(subjects) * cases);
   let count = total % fromInteger(cases);

   rule check (total < allCases);
      Bool atEdges = count < fromInteger(edgeCases);
      Vector#(4, Coeff) values = newVector;
      for (Integer i = 0; i < 4; i = i + 1) begin
         generators[i] <= generators[i] * 6364136223846793005 + 1442695040888963407;
         let edgeNumber = i == 0 && hasRings ? (count >> 2) + (count >> 6) : count >> (2 + 4 * mod(i, edgeOperands));
         values[i] = atEdges && i < 3 ? subject.edges[edgeNumber % 16] : reduce(modulus, generators[i] >> 24);
      end
      // Under a ring, `scale` takes any 24 bits in y or in w.
      if (hasRings && !atEdges && count % 4 == 1) begin
         Coeff any = (count & 8) == 0 ? truncate(generators[3] >> 32) : maxBound - truncate(generators[3] >> 58);
         values[(count & 4) == 0 ? UInt#(2)'(1) : 2] = any;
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
      if (!hasRings && modulus.fixed != Kem) checkReduction(modulus, o.w, pack(count)[0] == 1, pack(count)[1] == 1);
   endrule

   rule finish (total == allCases);
      pass;
   endrule
endmodule

endpackage
