// Four butterflies in two columns, with their twiddle factors. Butterflies 0 and 1 are the first column.
//
// In pointwise work each butterfly has its own operands. In chained work the first column feeds the second: four
// coefficients go through two layers of a transform, or two pairs are multiplied (see Karatsuba).
//
// Scheduling: the pipeline moves only when `step` is called; the results are read before `step`.
package Square;

export Square(..), Operands(..), Setting, FactorSource, mkSquare;
export layerSetting, idleSetting, pointwiseSetting, pairwiseSetting;

import BuildVector :: *;
import Vector :: *;

import ArithmeticJob :: *;
import Butterfly :: *;
import DelayLine :: *;
import Karatsuba :: *;
import Modular :: *;
import Moduli :: *;
import ProgramRing :: *;
import Twiddles :: *;

// Where a butterfly's w comes from.
typedef enum {ForwardTwiddle, InverseTwiddle, Polynomial, Constant} FactorSource deriving (Bits, Eq);

// What one column does with the operands that enter it.
typedef struct {
   Vector#(2, ButterflyMode) modes;
   FactorSource factor;
   Bool pairwise;
   Bool subtracts;  // a pairwise product is taken from c
} Setting deriving (Bits);

function Setting uniform(Shape shape, XSource x, FactorSource factor) =
   Setting {modes: replicate(butterflyMode(shape, x)), factor: factor, pairwise: False, subtracts: False};

function XSource xSourceOf(Work work) = work == Product ? ZeroX : GivenX;

function Setting layerSetting(Bool inverse) =
   inverse ? uniform(GentlemanSande, GivenX, InverseTwiddle) : uniform(CooleyTukey, GivenX, ForwardTwiddle);

// With a constant of 1, the operands pass unchanged.
Setting idleSetting = uniform(SideBySide, GivenX, Constant);

function Setting pointwiseSetting(Work work, Bool byConstant) =
   uniform(CooleyTukey, xSourceOf(work), byConstant ? Constant : Polynomial);

function Setting pairwiseSetting(Bool firstColumn, Work work) = Setting {
   modes: firstColumn ? firstColumnModes(xSourceOf(work)) : replicate(butterflyMode(CooleyTukey, LateX)),
   factor: firstColumn ? Polynomial : ForwardTwiddle,
   pairwise: True,
   subtracts: work == Difference
};

typedef struct {
   Coeff x;
   Coeff y;
   Coeff w;
} Operands deriving (Bits);

// A pairwise product's odd coefficient is butterfly 2's bottom result. Butterfly 3 multiplies by the gamma of the
// node's first pair, and the second pair's is its negative: the even coefficient is its top or its bottom result.
interface Square;
   // Names the node of the operands that come in the next step.
   method Action prepare(Modulus modulus, Bool inverse, Node node);
   method Action step(ActiveModulus modulus, Setting first, Setting second, Bool chained,
                      Vector#(4, Operands) operands, Coeff constant);
   method Coeff result(Integer butterfly, Bool isBottom);
endinterface

module mkSquare#(Twiddles twiddles, Vector#(4, Butterfly) butterflies)(Square);
   Karatsuba karatsuba <- mkKaratsuba(butterflies[0], butterflies[1]);
   // The second column's factors.
   DelayLine#(Coeff) middle <- mkDelayLine(butterflyLatency);
   DelayLine#(Coeff) late <- mkDelayLine(butterflyLatency);

   function Coeff resultOf(Integer butterfly, Bool isBottom) =
      isBottom ? butterflies[butterfly].bottom : butterflies[butterfly].top;

   method prepare = twiddles.request;

   method Action step(ActiveModulus modulus, Setting first, Setting second, Bool chained,
                      Vector#(4, Operands) operands, Coeff constant);
      function Coeff factor(Setting setting, Coeff forward, Coeff inverse, Integer butterfly) =
         case (setting.factor)
            ForwardTwiddle: forward;
            InverseTwiddle: inverse;
            Polynomial: operands[butterfly].w;
            Constant: constant;
         endcase;

      for (Integer i = 0; i < 2; i = i + 1) begin
         let w = factor(first, twiddles.early, i == 0 ? twiddles.early : twiddles.middle, i);
         butterflies[i].step(modulus, first.modes[i], operands[i].x, operands[i].y, w, 0);
      end

      karatsuba.step(modulus.fixed, vec(operands[0].y, operands[1].y), first.subtracts, second.subtracts);
      let sumOfB = sumOfPair(first.subtracts, vec(operands[0].w, operands[1].w));
      middle.shift(first.pairwise ? withLowBits(twiddles.middle, sumOfB) : twiddles.middle);
      late.shift(twiddles.late);

      for (Integer i = 2; i < 4; i = i + 1) begin
         let x = chained ? resultOf(0, i == 3) : operands[i].x;
         let y = i == 2 && second.pairwise ? extend(karatsuba.sumOfA) : chained ? resultOf(1, i == 3) : operands[i].y;
         let w = factor(second, i == 2 ? middle.out : late.out, late.out, i);
         butterflies[i].step(modulus, second.modes[i - 2], x, y, w, i == 2 ? karatsuba.oddLateX : karatsuba.evenLateX);
      end
   endmethod

   method result = resultOf;
endmodule

endpackage
