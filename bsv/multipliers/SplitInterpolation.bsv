// The last step of a split multiplier: from the product's values at the points to the product, a word at a time.
//
// The coefficients are twice as long as a limb, and overlap. So the product is one long register that moves down by a
// word a cycle, and each coefficient is added to the words that pass its own place in it.
package SplitInterpolation;

export SplitInterpolation(..), mkSplitInterpolation;

import Vector :: *;

import Algebra :: *;
import Sizes :: *;
import SplitTables :: *;
import StagedAdder :: *;
import StepCounter :: *;
import WordSerial :: *;

interface SplitInterpolation#(numeric type n);
   method Action clear;
   method Action step(StepIndex index);
   method Integer steps;
   // After the steps, carries are still on their way. This takes them on, in `settlingSteps` calls.
   method Action settle;
   method Integer settlingSteps;
   method Bit#(n) product;
endinterface

module mkSplitInterpolation#(Algebra algebra, Size#(stages) _stages, Size#(word) _word, Size#(limb) _limb,
                             Vector#(points, Bit#(value)) values)(SplitInterpolation#(n))
   provisos (NumAlias#(words, TDiv#(value, word)), Add#(1, degree, points), Alias#(each, Vector#(points, Bit#(word))));
   Bool pipelined = valueOf(stages) > 1;
   Formulas#(points) formulas = interpolationFormulas(algebra);

   WordSerial#(each, each) selected <- mkStreamStage(pipelined);
   Vector#(points, WordSerial#(each, Bit#(word))) sums <- mapM(mkWeightedSum(algebra), formulas.weights);
   WordSerial#(each, each) summed <- mkStreamStage(pipelined);
   Vector#(points, WordSerial#(Bit#(word), Bit#(word))) dividers <- mapM(mkExactDivider(algebra), formulas.divisors);
   WordSerial#(each, each) divided <- mkStreamStage(pipelined);

   Reg#(Bit#(TMul#(words, word))) low <- mkRegU;
   Vector#(degree, Reg#(Bit#(limb))) high <- replicateM(mkRegU);
   // Each belongs to the lowest bit of its limb.
   Vector#(degree, Reg#(Bool)) carries <- replicateM(mkRegU);

   function Bit#(limb) asLimb(Bool carry) = resize(pack(carry));
   // No part of this adder is longer than a part of a leaf's.
   Size#(TMul#(degree, stages)) parts = ?;
   StagedAdder#(TMul#(degree, limb)) adder <-
      mkStagedAdder(algebra, parts, joined(readVReg(high)), joined(map(asLimb, readVReg(carries))));

   method Action clear;
      selected.clear;
      summed.clear;
      divided.clear;
      for (Integer i = 0; i < valueOf(points); i = i + 1) begin
         sums[i].clear;
         dividers[i].clear;
      end
      writeVReg(high, replicate(0));
      writeVReg(carries, replicate(False));
   endmethod

   method Action step(StepIndex index);
      each ofValues <- selected.next(map(wordAt(index), values));
      each stream = newVector;
      for (Integer i = 0; i < valueOf(points); i = i + 1) stream[i] <- sums[i].next(ofValues);
      stream <- summed.next(stream);
      for (Integer i = 0; i < valueOf(points); i = i + 1) stream[i] <- dividers[i].next(stream[i]);
      stream <- divided.next(stream);

      for (Integer i = 0; i < valueOf(degree); i = i + 1) begin
         match {.carry, .sum} = plusWithCarry(algebra, stream[i], resize(high[i]), carries[i]);
         carries[i] <= carry;
         stream[i] = sum;
      end
      low <= shiftIn(stream[0], low);
      for (Integer i = 0; i < valueOf(degree); i = i + 1) high[i] <= shiftIn(stream[i + 1], high[i]);
   endmethod

   method steps = valueOf(words) + (pipelined ? 3 : 0);
   method settle = adder.settle;
   method settlingSteps = adder.settlingSteps;
   method product = resize({adder.sum, low} >> formulas.scale);
endmodule

endpackage
