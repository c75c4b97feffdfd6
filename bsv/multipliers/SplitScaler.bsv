// Karatsuba and Toom-Cook multipliers. They split each operand into 2, 3 or 4 limbs, and need only 3, 5 or 7 products
// of a limb's width, which schoolbook multipliers compute side by side.
//
// Evaluation and interpolation take `word` bits a cycle, so their adders and dividers do not grow with the operands.
package SplitScaler;

export mkSplitScaler;

import Assert :: *;
import Vector :: *;

import Algebra :: *;
import RowByRow :: *;
import Scaler :: *;
import Sizes :: *;
import SplitEvaluation :: *;
import SplitInterpolation :: *;
import SplitTables :: *;
import StepCounter :: *;

typedef enum {Idle, Evaluating, Starting, Interpolating, Settling} Phase deriving (Bits, Eq);

module mkSplitScaler#(Size#(ways) _ways, Algebra algebra, Size#(stages) stages, Size#(word) word, Bit#(n) a)
                     (Scaler#(n, n))
   provisos (Add#(points, 1, TMul#(2, ways)), Add#(2, _computed, points), Add#(1, _degree, points),
             NumAlias#(limb, TDiv#(n, ways)), NumAlias#(value, TAdd#(limb, Growth#(ways))));
   staticAssert(valueOf(ways) <= 4, "there are points for at most four limbs");
   staticAssert(valueOf(word) <= valueOf(limb), "a word must not be longer than a limb");
   Size#(limb) limb = ?;
   function Vector#(ways, Bit#(limb)) limbs(Bit#(n) x) = pieces(x);
   function Bit#(TAdd#(value, value)) productOf(Scaler#(value, value) leaf) = leaf.product;

   Reg#(Bit#(n)) b <- mkRegU;
   SplitEvaluation#(points, value) ofA <- mkSplitEvaluation(algebra, valueOf(stages) > 1, word, limbs(a));
   SplitEvaluation#(points, value) ofB <- mkSplitEvaluation(algebra, valueOf(stages) > 1, word, limbs(b));
   Vector#(points, Scaler#(value, value)) leaves <- mapM(mkSchoolbookScaler(algebra, stages), ofA.values);
   SplitInterpolation#(TAdd#(n, n)) result <- mkSplitInterpolation(algebra, stages, word, limb, map(productOf, leaves));

   Reg#(Phase) phase <- mkReg(Idle);
   StepCounter evaluation <- mkStepCounter(ofA.steps);
   StepCounter interpolation <- mkStepCounter(result.steps);
   StepCounter settling <- mkStepCounter(max(1, result.settlingSteps));

   (* fire_when_enabled, no_implicit_conditions *)
   rule evaluate (phase == Evaluating);
      ofA.step(evaluation.index);
      ofB.step(evaluation.index);
      evaluation.advance;
      if (evaluation.last) phase <= Starting;
   endrule

   (* fire_when_enabled *)
   rule multiply (phase == Starting);
      for (Integer i = 0; i < valueOf(points); i = i + 1) leaves[i].start(ofB.values[i]);
      result.clear;
      phase <= Interpolating;
   endrule

   // The leaves all take the same time.
   (* fire_when_enabled, no_implicit_conditions *)
   rule interpolate (phase == Interpolating && !leaves[0].busy);
      result.step(interpolation.index);
      interpolation.advance;
      if (interpolation.last) phase <= result.settlingSteps > 0 ? Settling : Idle;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule settle (phase == Settling);
      result.settle;
      settling.advance;
      if (settling.last) phase <= Idle;
   endrule

   method Action start(Bit#(n) factor) if (phase == Idle);
      b <= factor;
      ofA.clear;
      ofB.clear;
      phase <= Evaluating;
   endmethod

   method busy = phase != Idle;
   method product = result.product;
endmodule

endpackage
