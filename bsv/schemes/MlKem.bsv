// ML-KEM's functions of one coefficient (FIPS 203, section 4.2).
package MlKem;

export isReduced, fractionOfQ, decompressed;

import Vector :: *;

import Adder :: *;
import Moduli :: *;

// SampleNTT's test, and the modulus check on an encapsulation key.
function Bool isReduced(Bit#(12) field) = !reaches(kemQ, field);

// floor(2^12 * x / q). Rounding it to d bits is Compress_d, since d is at most 11.
//
// Two tables each hold the share of six bits of x, rounded up to 13 more binary places. Together they are less than
// 1 / q too large, and the exact value is at least that far below the next integer.
function Bit#(12) fractionOfQ(Bit#(12) x);
   function Bit#(25) share(Integer weight, Integer i) =
      fromInteger(mod(div(i * weight * 2 ** 25 + kemQ - 1, kemQ), 2 ** 25));
   Vector#(64, Bit#(25)) highShares = genWith(share(64));
   Vector#(64, Bit#(25)) lowShares = genWith(share(1));
   return truncateLSB(addOnto(highShares[x[11:6]], lowShares[x[5:0]]));
endfunction

// Decompress_d, of a field that has been moved to the top of 11 bits: (q * y + 2^10) / 2^11, with q = 13 * 2^8 + 1.
function Bit#(12) decompressed(Bit#(11) y);
   Bit#(15) eightTimes = extend({y, 3'b100});
   Bit#(15) fourTimes = extend({y, 2'b0});
   return truncateLSB(addOnto(addOnto(eightTimes, fourTimes), addOnto(extend(y), extend(y[10:8]))));
endfunction

endpackage
