// A Booth multiplier without registers: a row of LUTs for each digit.
package BoothArray;

export boothDigits, boothRows;

import Vector :: *;

import Adder :: *;
import BoothRecoding :: *;

// The digits of a signed factor, which must have two bits for each.
function Vector#(rows, BoothDigit) boothDigits(Bit#(m) factor);
   Bit#(TAdd#(m, 1)) bits = {factor, 1'b0};
   function BoothDigit digit(Integer number) = boothDigit(bits[2 * number + 2:2 * number]);
   return genWith(digit);
endfunction

// a times that factor. Each row settles two bits, and passes the others on as a signed number.
function Int#(TAdd#(n, TMul#(2, rows))) boothRows(UInt#(n) a, Vector#(rows, BoothDigit) digits);
   Bit#(TAdd#(n, 2)) wide = extend(pack(a));
   Bit#(n) carried = 0;
   Vector#(rows, Bit#(2)) settled = newVector;
   for (Integer i = 0; i < valueOf(rows); i = i + 1) begin
      let row = addOntoWithCarry(signExtend(carried), boothRow(digits[i], wide, wide << 1), digits[i].negative);
      carried = truncateLSB(row);
      settled[i] = truncate(row);
   end
   return unpack({carried, pack(settled)});
endfunction

endpackage
