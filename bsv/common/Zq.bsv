// The integers modulo Dilithium's prime. Unless it says otherwise, a function takes and returns representatives
// in [0, q).
package Zq;

export Coeff, q, addMod, subMod, negateMod, halveMod, addQIfNegative, subtractQIfReached;

import Adder :: *;

typedef UInt#(23) Coeff;

Integer q = 2 ** 23 - 2 ** 13 + 1;

// The representative of a value in [-q, q).
function Coeff addQIfNegative(Int#(24) x) = unpack(addOnto(truncate(pack(x)), msb(x) == 1 ? fromInteger(q) : 0));

// The representative of a value in [0, 2q).
function Coeff subtractQIfReached(UInt#(24) x);
   let bits = pack(x);
   // x >= q, spelt out from q's bits to spare a carry chain.
   Bool reached = bits[23] == 1 || (bits[22:13] == 10'h3FF && bits[12:0] != 13'h0);
   return unpack(addOnto(truncate(bits), reached ? fromInteger(2 ** 23 - q) : 0));
endfunction

function Coeff addMod(Coeff x, Coeff y) = subtractQIfReached(unpack(addOnto(extend(pack(x)), extend(pack(y)))));

function Coeff subMod(Coeff x, Coeff y) = addQIfNegative(unpack(extend(pack(x)) - extend(pack(y))));

function Coeff negateMod(Coeff x) = subMod(0, x);

function Coeff halveMod(Coeff x) = (x >> 1) + (lsb(x) == 1 ? fromInteger(div(q + 1, 2)) : 0);

endpackage
