// The multipliers: at every point of a splitting, four sums that each gain a product in a step.
//
// Sum i takes the wide row of this step times the narrow row of i steps before, so one read of each serves all four.
// Nothing here is cleared. A wipe passes zeros through it.
//
// Scheduling: all methods are always ready, and use the rows that were given in earlier cycles.
package PointProducts;

export PointProducts(..), Values, NarrowRow, plusProduct, mkPointProducts;

import ConfigReg :: *;
import Vector :: *;

import BoothRecoding :: *;
import SlotMemory :: *;
import Splittings :: *;

typedef Vector#(points, Bit#(bits)) Values#(numeric type points, numeric type bits);
typedef Vector#(4, Bit#(4)) NarrowRow;

interface PointProducts#(numeric type points, numeric type bits);
   method Action putWide(ResidueRow row, Bool negated);
   method Action putNarrow(NarrowRow row, Bool negated);
   // Adds to all four sums, or else passes each on to the one before and takes `last`.
   method Action step(Bool multiplies, Values#(points, bits) last);
   method Values#(points, bits) first;
endinterface

typedef struct {
   t values;
   Bool negated;
} Factor#(type t) deriving (Bits);

// sum ± wide * narrow, by a row for each radix-4 Booth digit of the `width` bits that `narrow` needs.
function Bit#(n) plusProduct(Bit#(n) sum, Bool negated, Bit#(n) wide, Bit#(8) narrow, Integer width);
   Bit#(9) digits = {narrow, 1'b0};
   Bit#(n) carries = 0;
   for (Integer i = 0; i < width; i = i + 2) begin
      BoothDigit digit = boothDigit(digits[i + 2:i]);
      digit.negative = digit.negative != negated;
      sum = sum + (boothRow(digit, wide, wide << 1) << i);
      carries[i] = pack(digit.negative);
   end
   return sum + carries;
endfunction

module mkPointProducts#(Splitting#(points, bits) splitting)(PointProducts#(points, bits))
   provisos (Add#(13, spareBits, bits));
   Reg#(Factor#(Values#(points, bits))) wide <- mkConfigRegU;
   Vector#(4, Reg#(Factor#(Values#(points, 8)))) narrow <- replicateM(mkConfigRegU);
   Vector#(4, Reg#(Values#(points, bits))) sums <- replicateM(mkConfigRegU);

   function Values#(points, bits) gained(Integer i);
      function Bit#(bits) at(Integer point) =
         plusProduct(sums[i][point], wide.negated != narrow[i].negated, wide.values[point], narrow[i].values[point],
                     narrowBitsAt(splitting.narrow[point]));
      return genWith(at);
   endfunction

   method Action putWide(ResidueRow row, Bool negated);
      wide <= Factor {values: map(evaluated(map(extend, row)), splitting.wide), negated: negated};
   endmethod

   method Action putNarrow(NarrowRow row, Bool negated);
      let newest = Factor {values: map(evaluated(map(signExtend, row)), splitting.narrow), negated: negated};
      writeVReg(narrow, shiftInAt0(readVReg(narrow), newest));
   endmethod

   method Action step(Bool multiplies, Values#(points, bits) last);
      writeVReg(sums, multiplies ? genWith(gained) : shiftInAtN(readVReg(sums), last));
   endmethod

   method first = sums[0];
endmodule

endpackage
