// The moduli of a build, and the coefficients that they size. A ring that the datapath would get wrong stops the
// elaboration, here or in its reduction.
package Moduli;

export Modulus(..), Ring(..), CoeffBits, Coeff, WideCoeff, SignedCoeff;
export rings, ringOf, among, byRing, qOf, dilithiumQ, kemQ, powerMod, reaches, unsupported;

import List :: *;

import Config :: *;

// A representative in [0, q). The bits above the modulus's are zero.
typedef UInt#(CoeffBits) Coeff;
// These hold a sum, and a difference, of two.
typedef Bit#(TAdd#(CoeffBits, 1)) WideCoeff;
typedef Int#(TAdd#(CoeffBits, 1)) SignedCoeff;

// The schemes' own functions, such as rounding and compression, are written for these two.
Integer dilithiumQ = 2 ** 23 - 2 ** 13 + 1;
Integer kemQ = 3329;

function Integer powerMod(Integer q, Integer base, Integer exponent);
   Integer factor = mod(exponent, 2) == 1 ? base : 1;
   return exponent == 0 ? 1 : mod(powerMod(q, mod(base * base, q), div(exponent, 2)) * factor, q);
endfunction

function t unsupported(Ring ring, String cause) =
   error("the modulus " + integerToString(ring.q) + " is not supported: " + cause);

function Ring checked(Ring ring);
   Bool isKem = ring.modulus == Kem;
   if (ring.q != (isKem ? kemQ : ring.modulus == Dilithium ? dilithiumQ : ring.q))
      return unsupported(ring, "its code belongs to a scheme with another prime");
   else if (ring.layers != (isKem ? 7 : 8))
      return unsupported(ring, "a transform has eight layers, or seven for ML-KEM");
   else if (powerMod(ring.q, ring.root, 2 ** ring.layers) != ring.q - 1)
      return unsupported(ring, "its root has the wrong order");
   else return ring;
endfunction

List#(Ring) rings = map(checked, configuredRings);

// Chooses at run time between results that were each worked out for one ring. The first stands in for any other.
function t among(List#(Ring) choices, Modulus modulus, function t f(Ring ring));
   function t choose(t others, Ring ring) = modulus == ring.modulus ? f(ring) : others;
   return foldl(choose, f(head(choices)), tail(choices));
endfunction

function t byRing(Modulus modulus, function t f(Ring ring)) = among(rings, modulus, f);

// For a modulus that is known at elaboration.
function Ring ringOf(Modulus modulus) = byRing(modulus, id);

function Coeff qOf(Modulus modulus);
   function Coeff q(Ring ring) = fromInteger(ring.q);
   return byRing(modulus, q);
endfunction

// x >= q, for x below 2q. It is spelt out from the runs of equal bits in q, to spare a carry chain.
function Bool reaches(Integer q, Bit#(n) x);
   function Bool isSet(Integer i) = mod(div(q, 2 ** i), 2) == 1;
   Integer top = min(log2(q), valueOf(n) - 1);
   Bool reached = True;
   Bit#(n) run = 0;
   for (Integer i = 0; i <= top; i = i + 1) begin
      run[i] = 1;
      if (i == top || isSet(i + 1) != isSet(i)) begin
         reached = isSet(i) ? (x & run) == run && reached : (x & run) != 0 || reached;
         run = 0;
      end
   end
   return reached;
endfunction

endpackage
