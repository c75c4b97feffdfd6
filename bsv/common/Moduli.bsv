// The moduli that an instruction can name.
package Moduli;

export kemQ, qOf;

import Isa :: *;
import Zq :: *;

// ML-KEM's prime. Its coefficients lie in the low 12 bits of a Coeff.
Integer kemQ = 3329;

function Coeff qOf(Modulus modulus) = modulus == Dilithium ? fromInteger(q) : fromInteger(kemQ);

endpackage
