// The share of a product that a DSP block cannot take.
//
// A block multiplies by 17 unsigned bits. So b is split into 2^BoothBits * high + low, with low signed, and rows of
// LUTs multiply by low's radix-4 Booth digits. Under a ring b may fill its 24 bits, so that high could not take a
// carry. There low is positive: its seven bits leave the four digits one to spare.
package Booth;

export DspBits, BoothBits, BoothDigit, BoothDigits, BoothRows, BoothProduct, highPart, lowDigits, boothRows;

import Vector :: *;

import Adder :: *;
import Isa :: *;
import Moduli :: *;

typedef 17 DspBits;
typedef TSub#(CoeffBits, DspBits) BoothBits;
typedef TDiv#(BoothBits, 2) BoothRows;

typedef struct {
   Bool once;
   Bool twice;
   Bool negative;
} BoothDigit deriving (Bits);

typedef Vector#(BoothRows, BoothDigit) BoothDigits;
typedef Int#(TAdd#(CoeffBits, TMul#(2, BoothRows))) BoothProduct;

function Bit#(TAdd#(BoothBits, 1)) lowPart(Coeff b);
   Bit#(BoothBits) bits = truncate(pack(b));
   return hasRings ? zeroExtend(bits) : signExtend(bits);
endfunction

function UInt#(DspBits) highPart(Coeff b) = unpack(truncateLSB(pack(b))) + (msb(lowPart(b)) == 1 ? 1 : 0);

function BoothDigits lowDigits(Coeff b);
   let low = {lowPart(b), 1'b0};
   function BoothDigit digit(Integer number);
      Bit#(3) bits = low[2 * number + 2:2 * number];
      return BoothDigit {once: bits[1] != bits[0], twice: bits == 3'b011 || bits == 3'b100, negative: bits[2] == 1};
   endfunction
   return genWith(digit);
endfunction

// a * low. Each row settles two bits, and passes the others on as a signed number.
function BoothProduct boothRows(Coeff a, BoothDigits digits);
   Bit#(TAdd#(CoeffBits, 2)) wide = extend(pack(a));
   Bit#(CoeffBits) carried = 0;
   Vector#(BoothRows, Bit#(2)) settled = newVector;
   for (Integer i = 0; i < valueOf(BoothRows); i = i + 1) begin
      let digit = digits[i];
      let multiple = (digit.once ? wide : 0) | (digit.twice ? wide << 1 : 0);
      let row = addOntoWithCarry(signExtend(carried), digit.negative ? ~multiple : multiple, digit.negative);
      carried = truncateLSB(row);
      settled[i] = truncate(row);
   end
   return unpack({carried, pack(settled)});
endfunction

endpackage
