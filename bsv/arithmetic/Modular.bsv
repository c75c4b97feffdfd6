// Sums and differences under any modulus. Below, q is the modulus in force, and a coefficient lies in [0, q).
package Modular;

export KemCoeff, withLowBits, addMod, subMod, addQIfNegative, addOrSubKem;

import Adder :: *;
import Isa :: *;
import Moduli :: *;
import ProgramRing :: *;

typedef UInt#(12) KemCoeff;

// Under ML-KEM the high bits of every coefficient are zero, so a choice between two needs only the low ones.
function Coeff withLowBits(Coeff x, KemCoeff low) = (x & ~'hFFF) | extend(low);

// The representative of a value in [-q, q).
function Coeff addQIfNegative(ActiveModulus modulus, SignedCoeff x) =
   unpack(addOnto(truncate(pack(x)), msb(x) == 1 ? pack(activeQ(modulus)) : 0));

function Coeff addMod(ActiveModulus modulus, Coeff x, Coeff y);
   WideCoeff sum = addOnto(extend(pack(x)), extend(pack(y)));
   function Bit#(CoeffBits) correction(Ring ring) = reaches(ring.q, sum) ? -fromInteger(ring.q) : 0;
   WideCoeff lessQ = sum - extend(pack(activeQ(modulus)));
   return unpack(hasRings ? truncate(msb(lessQ) == 1 ? sum : lessQ)
                          : addOnto(truncate(sum), byRing(modulus.fixed, correction)));
endfunction

function Coeff subMod(ActiveModulus modulus, Coeff x, Coeff y) =
   addQIfNegative(modulus, unpack(extend(pack(x)) - extend(pack(y))));

// x + y or x - y, on adders no wider than ML-KEM needs.
function KemCoeff addOrSubKem(Bool subtracts, KemCoeff x, KemCoeff y);
   Bit#(13) wideY = extend(pack(y));
   Bit#(13) sum = addOntoWithCarry(extend(pack(x)), subtracts ? ~wideY : wideY, subtracts);
   Bit#(12) correction = subtracts ? (msb(sum) == 1 ? fromInteger(kemQ) : 0)
                                   : (reaches(kemQ, sum) ? fromInteger(2 ** 12 - kemQ) : 0);
   return unpack(addOnto(truncate(sum), correction));
endfunction

endpackage
