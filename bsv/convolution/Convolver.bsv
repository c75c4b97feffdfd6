// The arithmetic engine of a build with the feature `convolution`. It runs one instruction at a time.
//
// Products add up in the accumulator as values at a splitting's points, so a sum of them is interpolated only once.
//
// Scheduling: all methods are always ready, and values come from registers.
package Convolver;

export Convolver(..), mkConvolver;

import Vector :: *;

import ArithmeticEngine :: *;
import Assertion :: *;
import ClearedReg :: *;
import Convolution :: *;
import Footprint :: *;
import Interpolation :: *;
import Isa :: *;
import PointProducts :: *;
import Ram :: *;
import SlotMemory :: *;
import Splittings :: *;
import Wipe :: *;

// The engine on its memories, with the ports that are left for the stream engine.
interface Convolver;
   interface ArithmeticEngine engine;
   interface SerialPorts streamPorts;
   method Action wipeMemory(WipeStep step);
endinterface

// For users that take turns. A wipe overrides them.
module mkAccumulator#(Maybe#(WipeStep) wipeStep)(Vector#(2, Ram#(Row, t))) provisos (Bits#(t, size));
   Ram#(Row, t) rows <- mkRam;
   Vector#(2, RWire#(Row)) reads <- replicateM(mkRWire);
   RWire#(Tuple2#(Row, t)) writing <- mkRWire;

   (* fire_when_enabled, no_implicit_conditions *)
   rule access;
      if (wipeStep matches tagged Valid .step) begin
         if (readsBack(step)) rows.request(sweptBy(step));
         else rows.write(sweptBy(step), unpack(0));
      end
      else if (writing.wget matches tagged Valid {.row, .data}) rows.write(row, data);
      else if (isValid(reads[0].wget) || isValid(reads[1].wget))
         rows.request(fromMaybe(validValue(reads[1].wget), reads[0].wget));
   endrule

   function Ram#(Row, t) port(RWire#(Row) read) =
      interface Ram;
         method request = read.wset;
         method response = rows.response;
         method Action write(Row row, t data) = writing.wset(tuple2(row, data));
      endinterface;

   return map(port, reads);
endmodule

module mkConvolver#(Splitting#(points, bits) splitting, SlotMemory slots)(Convolver) provisos (Add#(13, spare, bits));
   RWire#(WipeStep) wipeStep <- mkRWire;
   RWire#(ArithmeticInstruction) starting <- mkRWire;
   Bool wiping = isValid(wipeStep.wget);

   Reg#(ArithmeticInstruction) job <- mkClearedReg(wiping);
   Vector#(2, Ram#(Row, Values#(points, bits))) accumulator <- mkAccumulator(wipeStep.wget);
   PointProducts#(points, bits) multipliers <- mkPointProducts(splitting);
   Convolution convolution <- mkConvolution(
      ConvolutionPorts {a: slots.a, b: slots.b, accumulator: accumulator[0], multipliers: multipliers}, job, wiping);
   Interpolation interpolation <- mkInterpolation(splitting, accumulator[1], slots.d[0], job.d, wiping);
   Bool working = convolution.busy || interpolation.busy;

   mkAssertion("the convolver starts only when it is idle", isValid(starting.wget) && !wiping, !working);

   (* fire_when_enabled, no_implicit_conditions *)
   rule accept (starting.wget matches tagged Valid .instruction);
      job <= instruction;
      if (instruction.op == Interpolate) interpolation.start;
      else convolution.start;
   endrule

   interface ArithmeticEngine engine;
      method Action configure(ring) = noAction;
      method Bool canStart(ArithmeticInstruction i) = !working;
      method start = starting.wset;
      method Footprint issuing = convolution.busy ? arithmeticFootprint(job) : noFootprint;
      method Footprint draining = interpolation.busy ? arithmeticFootprint(job) : noFootprint;
      method busy = working;
      method Action wipe = noAction;
   endinterface

   interface SerialPorts streamPorts;
      interface x = slots.x;
      interface d = slots.d[1];
      method Bool mayWriteNext = !interpolation.busy;
   endinterface

   method Action wipeMemory(WipeStep step);
      wipeStep.wset(step);
      slots.wipe(step);
   endmethod
endmodule

endpackage
