// The library's multipliers behind one interface. `make multiplier` synthesizes this module.
//
// Scheduling: `product` is read before `start`, so the next product can start in the cycle that takes this one.
package WideMultiplier;

export WideMultiplier(..), MultiplierKind(..), MultiplierDesign(..), Algebra(..), mkWideMultiplier;

import Assert :: *;

import Algebra :: *;
import DigitSerial :: *;
import RowByRow :: *;
import Scaler :: *;
import Sizes :: *;
import SplitScaler :: *;

interface WideMultiplier#(numeric type n);
   method Action start(Bit#(n) a, Bit#(n) b);
   // It is ready after a number of cycles that does not depend on a or b, and stays until the next `start`.
   method Bit#(TAdd#(n, n)) product;
endinterface

typedef enum {Schoolbook, Booth, Karatsuba, Toom3, Toom4} MultiplierKind deriving (Eq);

// One stage is no pipeline, and a digit as wide as the operands is not digit-serial. Only the kinds that split their
// operands use `word`.
typedef struct {
   MultiplierKind kind;
   Algebra algebra;
} MultiplierDesign#(numeric type stages, numeric type digit, numeric type word);

module mkWideMultiplier#(MultiplierDesign#(stages, digit, word) choice)(WideMultiplier#(n));
   match MultiplierDesign {kind: .kind, algebra: .algebra} = choice;
   staticAssert(kind != Booth || algebra == Integers, "Booth's digits need carries, which polynomials lack");
   staticAssert(valueOf(stages) >= 1, "a multiplier needs at least one stage");
   staticAssert(1 <= valueOf(digit) && valueOf(digit) <= valueOf(n), "a digit must have from 1 to n bits");
   Size#(stages) stages = ?;
   Size#(word) word = ?;

   function module#(Scaler#(n, m)) mkRows(Bit#(n) x) =
      kind == Booth ? mkBoothScaler(stages, x) : mkSchoolbookScaler(algebra, stages, x);

   function module#(Scaler#(m, m)) mkSplit(Bit#(m) x) =
      case (kind)
         Karatsuba: mkSplitScaler(Size#(2)'(?), algebra, stages, word, x);
         Toom3: mkSplitScaler(Size#(3)'(?), algebra, stages, word, x);
         Toom4: mkSplitScaler(Size#(4)'(?), algebra, stages, word, x);
      endcase;

   function module#(Scaler#(digit, digit)) mkSplitOfDigits(Bit#(digit) x) = mkSplit(x);

   Reg#(Bit#(n)) multiplicand <- mkRegU;
   Reg#(Bool) started <- mkReg(False);

   Bool splits = kind != Schoolbook && kind != Booth;
   Scaler#(n, n) scaler;
   if (valueOf(digit) == valueOf(n)) scaler <- splits ? mkSplit(multiplicand) : mkRows(multiplicand);
   else if (splits) scaler <- mkDigitByDigit(algebra, stages, mkSplitOfDigits, multiplicand);
   else begin
      Scaler#(n, digit) inner <- mkRows(multiplicand);
      scaler <- mkDigitSerial(algebra, stages, inner);
   end

   method Action start(Bit#(n) a, Bit#(n) b);
      multiplicand <= a;
      scaler.start(b);
      started <= True;
   endmethod

   method product if (started && !scaler.busy) = scaler.product;
endmodule

endpackage
