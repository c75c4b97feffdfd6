// A pipelined modular multiplier: a product on one DSP block, which all moduli share, and the build's reduction.
//
// Scheduling: the pipeline moves only when `step` is called; `product` is read before `step`.
package Multiplier;

export Multiplier(..), MultiplierLatency, mkMultiplier, multiplierLatency;

import Adder :: *;
import Barrett :: *;
import Booth :: *;
import Config :: *;
import FixedReduction :: *;
import Isa :: *;
import Moduli :: *;
import ProgramRing :: *;
import Reduction :: *;

interface Multiplier;
   // In a build with rings, one of a and b may be q or more.
   method Action step(ActiveModulus modulus, Coeff a, Coeff b);
   // a * b under the present modulus, for the operands given multiplierLatency steps ago.
   method Coeff product;
endinterface

typedef TAdd#(2, TMax#(FixedLatency, TMul#(WithRings, BarrettLatency))) MultiplierLatency;
Integer multiplierLatency = valueOf(MultiplierLatency);

module mkMultiplier(Multiplier);
   Reg#(Coeff) multiplicand <- mkRegU;
   Reg#(UInt#(DspBits)) high <- mkRegU;
   Reg#(BoothDigits) digits <- mkRegU;

   Reg#(UInt#(TAdd#(CoeffBits, DspBits))) highProduct <- mkRegU;
   Reg#(BoothProduct) lowProduct <- mkRegU;

   (* hide *)
   Reduction _reduction <- hasRings ? mkBarrett : mkFixedReduction;

   method Action step(ActiveModulus modulus, Coeff a, Coeff b);
      multiplicand <= a;
      high <= highPart(b);
      digits <= lowDigits(b);

      highProduct <= unsignedMul(multiplicand, high);
      lowProduct <= boothRows(multiplicand, digits);

      Bit#(BoothBits) settled = truncate(pack(lowProduct));
      Product full = {addOnto(pack(highProduct), signExtend(pack(lowProduct >> valueOf(BoothBits)))), settled};
      _reduction.step(modulus, full, {pack(highProduct), 0});
   endmethod

   method Coeff product = _reduction.residue;
endmodule

endpackage
