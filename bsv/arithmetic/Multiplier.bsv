// A pipelined modular multiplier on one DSP block. All moduli share the product and the last correction.
//
// Scheduling: the pipeline moves only when `step` is called; `product` is read before `step`.
package Multiplier;

export Multiplier(..), mkMultiplier, multiplierLatency, corrected;

import Adder :: *;
import Booth :: *;
import KemReduction :: *;
import Modular :: *;
import Moduli :: *;
import SparseReduction :: *;

interface Multiplier;
   method Action step(Modulus modulus, Coeff a, Coeff b);
   // a * b under the present modulus, for the operands given multiplierLatency steps ago.
   method Coeff product;
endinterface

Integer multiplierLatency = 4;

// The representative of a value in [-q, q), of which only the sign and as many bits as q has are given.
function Coeff corrected(Modulus modulus, SignedCoeff rest);
   function Coeff ownBits(Ring ring) = addQIfNegative(modulus, rest) & fromInteger(2 ** log2(ring.q) - 1);
   return byRing(modulus, ownBits);
endfunction

module mkMultiplier(Multiplier);
   Reg#(Coeff) multiplicand <- mkRegU;
   Reg#(UInt#(DspBits)) high <- mkRegU;
   Reg#(BoothDigits) digits <- mkRegU;

   Reg#(UInt#(TAdd#(CoeffBits, DspBits))) highProduct <- mkRegU;
   Reg#(BoothProduct) lowProduct <- mkRegU;

   Reg#(WideCoeff) lowBits <- mkRegU;
   Reg#(Bit#(CoeffBits)) quotient <- mkRegU;
   Reg#(Bit#(13)) firstFold <- mkRegU;

   Reg#(Coeff) reduced <- mkRegU;

   method Action step(Modulus modulus, Coeff a, Coeff b);
      multiplicand <= a;
      high <= highPart(b);
      digits <= lowDigits(b);

      highProduct <= unsignedMul(multiplicand, high);
      lowProduct <= boothRows(multiplicand, digits);

      Bit#(BoothBits) settled = truncate(pack(lowProduct));
      Product full = {addOnto(pack(highProduct), signExtend(pack(lowProduct >> valueOf(BoothBits)))), settled};
      lowBits <= truncate(full);
      quotient <= quotientEstimate(modulus, full, {pack(highProduct), 0});
      firstFold <= kemFirstFold(truncate(full));

      let rest = pack(remainder(modulus, lowBits, quotient));
      if (modulus == Kem) begin
         let narrow = pack(kemRemainder(truncate(lowBits), firstFold));
         rest[11:0] = narrow[11:0];
         rest[valueOf(CoeffBits)] = msb(narrow);
      end
      reduced <= corrected(modulus, unpack(rest));
   endmethod

   method Coeff product = reduced;
endmodule

endpackage
