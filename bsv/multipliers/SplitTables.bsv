// The constants of Karatsuba's and Toom-Cook's methods, computed at elaboration from the points of evaluation.
//
// An operand of k limbs is a polynomial of degree k - 1, so a product is fixed by its values at 2k - 1 points.
package SplitTables;

export Growth, Formulas(..), evaluationWeights, interpolationFormulas;

import List :: *;
import Vector :: *;

import Algebra :: *;
import Constants :: *;

// p / q. The value there is scaled by a power of q, which keeps it whole.
typedef struct {
   Integer p;
   Integer q;
} Point;

// 0, infinity, 1, 2, 1/2, 3 and 1/3. None is negative, so no value needs a sign. As polynomials 2 is x and 3 is
// x + 1, so the same points serve both algebras.
function Point point(Integer number);
   Integer ps[7] = {0, 1, 1, 2, 1, 3, 1};
   Integer qs[7] = {1, 0, 1, 1, 2, 1, 3};
   return Point {p: ps[number], q: qs[number]};
endfunction

// The bits that a value has more than a limb: 1, 3 and 6, for weights that add up to 2, 7 and 40 at most.
typedef TDiv#(TMul#(ways, TSub#(ways, 1)), 2) Growth#(numeric type ways);

// The weight of each limb in the value at a point.
function Vector#(ways, Integer) evaluationWeights(Algebra algebra, Integer number);
   function Integer power(Integer x, Integer exponent) =
      List::foldr(multiplied(algebra), 1, List::replicate(exponent, x));
   function Integer weight(Integer limb) =
      multiplied(algebra, power(point(number).p, limb), power(point(number).q, valueOf(ways) - 1 - limb));
   return genWith(weight);
endfunction

// Each coefficient of the product is a weighted sum of the values at the points, over an odd divisor and 2^scale. All
// share the scale, so it is dropped from the whole product, by wiring.
typedef struct {
   Vector#(points, Vector#(points, Integer)) weights;
   Vector#(points, Integer) divisors;
   Integer scale;
} Formulas#(numeric type points);

// Lagrange's polynomial, which is 1 at one point and 0 at the others: its coefficients and their denominator.
function Tuple2#(Vector#(points, Integer), Integer) basis(Algebra algebra, Integer number);
   // q x - p y, which is 0 where x / y is that point.
   function Integer factor(Point at, Integer x, Integer y) =
      added(algebra, multiplied(algebra, x, at.q), negated(algebra, multiplied(algebra, y, at.p)));
   Vector#(points, Integer) numerator = Vector::update(Vector::replicate(0), 0, 1);
   Integer denominator = 1;
   for (Integer other = 0; other < valueOf(points); other = other + 1)
      if (other != number) begin
         numerator = Vector::zipWith(factor(point(other)), shiftInAt0(numerator, 0), numerator);
         denominator = multiplied(algebra, denominator, factor(point(other), point(number).p, point(number).q));
      end
   return tuple2(numerator, denominator);
endfunction

function Formulas#(points) interpolationFormulas(Algebra algebra);
   function Integer over(Integer y, Integer x) = divided(algebra, x, y);
   function Integer commonMultiple(Integer x, Integer y) =
      abs(multiplied(algebra, x, over(commonDivisor(algebra, x, y), y)));

   Vector#(points, Tuple2#(Vector#(points, Integer), Integer)) bases = genWith(basis(algebra));
   Integer common = Vector::foldr(commonMultiple, 1, Vector::map(tpl_2, bases));
   Integer scale = 0;
   while (mod(common, 2 ** (scale + 1)) == 0) scale = scale + 1;
   Integer odd = div(common, 2 ** scale);

   function Tuple2#(Vector#(points, Integer), Integer) inLowestTerms(Integer coefficient);
      function Integer weight(Integer number) =
         multiplied(algebra, tpl_1(bases[number])[coefficient], over(tpl_2(bases[number]), common));
      Vector#(points, Integer) weights = genWith(weight);
      Integer shared = Vector::foldr(commonDivisor(algebra), odd, weights);
      return tuple2(Vector::map(over(shared), weights), over(shared, odd));
   endfunction
   match {.weights, .divisors} = Vector::unzip(genWith(inLowestTerms));
   return Formulas {weights: weights, divisors: divisors, scale: scale};
endfunction

endpackage
