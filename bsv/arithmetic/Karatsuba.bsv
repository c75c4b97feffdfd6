// The adders that make a square of butterflies multiply one pair of ML-KEM coefficients a step.
//
// c ± (a0 + a1 X)(b0 + b1 X) modulo X^2 - gamma takes four products, one in each butterfly:
//
//    first column     a0 b0                              a1 b1
//    second column    (c0 ± a0 b0) ± gamma (a1 b1)       (c1 - a1 b1 - a0 b0) + (a0 ± a1)(b0 ± b1)
//
// The left bracket of each result is that butterfly's late x. The sum of the b's shares a twiddle's delay line, and
// is not made here.
//
// Scheduling: the pipeline moves only when `step` is called; the value methods are read before `step`.
package Karatsuba;

export Karatsuba(..), Pair, mkKaratsuba, firstColumnModes, sumOfPair;

import BuildVector :: *;
import Vector :: *;

import Butterfly :: *;
import DelayLine :: *;
import Modular :: *;
import Moduli :: *;

typedef Vector#(2, Coeff) Pair;

interface Karatsuba;
   // `a` is entering the first column. Each `subtracts` gives the sign for the pair that enters that column.
   method Action step(Modulus modulus, Pair a, Bool firstSubtracts, Bool secondSubtracts);
   // a0 ± a1, for the pair that enters the second column.
   method KemCoeff sumOfA;
   method KemCoeff evenLateX;
   method KemCoeff oddLateX;
endinterface

// They make the top results c0 and c1 - a1 b1, and the bottom results the plain products.
function Vector#(2, ButterflyMode) firstColumnModes(XSource c) =
   vec(butterflyMode(SideBySide, c), butterflyMode(TopOnly, c));

function KemCoeff sumOfPair(Bool subtracts, Pair p) = addOrSubKem(subtracts, truncate(p[0]), truncate(p[1]));

module mkKaratsuba#(Butterfly even, Butterfly odd)(Karatsuba);
   DelayLine#(KemCoeff) sums <- mkDelayLine(butterflyLatency - 1);
   // Being cleared keeps it out of the shift-register LUT, whose output is slow.
   Reg#(KemCoeff) sum <- mkRegU;
   DelayLine#(KemCoeff) evenX <- mkDelayLine(lateXDelay);
   DelayLine#(KemCoeff) oddX <- mkDelayLine(lateXDelay);

   method Action step(Modulus modulus, Pair a, Bool firstSubtracts, Bool secondSubtracts);
      sums.shift(sumOfPair(firstSubtracts, a));
      sum <= modulus == Kem ? sums.out : 0;
      evenX.shift(addOrSubKem(secondSubtracts, truncate(even.top), truncate(even.bottom)));
      oddX.shift(addOrSubKem(True, truncate(odd.top), truncate(even.bottom)));
   endmethod

   method KemCoeff sumOfA = sum;
   method KemCoeff evenLateX = evenX.out;
   method KemCoeff oddLateX = oddX.out;
endmodule

endpackage
