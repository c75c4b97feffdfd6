// Arithmetic at elaboration, on the constants of either algebra.
package Constants;

export Term(..), negated, added, multiplied, divided, commonDivisor, inverted, terms;

import List :: *;

import Algebra :: *;

function Integer exclusiveOr(Integer x, Integer y) =
   x == 0 || y == 0 ? x + y : mod(x + y, 2) + 2 * exclusiveOr(div(x, 2), div(y, 2));

function Integer negated(Algebra algebra, Integer x) = algebra == Integers ? -x : x;

function Integer added(Algebra algebra, Integer x, Integer y) = algebra == Integers ? x + y : exclusiveOr(x, y);

function Integer multiplied(Algebra algebra, Integer x, Integer y) =
   algebra == Integers || y <= 1 ? x * y : exclusiveOr(x * mod(y, 2), 2 * multiplied(algebra, x, div(y, 2)));

// The quotient, without the remainder.
function Integer divided(Algebra algebra, Integer x, Integer y);
   if (algebra == Integers) return quot(x, y);
   else begin
      Integer excess = log2(x + 1) - log2(y + 1);
      return excess < 0 ? 0 : 2 ** excess + divided(algebra, exclusiveOr(x, y * 2 ** excess), y);
   end
endfunction

function Integer commonDivisor(Algebra algebra, Integer x, Integer y);
   Integer remainder = added(algebra, x, negated(algebra, multiplied(algebra, y, divided(algebra, x, y))));
   return y == 0 ? abs(x) : commonDivisor(algebra, y, remainder);
endfunction

// The number whose product with an odd x has 1 in its lowest `bits` bits.
function Integer inverted(Algebra algebra, Integer x, Integer bits);
   Integer inverse = 1;
   for (Integer i = 1; i < bits; i = i + 1)
      if (mod(multiplied(algebra, inverse, x), 2 ** (i + 1)) != 1) inverse = inverse + 2 ** i;
   return inverse;
endfunction

// ±2^shift
typedef struct {
   Integer shift;
   Bool negative;
} Term;

// x as a sum of the fewest terms: for an integer, its non-adjacent form.
function List#(Term) terms(Algebra algebra, Integer x);
   List#(Term) found = Nil;
   for (Integer shift = 0; x != 0; shift = shift + 1) begin
      Integer digit = algebra == Integers && mod(x, 4) == 3 ? -1 : mod(x, 2);
      if (digit != 0) found = cons(Term {shift: shift, negative: digit < 0}, found);
      x = div(x - digit, 2);
   end
   return found;
endfunction

endpackage
