// A pipelined modular multiplier on one DSP block. The two moduli share the product, and each has its own reduction.
//
// Scheduling: the pipeline moves only when `step` is called; `product` is read before `step`.
package Multiplier;

export Multiplier(..), mkMultiplier, multiplierLatency, quotientEstimate, remainder, kemFirstFold, kemRemainder;

import Vector :: *;

import Adder :: *;
import Isa :: *;
import Modular :: *;
import Moduli :: *;
import Zq :: *;

interface Multiplier;
   method Action step(Modulus modulus, Coeff a, Coeff b);
   // a * b under the present modulus, for the operands given multiplierLatency steps ago.
   method Coeff product;
endinterface

Integer multiplierLatency = 4;

// A DSP block multiplies by 17 unsigned bits. So b is split into 64 * high + low, with low in [-32, 32), and three
// rows of LUTs multiply by low's radix-4 Booth digits.
function UInt#(17) highPart(Coeff b) = truncate(b >> 6) + (pack(b)[5] == 1 ? 1 : 0);

typedef struct {
   Bool once;
   Bool twice;
   Bool negative;
} BoothDigit deriving (Bits);

function BoothDigit boothDigit(Coeff b, Integer number);
   Bit#(3) bits = truncate({pack(b), 1'b0} >> (2 * number));
   return BoothDigit {once: bits[1] != bits[0], twice: bits == 3'b011 || bits == 3'b100, negative: bits[2] == 1};
endfunction

// a * low. Each row settles two bits, and passes the others on as a signed number.
function Int#(29) boothRows(Coeff a, Vector#(3, BoothDigit) digits);
   function Bit#(25) row(Bit#(23) carried, BoothDigit digit);
      Bit#(25) wide = extend(pack(a));
      let multiple = (digit.once ? wide : 0) | (digit.twice ? wide << 1 : 0);
      return addOntoWithCarry(signExtend(carried), digit.negative ? ~multiple : multiple, digit.negative);
   endfunction
   let first = row(0, digits[0]);
   let second = row(first[24:2], digits[1]);
   let third = row(second[24:2], digits[2]);
   return unpack({third, second[1:0], first[1:0]});
endfunction

// floor(p / q) or one more, for p < q^2 and `near` within 2^28 of p.
//
// In quarters, p / q is p / 2^21 + near / 2^31 + a rest below 29, which a table bounds from above by near's top five
// bits. With one more quarter for what the two shifts drop, the sum is above p / q less a quarter, and below p / q + 1.
function Bit#(23) quotientEstimate(Bit#(46) p, Bit#(46) near);
   function Bit#(5) rest(Integer top);
      Integer limit = (top + 1) * 2 ** 41;
      Integer excess = (limit + 2 ** 28) * (2 ** 33 - q * 2 ** 10) - limit * q;
      return fromInteger(div(excess, q * 2 ** 31) + 2);
   endfunction
   Vector#(32, Bit#(5)) rests = genWith(rest);
   Bit#(16) lesser = addOnto(extend(near[45:31]), extend(rests[near[45:41]]));
   Bit#(25) quarters = addOnto(p[45:21], extend(lesser));
   return quarters[24:2];
endfunction

// p - quotient * q. As it is in [-q, q), its low 24 bits determine it.
function Int#(24) remainder(Bit#(24) p, Bit#(23) quotient);
   Bit#(24) difference = p - extend(quotient);
   // quotient * (2^13 - 2^23), from bit 13 upwards.
   Bit#(11) high = addOnto(difference[23:13], quotient[10:0] ^ {quotient[0], 10'b0});
   return unpack({high, difference[12:0]});
endfunction

// ML-KEM's 24-bit product is reduced by folds. Each replaces five high bits by their residue from a table, which fits
// in the LUTs of the adder.
function Bit#(n) fold(Bit#(n) low, Bit#(5) high, function Integer residue(Integer high));
   Vector#(32, Bit#(n)) residues = map(fromInteger, genWith(residue));
   return addOnto(low, residues[high]);
endfunction

function Integer kemResidue(Integer position, Integer value) = mod(value * 2 ** position, kemQ);

// Bits 23 to 19 of the product, folded onto its low twelve.
function Bit#(13) kemFirstFold(Bit#(24) p) = fold(extend(p[11:0]), p[23:19], kemResidue(19));

// A value in [-kemQ, 2^11) that is congruent to p.
function Int#(13) kemRemainder(Bit#(24) p, Bit#(13) firstFold);
   Bit#(14) second = fold(extend(firstFold), p[18:14], kemResidue(14));
   // The last fold takes p's bits 13 and 12 together with the top three of the sum so far.
   function Integer lessQ(Integer bits) = 2 ** 13 + kemResidue(11, 2 * div(bits, 8) + mod(bits, 8)) - kemQ;
   return unpack(fold(extend(second[10:0]), {p[13:12], second[13:11]}, lessQ));
endfunction

module mkMultiplier(Multiplier);
   Reg#(Coeff) multiplicand <- mkRegU;
   Reg#(UInt#(17)) high <- mkRegU;
   Reg#(Vector#(3, BoothDigit)) digits <- mkRegU;

   Reg#(UInt#(40)) highProduct <- mkRegU;
   Reg#(Int#(29)) lowProduct <- mkRegU;

   Reg#(Bit#(24)) lowBits <- mkRegU;
   Reg#(Bit#(23)) quotient <- mkRegU;
   Reg#(Bit#(13)) firstFold <- mkRegU;

   Reg#(Coeff) reduced <- mkRegU;

   method Action step(Modulus modulus, Coeff a, Coeff b);
      multiplicand <= a;
      high <= highPart(b);
      digits <= genWith(boothDigit(b));

      highProduct <= unsignedMul(multiplicand, high);
      lowProduct <= boothRows(multiplicand, digits);

      Bit#(46) full = {addOnto(pack(highProduct), signExtend(pack(lowProduct)[28:6])), pack(lowProduct)[5:0]};
      lowBits <= truncate(full);
      quotient <= quotientEstimate(full, {pack(highProduct), 6'b0});
      firstFold <= kemFirstFold(truncate(full));

      // The moduli share the last adder. ML-KEM takes only its sign and its low twelve bits.
      let wide = pack(remainder(lowBits, quotient));
      let narrow = pack(kemRemainder(lowBits, firstFold));
      let result = addQIfNegative(modulus, unpack(modulus == Kem ? {narrow[12], wide[22:12], narrow[11:0]} : wide));
      reduced <= modulus == Kem ? result & 'hFFF : result;
   endmethod

   method Coeff product = reduced;
endmodule

endpackage
