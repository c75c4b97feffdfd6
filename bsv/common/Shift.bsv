// Shifters that move in steps of `unit` bits. The order of their stages keeps them narrow: a synthesiser prunes
// the bits that a caller drops, or that are known to be zero, but does not reorder stages.
package Shift;

export shiftDown, shiftUp, rotateDown, rotateUp, lowBits;

import List :: *;

import Choice :: *;

// A stage serves two bits of `steps`. An odd one is the lowest, whose LUT has room for the logic at the narrow end.
function Bit#(n) staged(function Bit#(n) moved(Bit#(n) x, Integer count), Bool longestFirst, Bit#(n) x, UInt#(k) steps);
   Integer stages = div(valueOf(k) + 1, 2);
   for (Integer i = 0; i < stages; i = i + 1) begin
      Integer limit = valueOf(k) - 2 * (longestFirst ? i : stages - 1 - i);
      Integer low = max(0, limit - 2);
      function Bit#(n) byDigit(Integer digit) = moved(x, digit * 2 ** low);
      x = oneOfFour(map(byDigit, upto(0, 2 ** (limit - low) - 1)), steps, low);
   end
   return x;
endfunction

function Bit#(n) shiftDown(Integer unit, Bit#(n) x, UInt#(k) steps);
   function Bit#(n) moved(Bit#(n) y, Integer count) = y >> (unit * count);
   return staged(moved, True, x, steps);
endfunction

function Bit#(n) shiftUp(Integer unit, Bit#(n) x, UInt#(k) steps);
   function Bit#(n) moved(Bit#(n) y, Integer count) = y << (unit * count);
   return staged(moved, False, x, steps);
endfunction

function Bit#(n) rotateDown(Integer unit, Bit#(n) x, UInt#(k) steps);
   function Bit#(n) moved(Bit#(n) y, Integer count) = (y >> (unit * count)) | (y << (valueOf(n) - unit * count));
   return staged(moved, True, x, steps);
endfunction

function Bit#(n) rotateUp(Bit#(n) x, UInt#(k) steps);
   function Bit#(n) moved(Bit#(n) y, Integer count) = (y << count) | (y >> (valueOf(n) - count));
   return staged(moved, False, x, steps);
endfunction

// A mask of the `count` lowest bits.
function Bit#(n) lowBits(UInt#(k) count) = ~('1 << count);

endpackage
