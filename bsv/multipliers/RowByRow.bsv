// Schoolbook and Booth multipliers. Each cycle moves the sum down and adds one row: a times the next digit of b.
//
// The pipeline cuts a and the sum into `stages` parts. Each part adds a row one cycle after the part below it, which
// hands it the digit and the carry. So a digit drives, and a carry crosses, only one part in a cycle.
package RowByRow;

export mkSchoolbookScaler, mkBoothScaler;

import Vector :: *;

import Algebra :: *;
import BoothRecoding :: *;
import Scaler :: *;
import Sizes :: *;
import StepCounter :: *;

// What a part adds in one cycle. It is all zero before the first row and after the last.
typedef struct {
   Bool active;
   BoothDigit digit;
   Bool carry;
} Turn deriving (Bits);

// `recode` makes a digit of `shift` bits of b and the bit below them.
module mkRowByRow#(Algebra algebra, Size#(stages) _stages, function BoothDigit recode(Bit#(shift) bits, Bit#(1) under),
                   Bit#(n) a)(Scaler#(n, m))
   provisos (NumAlias#(rows, TDiv#(m, shift)),
             // The sum is signed, and at most 2a.
             NumAlias#(part, TMax#(shift, TDiv#(TAdd#(n, 2), stages))));
   Integer top = valueOf(stages) - 1;
   Vector#(stages, Bit#(part)) once = pieces(a);
   Vector#(stages, Bit#(part)) twice = pieces({a, 1'b0});

   // b leaves at the bottom, as the settled bits of the product enter at the top.
   Reg#(Bit#(TMul#(rows, shift))) low <- mkRegU;
   Reg#(Bit#(1)) below <- mkRegU;
   Vector#(stages, Reg#(Bit#(part))) sums <- replicateM(mkRegU);
   Vector#(stages, Reg#(Turn)) handedOn <- replicateM(mkReg(unpack(0)));

   Reg#(Bool) running <- mkReg(False);
   Reg#(Bool) feeding <- mkReg(False);
   StepCounter cycle <- mkStepCounter(valueOf(rows) + top);

   (* fire_when_enabled, no_implicit_conditions *)
   rule addRow (running);
      Bit#(shift) bits = resize(low);
      let digit = recode(bits, below);
      Turn first = feeding || top == 0 ? Turn {active: True, digit: digit, carry: digit.negative} : unpack(0);
      if (first.active) begin
         low <= shiftIn(Bit#(shift)'(resize(sums[0])), low);
         below <= msb(bits);
      end

      // The part above is a row behind, so the bits that move down from it are those that it is adding now.
      Bit#(shift) fromAbove = msb(sums[top]) == 1 ? '1 : 0;
      for (Integer i = top; i >= 0; i = i - 1) begin
         let turn = i == 0 ? first : handedOn[i - 1];
         let row = boothRow(turn.digit, once[i], twice[i]);
         match {.carry, .sum} = plusWithCarry(algebra, shiftIn(fromAbove, sums[i]), row, turn.carry);
         if (turn.active) sums[i] <= sum;
         if (i < top) handedOn[i] <= Turn {active: turn.active, digit: turn.digit, carry: turn.active && carry};
         fromAbove = resize(sum);
      end

      cycle.advance;
      if (cycle.index == fromInteger(valueOf(rows) - 1)) feeding <= False;
      if (cycle.last) running <= False;
   endrule

   method Action start(Bit#(m) b) if (!running);
      low <= resize(b);
      below <= 0;
      writeVReg(sums, replicate(0));
      running <= True;
      feeding <= True;
   endmethod

   method busy = running;
   method product = resize({pack(readVReg(sums)), low} >> valueOf(shift));
endmodule

// One bit of b a cycle.
module mkSchoolbookScaler#(Algebra algebra, Size#(stages) stages, Bit#(n) a)(Scaler#(n, m));
   function BoothDigit recode(Bit#(1) bits, Bit#(1) under) =
      BoothDigit {once: bits == 1, twice: False, negative: False};
   (* hide *)
   let _rows <- mkRowByRow(algebra, stages, recode, a);
   return _rows;
endmodule

// Two bits of b a cycle, for integers.
module mkBoothScaler#(Size#(stages) stages, Bit#(n) a)(Scaler#(n, m));
   function BoothDigit recode(Bit#(2) bits, Bit#(1) under) = boothDigit({bits, under});
   // The digits read b as signed, so it needs a zero on top.
   (* hide *)
   Scaler#(n, TAdd#(m, 1)) _rows <- mkRowByRow(Integers, stages, recode, a);

   method start(b) = _rows.start(resize(b));
   method busy = _rows.busy;
   method product = resize(_rows.product);
endmodule

endpackage
