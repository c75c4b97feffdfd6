// The butterfly in every mode, the multiplier's reduction and the functions of Zq, against wide plain arithmetic.
package ButterflyBench;

import BuildVector :: *;
import Vector :: *;

import Butterfly :: *;
import DelayLine :: *;
import Multiplier :: *;
import Testing :: *;
import Zq :: *;

// Values at which a carry, a Booth digit or a correction changes.
Vector#(16, Coeff) edges = map(fromInteger, vec(
   0, 1, 2, 31, 32, 63, 2 ** 13 - 1, 2 ** 13, 2 ** 22 - 1, 2 ** 22,
   div(q - 1, 2), div(q + 1, 2), q - 2 ** 13, q - 33, q - 2, q - 1));

Integer edgeCases = 4 * 16 ** 3;
Integer allCases = 200_000;

UInt#(64) wideQ = fromInteger(q);

function UInt#(64) wide(Coeff x) = extend(x);
function Coeff reduce(UInt#(64) x) = truncate(x % wideQ);
function Coeff half(Coeff x) = reduce(wide(x) * fromInteger(div(q + 1, 2)));

typedef struct {
   ButterflyMode mode;
   Coeff x;
   Coeff y;
   Coeff w;
} Operands deriving (Bits, FShow);

function Action checkButterfly(Operands o, Coeff top, Coeff bottom) = action
   let product = wide(reduce(wide(o.w) * wide(o.y)));
   match {.expectedTop, .expectedBottom} = case (o.mode)
      MultiplyOnly: tuple2(reduce(wideQ - product), reduce(product));
      CooleyTukey: tuple2(reduce(wide(o.x) + wideQ - product), reduce(wide(o.x) + product));
      GentlemanSande:
         tuple2(half(reduce(wide(o.x) + wide(o.y))), reduce(wide(o.w) * (wide(o.y) + wideQ - wide(o.x))));
   endcase;
   if (top != expectedTop || bottom != expectedBottom)
      fail(fshow(o) + $format(" gave %0d and %0d, expected %0d and %0d", top, bottom, expectedTop, expectedBottom));
endaction;

function Action checkZq(Coeff x, Coeff y) = action
   expectEqual("addMod", addMod(x, y), reduce(wide(x) + wide(y)));
   expectEqual("subMod", subMod(x, y), reduce(wide(x) + wideQ - wide(y)));
   expectEqual("negateMod", negateMod(x), reduce(wideQ - wide(x)));
   expectEqual("halveMod", halveMod(x), half(x));
endaction;

// The estimate is most at risk next to a multiple of q, with `near` as far from the product as it may be.
function Action checkReduction(Coeff multiple, Bool justBelow, Bool nearIsAbove) = action
   UInt#(64) p = wide(multiple) * wideQ + (justBelow ? wideQ - 1 : 0);
   UInt#(64) near = nearIsAbove ? p + (1 << 28) : p - min(p, 1 << 28);
   if (p <= (wideQ - 1) * (wideQ - 1)) begin
      let quotient = quotientEstimate(truncate(pack(p)), truncate(pack(near)));
      expectEqual("remainder", remainder(truncate(pack(p)), quotient), reduce(p));
   end
endaction;

(* synthesize *)
module mkButterflyBench(Empty);
   Butterfly butterfly <- mkButterfly;
   DelayLine#(Operands) inFlight <- mkDelayLine(butterflyLatency);
   Reg#(UInt#(32)) count <- mkReg(0);
   Vector#(3, Reg#(UInt#(64))) generators <- mapM(mkReg, vec(1, 2, 3));

   rule check (count < fromInteger(allCases));
      Vector#(3, Coeff) values = newVector;
      for (Integer i = 0; i < 3; i = i + 1) begin
         generators[i] <= generators[i] * 6364136223846793005 + 1442695040888963407;
         values[i] = count < fromInteger(edgeCases) ? edges[(count >> (2 + 4 * i)) % 16] : reduce(generators[i] >> 24);
      end
      let mode = case (count % 4)
         0: MultiplyOnly;
         1: GentlemanSande;
         default: CooleyTukey;
      endcase;
      butterfly.step(mode, values[0], values[1], values[2]);
      inFlight.shift(Operands {mode: mode, x: values[0], y: values[1], w: values[2]});
      count <= count + 1;

      if (count >= fromInteger(butterflyLatency)) checkButterfly(inFlight.out, butterfly.top, butterfly.bottom);
      checkZq(values[0], values[1]);
      checkReduction(values[2], pack(count)[0] == 1, pack(count)[1] == 1);
   endrule

   rule finish (count == fromInteger(allCases));
      pass;
   endrule
endmodule

endpackage
