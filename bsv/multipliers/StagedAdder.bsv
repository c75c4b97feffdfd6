// A wide adder for operands that hold still. It has `stages` parts, and a register for each carry between them.
//
// Scheduling: `sum` is read before `settle`.
package StagedAdder;

export StagedAdder(..), mkStagedAdder;

import Vector :: *;

import Algebra :: *;
import Sizes :: *;

interface StagedAdder#(numeric type n);
   // Moves each carry on by one part.
   method Action settle;
   method Integer settlingSteps;
   // x + y, after that many calls of `settle`.
   method Bit#(n) sum;
endinterface

module mkStagedAdder#(Algebra algebra, Size#(stages) _stages, Bit#(n) x, Bit#(n) y)(StagedAdder#(n))
   provisos (NumAlias#(part, TDiv#(n, stages)));
   Vector#(stages, Reg#(Bool)) carries <- replicateM(mkRegU);

   Vector#(stages, Bit#(part)) xs = pieces(x);
   Vector#(stages, Bit#(part)) ys = pieces(y);
   match {.carriesOut, .sums} = unzip(zipWith3(plusWithCarry(algebra), xs, ys, shiftInAt0(readVReg(carries), False)));

   method settle = writeVReg(carries, carriesOut);
   method settlingSteps = algebra == Integers ? valueOf(stages) - 1 : 0;
   method sum = joined(sums);
endmodule

endpackage
