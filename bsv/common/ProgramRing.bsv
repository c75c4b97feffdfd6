// The modulus that a program has set with `ring`. In a build without that feature, it has no bits.
package ProgramRing;

export Divisor(..), ProgramRing, ActiveModulus(..), divisorOf, isUnderRing, divisorInForce, qInForce, activeQ;

import Vector :: *;

import Config :: *;
import Isa :: *;
import Moduli :: *;

// What Barrett's reduction needs of a modulus q, which has `bits` bits.
typedef struct {
   UInt#(24) q;
   UInt#(26) reciprocal;  // (2^(bits + 25) - 1) / q
   UInt#(5) bits;
} Divisor deriving (Bits, Eq, FShow);

// It changes only while both engines are idle, and is zero between runs.
typedef Vector#(WithRings, Divisor) ProgramRing;

// An instruction's modulus, as the butterflies take it. Under a ring, `fixed` is the first of the build's moduli.
typedef struct {
   Modulus fixed;
   ProgramRing divisor;
} ActiveModulus deriving (Bits);

function Divisor divisorOf(Integer q);
   Integer bits = log2(q + 1);
   return Divisor {q: fromInteger(q), reciprocal: fromInteger(div(2 ** (bits + 25) - 1, q)), bits: fromInteger(bits)};
endfunction

// Only in a build with rings is a coefficient sure to be that wide.
function Coeff asCoeff(UInt#(24) x) = truncate(UInt#(32)'(extend(x)));

function Bool isUnderRing(RingSpan span) = hasRings && span != Fixed;

// An instruction's modulus, be it the program's or a fixed one.
function ProgramRing divisorInForce(ProgramRing ring, RingSpan span, Modulus modulus);
   function Divisor ofFixed(Ring fixed) =
      fixed.q < 2 ** 24 ? divisorOf(fixed.q) : unsupported(fixed, "a build with rings reduces by 24 bits at most");
   function Divisor choose(Divisor own) = isUnderRing(span) ? own : byRing(modulus, ofFixed);
   return map(choose, ring);
endfunction

function Coeff qInForce(ProgramRing ring, RingSpan span, Modulus modulus) =
   isUnderRing(span) ? asCoeff(ring[0].q) : qOf(modulus);

function Coeff activeQ(ActiveModulus modulus) = hasRings ? asCoeff(modulus.divisor[0].q) : qOf(modulus.fixed);

endpackage
