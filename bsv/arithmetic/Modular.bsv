// Sums and differences under either modulus. Below, q is the modulus in force, and a coefficient lies in [0, q).
package Modular;

export KemCoeff, withLowBits, addMod, subMod, addQIfNegative, addOrSubKem;

import Adder :: *;
import Isa :: *;
import Moduli :: *;
import Zq :: *;

typedef UInt#(12) KemCoeff;

// Under ML-KEM the high bits of every coefficient are zero, so a choice between two needs only the low ones.
function Coeff withLowBits(Coeff x, KemCoeff low) = unpack({pack(x)[22:12], pack(low)});

// The comparisons are spelt out from the primes' bits, to spare a carry chain.
function Bool reachesDilithiumQ(Bit#(24) x) = x[23] == 1 || (x[22:13] == 10'h3FF && x[12:0] != 0);
function Bool reachesKemQ(Bit#(13) x) = x[12] == 1 || (x[11:10] == 3 && (x[9] == 1 || (x[8] == 1 && x[7:0] != 0)));

// The representative of a value in [-q, q).
function Coeff addQIfNegative(Modulus modulus, Int#(24) x) =
   unpack(addOnto(truncate(pack(x)), msb(x) == 1 ? pack(qOf(modulus)) : 0));

function Coeff addMod(Modulus modulus, Coeff x, Coeff y);
   Bit#(24) sum = addOnto(extend(pack(x)), extend(pack(y)));
   Bit#(23) correction = modulus == Kem ? (reachesKemQ(truncate(sum)) ? fromInteger(2 ** 23 - kemQ) : 0)
                                        : (reachesDilithiumQ(sum) ? fromInteger(2 ** 23 - q) : 0);
   return unpack(addOnto(truncate(sum), correction));
endfunction

function Coeff subMod(Modulus modulus, Coeff x, Coeff y) =
   addQIfNegative(modulus, unpack(extend(pack(x)) - extend(pack(y))));

// x + y or x - y, on adders no wider than ML-KEM needs.
function KemCoeff addOrSubKem(Bool subtracts, KemCoeff x, KemCoeff y);
   Bit#(13) wideY = extend(pack(y));
   Bit#(13) sum = addOntoWithCarry(extend(pack(x)), subtracts ? ~wideY : wideY, subtracts);
   Bit#(12) correction = subtracts ? (msb(sum) == 1 ? fromInteger(kemQ) : 0)
                                   : (reachesKemQ(sum) ? fromInteger(2 ** 12 - kemQ) : 0);
   return unpack(addOnto(truncate(sum), correction));
endfunction

endpackage
