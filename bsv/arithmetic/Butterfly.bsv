// One butterfly for both transforms and for pointwise work, under any modulus.
//
// Scheduling: the pipeline moves only when `step` is called; the results are read before `step`.
package Butterfly;

export Butterfly(..), ButterflyMode(..), Shape(..), XSource(..), butterflyMode;
export ButterflyLatency, mkButterfly, butterflyLatency, lateXDelay;

import Adder :: *;
import DelayLine :: *;
import Isa :: *;
import Modular :: *;
import Moduli :: *;
import Multiplier :: *;
import ProgramRing :: *;

//                   top            bottom
// CooleyTukey       x - w * y      x + w * y
// GentlemanSande    (x + y) / 2    w * (y - x)
// SideBySide        x              w * y
// TopOnly           x - w * y      w * y
typedef enum {CooleyTukey, GentlemanSande, SideBySide, TopOnly} Shape deriving (Bits, Eq, FShow);

// Except in GentlemanSande, only y and w go through the multiplier, so there is time to work x out beside it.
typedef enum {GivenX, LateX, ZeroX} XSource deriving (Bits, Eq, FShow);

typedef struct {
   Shape shape;
   XSource xSource;
} ButterflyMode deriving (Bits, FShow);

function ButterflyMode butterflyMode(Shape shape, XSource xSource) = ButterflyMode {shape: shape, xSource: xSource};

// The results are those of the operands given butterflyLatency steps ago.
(* always_ready *)
interface Butterfly;
   // `lateX` belongs to the operands of lateXDelay steps ago. A change of modulus spoils the work in flight.
   method Action step(ActiveModulus modulus, ButterflyMode mode, Coeff x, Coeff y, Coeff w, KemCoeff lateX);
   method Coeff top;
   method Coeff bottom;
endinterface

typedef TAdd#(MultiplierLatency, 1) ButterflyLatency;
Integer butterflyLatency = valueOf(ButterflyLatency);
Integer lateXDelay = multiplierLatency - 1;

// Half of a sum of two coefficients, in (-q, q): an odd sum first loses q.
function WideCoeff halve(ActiveModulus modulus, WideCoeff sum);
   function WideCoeff minusHalf(Ring ring) = -fromInteger(div(ring.q - 1, 2));
   return hasRings ? (sum >> 1) - (lsb(sum) == 0 ? 0 : extend(pack(activeQ(modulus) >> 1)))
                   : addOnto(sum >> 1, lsb(sum) == 0 ? 0 : byRing(modulus.fixed, minusHalf));
endfunction

// Modes and moduli differ mostly in what is gated into the adders before and after the multiplier, which costs no
// multiplexer.
module mkButterfly(Butterfly);
   Multiplier multiplier <- mkMultiplier;
   DelayLine#(WideCoeff) bypass <- mkDelayLine(lateXDelay);
   DelayLine#(ButterflyMode) modes <- mkDelayLine(lateXDelay);
   // What meets the product. Clearing it here keeps it out of the shift-register LUT, whose output is slow.
   Reg#(WideCoeff) bypassed <- mkRegU;
   Reg#(Bool) subtracts <- mkRegU;
   Reg#(Bool) adds <- mkRegU;
   Reg#(Coeff) topResult <- mkRegU;
   Reg#(Coeff) bottomResult <- mkRegU;

   method Action step(ActiveModulus modulus, ButterflyMode mode, Coeff x, Coeff y, Coeff w, KemCoeff lateX);
      Bool inverse = mode.shape == GentlemanSande;
      multiplier.step(modulus, subMod(modulus, y, inverse ? x : 0), w);
      bypass.shift(halve(modulus, addOnto(extend(pack(x)), extend(pack(inverse ? y : x)))));
      modes.shift(mode);

      bypassed <= modes.out.xSource == ZeroX ? 0 : modes.out.xSource == LateX ? extend(pack(lateX)) : bypass.out;
      subtracts <= modes.out.shape == CooleyTukey || modes.out.shape == TopOnly;
      adds <= modes.out.shape == CooleyTukey;

      WideCoeff product = extend(pack(multiplier.product));
      topResult <= addQIfNegative(modulus, unpack(bypassed - (subtracts ? product : 0)));
      bottomResult <= addMod(modulus, multiplier.product, adds ? unpack(truncate(bypassed)) : 0);
   endmethod

   method Coeff top = topResult;
   method Coeff bottom = bottomResult;
endmodule

endpackage
