// Barrett's reduction, on two DSP blocks, of any p < 2^(k + 24) by any modulus q of k bits, for k from 2 to 24.
//
// With top = p / 2^(k - 3), the quotient p / q is close to top * reciprocal / 2^28. Rounding `top` loses less than 1/4
// of that, the reciprocal's own rounding less than 1/2, and the bits that the product drops less than 9/64. So the
// integer part plus one is floor(p / q) or one more, and the rest lies in [-q, q), where its low 25 bits determine it.
package Barrett;

export BarrettLatency, mkBarrett;

import BuildVector :: *;
import Vector :: *;

import Adder :: *;
import Booth :: *;
import DelayLine :: *;
import Modular :: *;
import Moduli :: *;
import ProgramRing :: *;
import Reduction :: *;
import Shift :: *;

typedef 5 BarrettLatency;

typedef Bit#(27) Top;
typedef Bit#(TSub#(SizeOf#(Top), DspBits)) LowTop;
// Quotients and rests are taken mod 2^25.
typedef Bit#(25) Narrow;
// The bits of a quotient that the second block does not take.
typedef Bit#(TSub#(SizeOf#(Narrow), DspBits)) Corner;
// The estimate is summed in 64ths.
typedef 6 FractionBits;
typedef Bit#(TAdd#(SizeOf#(Narrow), FractionBits)) Estimate;
typedef Bit#(15) LowEstimate;

// x times a radix-4 digit of y. As x changes only with the modulus, all butterflies can share its triple.
function Bit#(n) timesDigit(Bit#(n) x, Bit#(m) y, Integer number);
   Bit#(2) digit = y[2 * number + 1:2 * number];
   Vector#(4, Bit#(n)) multiples = vec(0, x, x << 1, addOnto(x, x << 1));
   return multiples[digit];
endfunction

// One, plus the share of top's low bits. It takes 12 bits of the reciprocal, and each row is rounded down.
function LowEstimate lowEstimate(LowTop low, UInt#(26) reciprocal);
   Bit#(12) leading = truncateLSB(pack(reciprocal));
   function LowEstimate row(Integer i) = timesDigit(extend(leading), low, i) >> (8 - 2 * i);
   LowEstimate sum = row(0) | (1 << valueOf(FractionBits));
   // The mask tells synthesis how wide each sum is.
   for (Integer i = 1; i < 5; i = i + 1) sum = addOnto(sum, row(i)) & ~('1 << (7 + 2 * i));
   return sum;
endfunction

function Corner cornerProduct(Corner x, Corner y);
   Corner sum = timesDigit(x, y, 0);
   for (Integer i = 1; i < 4; i = i + 1) sum = addOnto(sum, timesDigit(x, y, i) << (2 * i));
   return sum;
endfunction

module mkBarrett(Reduction);
   Reg#(Top) top <- mkRegU;
   DelayLine#(Narrow) lowBits <- mkDelayLine(3);

   Reg#(Estimate) highShare <- mkRegU;
   Reg#(LowEstimate) lowShare <- mkRegU;

   Reg#(Narrow) quotient <- mkRegU;

   Reg#(Narrow) minuend <- mkRegU;
   Reg#(Narrow) multiple <- mkRegU;

   Reg#(Coeff) reduced <- mkRegU;

   method Action step(ActiveModulus modulus, Product p, Product near);
      Divisor divisor = modulus.divisor[0];
      top <= truncate(shiftDown(1, {p, 3'b0}, divisor.bits));
      lowBits.shift(truncate(p));

      UInt#(DspBits) highTop = unpack(truncateLSB(top));
      highShare <= truncateLSB(pack(unsignedMul(divisor.reciprocal, highTop)));
      lowShare <= lowEstimate(truncate(top), divisor.reciprocal);

      quotient <= truncateLSB(addOnto(highShare, extend(lowShare)));

      UInt#(DspBits) lowQuotient = unpack(truncate(quotient));
      multiple <= truncate(pack(unsignedMul(divisor.q, lowQuotient)));
      Corner corner = truncateLSB(lowBits.out) - cornerProduct(truncate(pack(divisor.q)), truncateLSB(quotient));
      minuend <= {corner, truncate(lowBits.out)};

      Int#(32) rest = signExtend(unpack(minuend - multiple));
      reduced <= addQIfNegative(modulus, truncate(rest));
   endmethod

   method Coeff residue = reduced;
endmodule

endpackage
