// Addition in the shape that an FPGA's carry chain does in one LUT a bit.
package Adder;

export addOnto, addOntoWithCarry;

// base + addend + carry. The chain reads one operand directly and the other only through the bit's LUT, so a little
// logic in front of `addend` is free. Synthesis may swap the operands of a sum or merge successive sums into a larger
// compressor tree, but it leaves this difference alone.
function Bit#(n) addOntoWithCarry(Bit#(n) base, Bit#(n) addend, Bool carry);
   Bit#(TAdd#(n, 1)) doubled = {base, pack(carry)} - {~addend, 1'b1};
   return doubled[valueOf(n):1];
endfunction

function Bit#(n) addOnto(Bit#(n) base, Bit#(n) addend) = addOntoWithCarry(base, addend, False);

endpackage
