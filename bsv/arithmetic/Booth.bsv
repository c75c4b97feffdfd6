// The share of a product that a DSP block cannot take.
//
// A block multiplies by 17 unsigned bits. So b is split into 2^BoothBits * high + low, with low signed, and rows of
// LUTs multiply by low's radix-4 Booth digits. Under a ring b may fill its 24 bits, so that high could not take a
// carry. There low is positive: its seven bits leave the four digits one to spare.
package Booth;

export DspBits, BoothBits, BoothDigit, BoothDigits, BoothRows, BoothProduct, highPart, lowDigits, boothRows;

import Vector :: *;

import BoothArray :: *;
import BoothRecoding :: *;
import Isa :: *;
import Moduli :: *;

typedef 17 DspBits;
typedef TSub#(CoeffBits, DspBits) BoothBits;
typedef TDiv#(BoothBits, 2) BoothRows;

typedef Vector#(BoothRows, BoothDigit) BoothDigits;
typedef Int#(TAdd#(CoeffBits, TMul#(2, BoothRows))) BoothProduct;

function Bit#(TAdd#(BoothBits, 1)) lowPart(Coeff b);
   Bit#(BoothBits) bits = truncate(pack(b));
   return hasRings ? zeroExtend(bits) : signExtend(bits);
endfunction

function UInt#(DspBits) highPart(Coeff b) = unpack(truncateLSB(pack(b))) + (msb(lowPart(b)) == 1 ? 1 : 0);

function BoothDigits lowDigits(Coeff b) = boothDigits(lowPart(b));

endpackage
