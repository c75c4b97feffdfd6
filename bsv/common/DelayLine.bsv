// A chain of registers without reset, which synthesis folds into shift-register LUTs.
//
// Scheduling: `out` is read before `shift`.
package DelayLine;

export DelayLine(..), mkDelayLine;

import List :: *;

interface DelayLine#(type t);
   method Action shift(t value);
   // The value given `length` shifts ago.
   method t out;
endinterface

module mkDelayLine#(Integer length)(DelayLine#(t)) provisos (Bits#(t, bits));
   List#(Reg#(t)) stage <- replicateM(length, mkRegU);

   method Action shift(t value);
      stage[0] <= value;
      for (Integer i = 1; i < length; i = i + 1) stage[i] <= stage[i - 1];
   endmethod

   method t out = stage[length - 1];
endmodule

endpackage
