// Counts the steps of a loop, and returns to 0 after the last.
//
// Scheduling: the value methods are read before `advance`.
package StepCounter;

export StepCounter(..), StepIndex, mkStepCounter;

typedef Bit#(16) StepIndex;

interface StepCounter;
   method StepIndex index;
   method Bool last;
   method Action advance;
endinterface

module mkStepCounter#(Integer steps)(StepCounter);
   Reg#(StepIndex) count <- mkReg(0);
   // Synthesis drops the bits that this clears.
   StepIndex current = count & fromInteger(2 ** log2(steps) - 1);
   Bool atLast = current == fromInteger(steps - 1);

   method index = current;
   method last = atLast;

   method Action advance;
      count <= atLast ? 0 : current + 1;
   endmethod
endmodule

endpackage
