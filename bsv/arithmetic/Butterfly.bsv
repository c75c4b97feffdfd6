// One butterfly for both transforms and for pointwise work.
//
// Scheduling: the pipeline moves only when `step` is called; the results are read before `step`.
package Butterfly;

export Butterfly(..), ButterflyMode(..), mkButterfly, butterflyLatency;

import Adder :: *;
import DelayLine :: *;
import Multiplier :: *;
import Zq :: *;

//                   top            bottom
// MultiplyOnly      -w * y         w * y
// CooleyTukey       x - w * y      x + w * y
// GentlemanSande    (x + y) / 2    w * (y - x)
typedef enum {MultiplyOnly, CooleyTukey, GentlemanSande} ButterflyMode deriving (Bits, Eq, FShow);

// The results are those of the operands given butterflyLatency steps ago.
(* always_ready *)
interface Butterfly;
   method Action step(ButterflyMode mode, Coeff x, Coeff y, Coeff w);
   method Coeff top;
   method Coeff bottom;
endinterface

Integer butterflyLatency = multiplierLatency + 1;

// Half of a sum of two coefficients, in (-q, q): an odd sum first loses q.
function Bit#(24) halve(Bit#(24) sum) = addOnto(sum >> 1, lsb(sum) == 1 ? fromInteger(2 ** 24 - div(q - 1, 2)) : 0);

// The modes differ only in what is gated into the adders before and after the multiplier, which costs no multiplexer.
(* synthesize, no_default_reset *)
module mkButterfly(Butterfly);
   Multiplier multiplier <- mkMultiplier;
   DelayLine#(Bit#(24)) bypass <- mkDelayLine(multiplierLatency - 1);
   DelayLine#(ButterflyMode) modes <- mkDelayLine(multiplierLatency - 1);
   // What meets the product. Clearing it here keeps it out of the shift-register LUT, whose output is slow.
   Reg#(Bit#(24)) bypassed <- mkRegU;
   Reg#(Bool) combines <- mkRegU;
   Reg#(Coeff) topResult <- mkRegU;
   Reg#(Coeff) bottomResult <- mkRegU;

   method Action step(ButterflyMode mode, Coeff x, Coeff y, Coeff w);
      Bool inverse = mode == GentlemanSande;
      multiplier.step(subMod(y, inverse ? x : 0), w);
      bypass.shift(halve(addOnto(extend(pack(x)), extend(pack(inverse ? y : x)))));
      modes.shift(mode);

      bypassed <= modes.out == MultiplyOnly ? 0 : bypass.out;
      combines <= modes.out != GentlemanSande;

      Bit#(24) product = extend(pack(multiplier.product));
      topResult <= addQIfNegative(unpack(bypassed - (combines ? product : 0)));
      bottomResult <= addMod(multiplier.product, combines ? unpack(truncate(bypassed)) : 0);
   endmethod

   method Coeff top = topResult;
   method Coeff bottom = bottomResult;
endmodule

endpackage
