// The first step of a split multiplier: an operand's values at the points, one word of each a cycle.
package SplitEvaluation;

export SplitEvaluation(..), mkSplitEvaluation;

import Vector :: *;

import Algebra :: *;
import Sizes :: *;
import SplitTables :: *;
import StepCounter :: *;
import WordSerial :: *;

interface SplitEvaluation#(numeric type points, numeric type value);
   method Action clear;
   method Action step(StepIndex index);
   // They are whole after this many steps, and the limbs must hold still while they are in use.
   method Integer steps;
   method Vector#(points, Bit#(value)) values;
endinterface

module mkSplitEvaluation#(Algebra algebra, Bool pipelined, Size#(word) _word, Vector#(ways, Bit#(limb)) limbs)
                         (SplitEvaluation#(points, value))
   provisos (NumAlias#(words, TDiv#(value, word)),
             // The values at the first two points, 0 and infinity, are limbs as they stand.
             Add#(2, computed, points));
   function weightsOf(number) = evaluationWeights(algebra, 2 + number);
   Vector#(computed, Vector#(ways, Integer)) weights = genWith(weightsOf);

   WordSerial#(Vector#(ways, Bit#(word)), Vector#(ways, Bit#(word))) selected <- mkStreamStage(pipelined);
   Vector#(computed, WordSerial#(Vector#(ways, Bit#(word)), Bit#(word))) sums <- mapM(mkWeightedSum(algebra), weights);
   Vector#(computed, Reg#(Bit#(TMul#(words, word)))) results <- replicateM(mkRegU);

   method Action clear;
      selected.clear;
      for (Integer i = 0; i < valueOf(computed); i = i + 1) sums[i].clear;
   endmethod

   method Action step(StepIndex index);
      let ofLimbs <- selected.next(map(wordAt(index), limbs));
      for (Integer i = 0; i < valueOf(computed); i = i + 1) begin
         let sum <- sums[i].next(ofLimbs);
         results[i] <= shiftIn(sum, results[i]);
      end
   endmethod

   method steps = valueOf(words) + (pipelined ? 1 : 0);
   method values = cons(resize(limbs[0]), cons(resize(limbs[valueOf(ways) - 1]), map(resize, readVReg(results))));
endmodule

endpackage
