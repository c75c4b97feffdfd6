// The reduction of a build without rings. Its moduli share the last correction.
package FixedReduction;

export FixedLatency, mkFixedReduction, corrected;

import KemReduction :: *;
import Modular :: *;
import Moduli :: *;
import ProgramRing :: *;
import Reduction :: *;
import SparseReduction :: *;

typedef 2 FixedLatency;

// The representative of a value in [-q, q), of which only the sign and as many bits as q has are given.
function Coeff corrected(ActiveModulus modulus, SignedCoeff rest);
   function Coeff ownBits(Ring ring) = addQIfNegative(modulus, rest) & fromInteger(2 ** log2(ring.q) - 1);
   return byRing(modulus.fixed, ownBits);
endfunction

module mkFixedReduction(Reduction);
   Reg#(WideCoeff) lowBits <- mkRegU;
   Reg#(Bit#(CoeffBits)) quotient <- mkRegU;
   Reg#(Bit#(13)) firstFold <- mkRegU;

   Reg#(Coeff) reduced <- mkRegU;

   method Action step(ActiveModulus modulus, Product p, Product near);
      lowBits <= truncate(p);
      quotient <= quotientEstimate(modulus.fixed, p, near);
      firstFold <= kemFirstFold(truncate(p));

      let rest = pack(remainder(modulus.fixed, lowBits, quotient));
      if (modulus.fixed == Kem) begin
         let narrow = pack(kemRemainder(truncate(lowBits), firstFold));
         rest[11:0] = narrow[11:0];
         rest[valueOf(CoeffBits)] = msb(narrow);
      end
      reduced <= corrected(modulus, unpack(rest));
   endmethod

   method Coeff residue = reduced;
endmodule

endpackage
