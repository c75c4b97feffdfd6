// The integers modulo Dilithium's prime. Every function takes and returns representatives in [0, q).
package Zq;

export Coeff, q, addMod, subMod, negateMod, halveMod, addQIfNegative;

typedef UInt#(23) Coeff;

Integer q = 2 ** 23 - 2 ** 13 + 1;

// The representative of a value in [-q, q).
function Coeff addQIfNegative(Int#(24) x);
   Coeff low = unpack(truncate(pack(x)));
   return low + (msb(x) == 1 ? fromInteger(q) : 0);
endfunction

function Coeff addMod(Coeff x, Coeff y);
   UInt#(24) sum = extend(x) + extend(y);
   UInt#(24) reduced = sum - fromInteger(q);
   return truncate(msb(reduced) == 1 ? sum : reduced);
endfunction

function Coeff subMod(Coeff x, Coeff y);
   UInt#(24) difference = extend(x) - extend(y);
   return addQIfNegative(unpack(pack(difference)));
endfunction

function Coeff negateMod(Coeff x) = subMod(0, x);

function Coeff halveMod(Coeff x) = (x >> 1) + (lsb(x) == 1 ? fromInteger(div(q + 1, 2)) : 0);

endpackage
