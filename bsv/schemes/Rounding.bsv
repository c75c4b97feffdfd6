// Dilithium's rounding and hints, on one coefficient (FIPS 204, section 7.4).
//
// Each way of splitting r gives a high part and the base that it stands for. The low part is r less that base.
package Rounding;

export Gamma2(..), High, gamma2Of, power2RoundHigh, power2RoundBase, decomposeHigh, decomposeBase, wrapHigh;
export useHint, isHintEdge;

import Vector :: *;

import Moduli :: *;

Integer q = dilithiumQ;

// (q - 1) / 88 or (q - 1) / 32.
typedef enum {Over88, Over32} Gamma2 deriving (Bits, Eq, FShow);

typedef UInt#(6) High;

function Integer highCount(Gamma2 gamma2) = gamma2 == Over88 ? 44 : 16;
function Integer gamma2Value(Gamma2 gamma2) = div(q - 1, 2 * highCount(gamma2));

// Chooses at run time between two results that were each worked out for a constant gamma2.
function t byGamma2(Gamma2 gamma2, function t f(Gamma2 constant)) = gamma2 == Over88 ? f(Over88) : f(Over32);

function Coeff gamma2Of(Gamma2 gamma2);
   function Coeff value(Gamma2 constant) = fromInteger(gamma2Value(constant));
   return byGamma2(gamma2, value);
endfunction

function UInt#(10) power2RoundHigh(Coeff r) = truncate((r + 4095) >> 13);
function Coeff power2RoundBase(UInt#(10) high) = extend(high) << 13;

// The nearest multiple of 2 * gamma2, ties down, before the topmost one wraps to zero. The top six bits of r leave a
// range narrower than 2 * gamma2, so a table gives the answer at its start and the one point where that goes up.
function High decomposeHigh(Gamma2 gamma2, Coeff r);
   Integer span = 2 ** 17;
   UInt#(6) range = truncate(r >> 17);
   UInt#(17) position = truncate(r);

   function Tuple2#(High, UInt#(18)) lookUp(Gamma2 constant);
      Integer g = gamma2Value(constant);
      function Tuple2#(High, UInt#(18)) entry(Integer i);
         Integer atStart = div(max(i * span + g - 1, 0), 2 * g);
         return tuple2(fromInteger(atStart), fromInteger(min((2 * atStart + 1) * g - i * span, span)));
      endfunction
      Vector#(64, Tuple2#(High, UInt#(18))) entries = genWith(entry);
      return entries[range];
   endfunction

   match {.atStart, .lastBeforeStep} = byGamma2(gamma2, lookUp);
   return extend(position) > lastBeforeStep ? atStart + 1 : atStart;
endfunction

// The topmost multiple is q - 1. It counts as q, which is Decompose's decrement of the low part.
function Coeff decomposeBase(Gamma2 gamma2, High high);
   function Coeff lookUp(Gamma2 constant);
      function Coeff entry(Integer i) = fromInteger(i < highCount(constant) ? 2 * i * gamma2Value(constant) : q);
      Vector#(64, Coeff) entries = genWith(entry);
      return entries[high];
   endfunction
   return byGamma2(gamma2, lookUp);
endfunction

function High topHigh(Gamma2 gamma2);
   function High value(Gamma2 constant) = fromInteger(highCount(constant) - 1);
   return byGamma2(gamma2, value);
endfunction

function High wrapHigh(Gamma2 gamma2, High high) = high > topHigh(gamma2) ? 0 : high;

function High useHint(Gamma2 gamma2, High r1, SignedCoeff r0, Bool hint);
   High up = r1 == topHigh(gamma2) ? 0 : r1 + 1;
   High down = r1 == 0 ? topHigh(gamma2) : r1 - 1;
   return !hint ? r1 : (r0 > 0 ? up : down);
endfunction

// MakeHint fires when |a0| > gamma2, and in this one further case.
function Bool isHintEdge(Gamma2 gamma2, SignedCoeff a0, Bool a1IsZero);
   function Bool atEdge(Gamma2 constant) = a0 == fromInteger(-gamma2Value(constant));
   return !a1IsZero && byGamma2(gamma2, atEdge);
endfunction

endpackage
