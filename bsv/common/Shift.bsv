// Shifters that move in steps of `unit` bits. The order of their stages keeps them narrow: a synthesiser prunes
// the bits that a caller drops, or that are known to be zero, but does not reorder stages.
package Shift;

export shiftDown, shiftUp, rotateDown, rotateUp, lowBits;

function Bit#(n) shiftDown(Integer unit, Bit#(n) x, UInt#(k) steps);
   for (Integer i = valueOf(k) - 1; i >= 0; i = i - 1)
      x = pack(steps)[i] == 1 ? x >> (unit * 2 ** i) : x;
   return x;
endfunction

function Bit#(n) shiftUp(Integer unit, Bit#(n) x, UInt#(k) steps);
   for (Integer i = 0; i < valueOf(k); i = i + 1)
      x = pack(steps)[i] == 1 ? x << (unit * 2 ** i) : x;
   return x;
endfunction

function Bit#(n) rotateDown(Integer unit, Bit#(n) x, UInt#(k) steps);
   for (Integer i = valueOf(k) - 1; i >= 0; i = i - 1) begin
      Integer distance = unit * 2 ** i;
      x = pack(steps)[i] == 1 ? (x >> distance) | (x << (valueOf(n) - distance)) : x;
   end
   return x;
endfunction

function Bit#(n) rotateUp(Bit#(n) x, UInt#(k) steps);
   for (Integer i = 0; i < valueOf(k); i = i + 1)
      x = pack(steps)[i] == 1 ? (x << (2 ** i)) | (x >> (valueOf(n) - 2 ** i)) : x;
   return x;
endfunction

// A mask of the `count` lowest bits.
function Bit#(n) lowBits(UInt#(k) count) = ~('1 << count);

endpackage
