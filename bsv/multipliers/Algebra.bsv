// What a string of bits stands for: an unsigned integer, or a polynomial over GF(2) with bit i as the factor of x^i.
// A shift multiplies by 2 or by x, so the two differ only in whether a sum has carries.
package Algebra;

export Algebra(..), plus, minus, plusWithCarry;

import Sizes :: *;

typedef enum {Integers, Polynomials} Algebra deriving (Eq);

function Bit#(n) plus(Algebra algebra, Bit#(n) x, Bit#(n) y) = algebra == Integers ? x + y : x ^ y;

function Bit#(n) minus(Algebra algebra, Bit#(n) x, Bit#(n) y) = algebra == Integers ? x - y : x ^ y;

// The carry out, and the sum.
function Tuple2#(Bool, Bit#(n)) plusWithCarry(Algebra algebra, Bit#(n) x, Bit#(n) y, Bool carry);
   Bit#(TAdd#(n, 1)) sum = algebra == Integers ? resize(x) + resize(y) + resize(pack(carry)) : resize(x ^ y);
   return tuple2(msb(sum) == 1, resize(sum));
endfunction

endpackage
