// Each splitting: the products at its points interpolate to the schoolbook product, for every narrow row.
package SplittingsBench;

import Vector :: *;

import PointProducts :: *;
import Saber :: *;
import SlotMemory :: *;
import Splittings :: *;
import Testing :: *;

function RowProduct byPoints(Splitting#(points, bits) splitting, ResidueRow a, NarrowRow s, Bool negated)
   provisos (Add#(13, spare, bits));
   function Bit#(bits) at(Weights wide, Weights narrow) =
      plusProduct(0, negated, evaluated(map(extend, a), wide), evaluated(map(signExtend, s), narrow),
                  narrowBitsAt(narrow));
   return splitting.interpolated(zipWith(at, splitting.wide, splitting.narrow));
endfunction

(* synthesize *)
module mkSplittingsBench(Empty);
   Reg#(Bit#(18)) n <- mkReg(0);
   Reg#(Bit#(64)) noise <- mkReg(1);

   rule check (msb(n) == 0);
      ResidueRow a = unpack(truncateLSB(noise));
      NarrowRow s = unpack(truncate(n));
      Bool negated = n[16] == 1;
      RowProduct expected = replicate(0);
      for (Integer i = 0; i < 4; i = i + 1)
         for (Integer j = 0; j < 4; j = j + 1) expected[i + j] = expected[i + j] + a[i] * signExtend(s[j]);
      if (negated) expected = map(negate, expected);
      expectEqual("Toom-Cook", byPoints(toomCook, a, s, negated), expected);
      expectEqual("Karatsuba", byPoints(karatsuba, a, s, negated), expected);
      expectEqual("schoolbook", byPoints(schoolbook, a, s, negated), expected);
      noise <= noise * 6364136223846793005 + 1;
      n <= n + 1;
   endrule

   rule finish (msb(n) == 1);
      pass;
   endrule
endmodule

endpackage
