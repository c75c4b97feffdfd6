// Makes a wide multiplier of a narrow one, which it runs on one digit after another.
package DigitSerial;

export mkDigitSerial, mkDigitByDigit;

import Algebra :: *;
import Scaler :: *;
import Sizes :: *;
import StagedAdder :: *;
import StepCounter :: *;

typedef enum {Idle, Starting, Running} Phase deriving (Bits, Eq);

// `inner` multiplies all of a by each digit of b, from the lowest.
module mkDigitSerial#(Algebra algebra, Size#(stages) stages, Scaler#(n, digit) inner)(Scaler#(n, m))
   provisos (NumAlias#(digits, TDiv#(m, digit)));
   Reg#(Bit#(n)) high <- mkRegU;
   // b leaves at the bottom, as the settled digits of the product enter at the top.
   Reg#(Bit#(TMul#(digits, digit))) low <- mkRegU;
   StagedAdder#(TAdd#(n, digit)) adder <- mkStagedAdder(algebra, stages, inner.product, resize(high));

   Reg#(Phase) phase <- mkReg(Idle);
   StepCounter position <- mkStepCounter(valueOf(digits));
   StepCounter settling <- mkStepCounter(adder.settlingSteps + 1);

   (* fire_when_enabled *)
   rule startFirstDigit (phase == Starting);
      inner.start(resize(low));
      phase <= Running;
   endrule

   (* fire_when_enabled *)
   rule accumulate (phase == Running && !inner.busy);
      adder.settle;
      settling.advance;
      if (settling.last) begin
         Bit#(digit) settled = resize(adder.sum);
         high <= resize(adder.sum >> valueOf(digit));
         low <= shiftIn(settled, low);
         position.advance;
         if (position.last) phase <= Idle;
         else inner.start(resize(low >> valueOf(digit)));
      end
   endrule

   method Action start(Bit#(m) b) if (phase == Idle);
      high <= 0;
      low <= resize(b);
      phase <= Starting;
   endmethod

   method busy = phase != Idle;
   method product = resize({high, low});
endmodule

// For a multiplier that needs operands of one width: it multiplies each digit of a by each digit of b.
module mkDigitByDigit#(Algebra algebra, Size#(stages) stages,
                       function module#(Scaler#(digit, digit)) mkInner(Bit#(digit) factor), Bit#(n) a)(Scaler#(n, m));
   // Within a row the two change places: b's digit holds still, and a's digits pass by it.
   Reg#(Bit#(digit)) digitOfB <- mkRegU;
   Scaler#(digit, digit) inner <- mkInner(digitOfB);
   Scaler#(digit, n) row <- mkDigitSerial(algebra, stages, inner);

   Scaler#(n, digit) exchanged = interface Scaler;
      method Action start(Bit#(digit) b);
         digitOfB <= b;
         row.start(a);
      endmethod

      method busy = row.busy;
      method product = resize(row.product);
   endinterface;

   Scaler#(n, m) rows <- mkDigitSerial(algebra, stages, exchanged);
   return rows;
endmodule

endpackage
