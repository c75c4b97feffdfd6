// Turns the accumulator into a polynomial, a row a cycle.
//
// A row's product has seven coefficients, and the upper three belong to the next row. Those of the last row wrap to the
// first, negated, so the last row is also read before all others.
//
// Scheduling: all methods are always ready, and values come from registers.
package Interpolation;

export Interpolation(..), mkInterpolation;

import Vector :: *;

import ClearedReg :: *;
import Isa :: *;
import PointProducts :: *;
import Ram :: *;
import Saber :: *;
import SlotMemory :: *;
import Splittings :: *;

interface Interpolation;
   method Action start;
   method Bool busy;
endinterface

module mkInterpolation#(Splitting#(points, bits) splitting, Ram#(Row, Values#(points, bits)) accumulator,
                        SlotWriter result, Slot slot, Bool wiping)(Interpolation);
   PulseWire starting <- mkPulseWire;

   // The row to read. It runs from -1 to 63.
   Reg#(Int#(7)) row <- mkClearedReg(wiping);
   Reg#(Bool) reading <- mkClearedReg(wiping);
   Reg#(Bool) arrives <- mkClearedReg(wiping);
   Reg#(Vector#(3, Residue)) carried <- mkClearedReg(wiping);

   (* fire_when_enabled, no_implicit_conditions *)
   rule read;
      if (reading) accumulator.request(unpack(truncate(pack(row))));
      if (starting || reading) row <= starting ? -1 : row + 1;
      reading <= starting || (reading && row != maxBound);
      arrives <= reading;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule write (arrives);
      RowProduct product = splitting.interpolated(accumulator.response);
      Bool wraps = row == 0;
      carried <= wraps ? map(negate, takeTail(product)) : takeTail(product);
      ResidueRow sum = zipWith(\+ , take(product), append(carried, replicate(0)));
      if (!wraps) result.write(slot, unpack(truncate(pack(row - 1))), '1, sum);
   endrule

   method Action start = starting.send;
   method Bool busy = reading || arrives;
endmodule

endpackage
