// A read port's words in halves, the low one first, as programs and messages enter a core.
package HalfWords;

export HalfWords(..), mkHalfWords;

import ConfigReg :: *;

import Maybes :: *;
import MemoryReader :: *;

interface HalfWords;
   method Maybe#(Bit#(32)) half;
   // If it is the last one that is wanted, the rest of its word goes too.
   method Action next(Bool last);
endinterface

module mkHalfWords#(ReadPort memory)(HalfWords);
   Reg#(Bool) high <- mkConfigReg(False);
   Bit#(64) word = validValue(memory.word);

   method Maybe#(Bit#(32)) half = validIf(isValid(memory.word), high ? word[63:32] : word[31:0]);
   method Action next(Bool last);
      if (high || last) memory.next;
      high <= !(high || last);
   endmethod
endmodule

endpackage
