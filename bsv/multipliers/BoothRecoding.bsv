// Radix-4 Booth digits, from -2 to 2, and the rows of a product that they select.
package BoothRecoding;

export BoothDigit(..), boothDigit, boothRow;

typedef struct {
   Bool once;
   Bool twice;
   Bool negative;
} BoothDigit deriving (Bits);

// The digit of two bits of a factor, given with the bit below them.
function BoothDigit boothDigit(Bit#(3) bits) =
   BoothDigit {once: bits[1] != bits[0], twice: bits == 3'b011 || bits == 3'b100, negative: bits[2] == 1};

// digit * a, from the same bits of a and 2a. A negative row is one short: its adder takes that as a carry.
function Bit#(n) boothRow(BoothDigit digit, Bit#(n) a, Bit#(n) doubled);
   let multiple = (digit.once ? a : 0) | (digit.twice ? doubled : 0);
   return digit.negative ? ~multiple : multiple;
endfunction

endpackage
