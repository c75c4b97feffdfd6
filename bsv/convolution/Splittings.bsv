// Three ways to multiply polynomials of degree 3: evaluate both at some points, multiply there, and interpolate.
//
// A row of a slot is such a polynomial, in x, and the rows are the coefficients of one in x^4. That is the striding
// split: it leaves a product of length 64 at each point, which wraps like the whole and so needs no room to grow.
package Splittings;

export Splitting(..), Weights, RowProduct, toomCook, karatsuba, schoolbook, evaluated, narrowBitsAt;

import BuildVector :: *;
import Vector :: *;

import Saber :: *;

// A point's value is the sum of the row's coefficients by these. Those of odd powers have one sign.
typedef Vector#(4, Integer) Weights;
typedef Vector#(7, Residue) RowProduct;

// Values have `bits` bits, of which the interpolation's halvings use up all but a Residue's.
typedef struct {
   Vector#(points, Weights) wide;
   Vector#(points, Weights) narrow;
   function RowProduct f(Vector#(points, Bit#(bits)) products) interpolated;
} Splitting#(numeric type points, numeric type bits);

// The points x and -x share both halves of this sum.
function Bit#(n) evaluated(Vector#(4, Bit#(n)) row, Weights weights);
   function Bit#(n) term(Integer i) = weights[i] == 0 ? 0 : row[i] << log2(abs(weights[i]));
   Bit#(n) even = term(0) + term(2);
   Bit#(n) odd = term(1) + term(3);
   return weights[1] < 0 ? even - odd : even + odd;
endfunction

// Of the signed value of a row of 4-bit coefficients.
function Integer narrowBitsAt(Weights weights) = 4 + log2(fold(\+ , map(abs, weights)));

// x / (1 - 2^k), as x (1 + 2^k) (1 + 2^2k) ... until the powers vanish.
function Bit#(n) overOneLess(Integer k, Bit#(n) x) = k >= valueOf(n) ? x : overOneLess(2 * k, x + (x << k));
function Bit#(n) overOnePlus(Integer k, Bit#(n) x) = overOneLess(2 * k, x - (x << k));

// At 0, 1, -1, 1/2, -1/2, 2 and infinity. The halves' values are scaled by 8.
function Splitting#(7, 16) toomCook;
   let weights = vec(vec(1, 0, 0, 0), vec(1, 1, 1, 1), vec(1, -1, 1, -1), vec(8, 4, 2, 1), vec(8, -4, 2, -1),
                     vec(1, 2, 4, 8), vec(0, 0, 0, 1));

   function RowProduct interpolated(Vector#(7, Bit#(16)) p);
      let c0 = p[0];
      let c6 = p[6];
      let odd = (p[1] - p[2]) >> 1;                                      // c1 + c3 + c5
      let even = p[1] - odd - c0 - c6;                                   // c2 + c4
      let falling = (p[3] - p[4]) >> 2;                                  // 16 c1 + 4 c3 + c5
      let c2 = overOnePlus(1, ((p[3] - (falling << 1) - (c0 << 6) - c6) >> 2) - even);
      let c4 = even - c2;
      let rising = (p[5] - c0 - (c2 << 2) - (c4 << 4) - (c6 << 6)) >> 1;  // c1 + 4 c3 + 16 c5
      let c3 = overOnePlus(3, odd + (odd << 4) - falling - rising);
      let outer = odd - c3;                                              // c1 + c5
      let c1 = (outer + overOneLess(4, rising - falling)) >> 1;
      return map(truncate, vec(c0, c1, c2, c3, c4, outer - c1, c6));
   endfunction

   return Splitting {wide: weights, narrow: weights, interpolated: interpolated};
endfunction

// Two levels, each at 0, 1 and infinity.
function Splitting#(9, 13) karatsuba;
   Vector#(3, Vector#(2, Integer)) level = vec(vec(1, 0), vec(1, 1), vec(0, 1));
   function Weights weightsAt(Integer point);
      function Integer weight(Integer i) = level[div(point, 3)][div(i, 2)] * level[mod(point, 3)][mod(i, 2)];
      return genWith(weight);
   endfunction
   function Vector#(3, Residue) unfolded(Vector#(3, Residue) p) = vec(p[0], p[1] - p[0] - p[2], p[2]);

   function RowProduct interpolated(Vector#(9, Residue) products);
      // By the power of x, and then by that of x^2.
      Vector#(3, Vector#(3, Residue)) parts = map(unfolded, transpose(map(unfolded, unpack(pack(products)))));
      RowProduct c = replicate(0);
      for (Integer i = 0; i < 3; i = i + 1)
         for (Integer j = 0; j < 3; j = j + 1) c[i + 2 * j] = c[i + 2 * j] + parts[i][j];
      return c;
   endfunction

   return Splitting {wide: genWith(weightsAt), narrow: genWith(weightsAt), interpolated: interpolated};
endfunction

// A "point" for each pair of coefficients.
function Splitting#(16, 13) schoolbook;
   function Weights only(Integer i) = update(replicate(0), i, 1);
   function Weights wide(Integer point) = only(div(point, 4));
   function Weights narrow(Integer point) = only(mod(point, 4));

   function RowProduct interpolated(Vector#(16, Residue) products);
      RowProduct c = replicate(0);
      for (Integer i = 0; i < 4; i = i + 1)
         for (Integer j = 0; j < 4; j = j + 1) c[i + j] = c[i + j] + products[4 * i + j];
      return c;
   endfunction

   return Splitting {wide: genWith(wide), narrow: genWith(narrow), interpolated: interpolated};
endfunction

endpackage
