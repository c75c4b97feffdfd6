// Saber's functions of one coefficient.
package Saber;

export Residue, binomial, rounded;

import Shift :: *;

// A value modulo 2^13, or modulo a smaller power of two in its low bits.
typedef Bit#(13) Residue;

// The centred binomial sample that 2 * `half` bits give.
function Int#(4) binomial(Bit#(12) bits, UInt#(3) half);
   function Int#(4) weight(Bit#(6) x) = unpack(extend(pack(countOnes(x))));
   return weight(truncate(bits) & lowBits(half)) - weight(truncate(shiftDown(1, bits, half)));
endfunction

// AddRound, AddPack and Unpack all add an offset and keep the top bits. The offset is a constant, less a packed value
// that has been moved to the top of the modulus. The bits above the modulus are left for the packer to drop.
function Residue rounded(Residue x, Residue offset, UInt#(4) droppedBits) = shiftDown(1, x + offset, droppedBits);

endpackage
