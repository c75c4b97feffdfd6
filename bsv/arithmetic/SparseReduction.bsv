// The reduction of a product modulo a prime q = 2^k - 2^m + 1, by a quotient estimate made of shifts and adds.
// The primes of a build share its adders.
package SparseReduction;

export quotientEstimate, remainder;

import List :: *;
import Vector :: *;

import Adder :: *;
import Booth :: *;
import Moduli :: *;
import Reduction :: *;

// The adders are no wider than the primes need for which m and k - m reach these.
typedef 13 LeastM;
typedef 10 LeastSpread;
typedef Bit#(TAdd#(CoeffBits, 2)) Quarters;
typedef Bit#(TSub#(TAdd#(CoeffBits, 3), LeastSpread)) Lesser;

function Bool isSparse(Ring ring) = ring.modulus != Kem;
List#(Ring) sparseRings = List::filter(isSparse, rings);

// k and m.
function Tuple2#(Integer, Integer) exponents(Ring ring);
   Integer k = log2(ring.q);
   Integer m = log2(2 ** k + 1 - ring.q);
   Bool fits = ring.q == 2 ** k - 2 ** m + 1 && m >= valueOf(LeastM) && k - m >= valueOf(LeastSpread);
   return fits ? tuple2(k, m) : unsupported(ring, "it is not 2^k - 2^m + 1, with m >= 13 and k - m >= 10");
endfunction

// In quarters, p / q is p / 2^(k - 2) + near / 2^(2k - m - 2) + a small rest. This bounds the rest from above by near's
// top bits, with one more quarter for what the two shifts drop. The sum is then above p / q less a quarter. It must
// also be at most p / q + 1, which takes a table of five bits or six.
function Lesser restBound(Ring ring, Product near);
   match {.k, .m} = exponents(ring);
   Integer distance = 2 ** (k + valueOf(BoothBits) - 1);  // between p and near
   Integer unit = ring.q * 2 ** (2 * k - m - 2);
   function Integer rest(Integer p, Integer n) = p * (2 ** (2 * k - m) - ring.q * 2 ** (k - m)) - n * ring.q;

   function Integer bound(Integer bits, Integer top);
      Integer limit = (top + 1) * 2 ** (2 * k - bits);
      return div(rest(limit + distance, limit), unit) + 2;
   endfunction
   function Bool isTight(Integer bits, Integer top);
      Integer start = top * 2 ** (2 * k - bits);
      return (bound(bits, top) - 4) * unit <= rest(start - distance, start);
   endfunction
   function Bool suffice(Integer bits) = List::all(isTight(bits), upto(0, 2 ** bits - 1));

   Integer bits = suffice(5) ? 5 : suffice(6) ? 6 : unsupported(ring, "its quotient cannot be estimated by one table");
   function Lesser entry(Integer top) = fromInteger(bound(bits, mod(top, 2 ** bits)));
   Vector#(64, Lesser) bounds = genWith(entry);
   Bit#(6) top = near[2 * k - 1:2 * k - bits];
   return bounds[top];
endfunction

// floor(p / q) or one more, for p < q^2 and `near` as far from p as the Booth rows' share of it.
function Bit#(CoeffBits) quotientEstimate(Modulus modulus, Product p, Product near);
   function Tuple3#(Quarters, Lesser, Lesser) terms(Ring ring);
      match {.k, .m} = exponents(ring);
      return tuple3(p[2 * k - 1:k - 2], near[2 * k - 1:2 * k - m - 2], restBound(ring, near));
   endfunction
   match {.greater, .lesser, .rest} = among(sparseRings, modulus, terms);
   return truncateLSB(addOnto(greater, extend(addOnto(lesser, rest))));
endfunction

// p - quotient * q. As it is in [-q, q), its low k + 1 bits determine it. This gives its sign and its low k bits, with
// anything between them.
function SignedCoeff remainder(Modulus modulus, WideCoeff p, Bit#(CoeffBits) quotient);
   Integer top = valueOf(CoeffBits);
   WideCoeff wide = extend(quotient);
   WideCoeff difference = p - wide;

   // quotient * (2^m - 2^k), up to bit k.
   function Bit#(TSub#(SizeOf#(WideCoeff), LeastM)) multiple(Ring ring);
      match {.k, .m} = exponents(ring);
      return truncateLSB((wide << m) ^ ((wide & 1) << k));
   endfunction
   Bit#(LeastM) low = truncate(difference);
   WideCoeff rest = {addOnto(truncateLSB(difference), among(sparseRings, modulus, multiple)), low};

   function Bit#(1) sign(Ring ring) = rest[log2(ring.q)];
   rest[top] = among(sparseRings, modulus, sign);
   return unpack(rest);
endfunction

endpackage
