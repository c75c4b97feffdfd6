// An arithmetic engine with its memory, behind an interface that is the same for every width.
//
// It checks in every cycle that the engine touches only what its footprints declare.
package ArithmeticRig;

export Rig(..), mkRig, mkFourLaneRig;

import ConfigReg :: *;
import Vector :: *;

import ArithmeticEngine :: *;
import Butterfly :: *;
import ButterflyArray :: *;
import Footprint :: *;
import Isa :: *;
import Moduli :: *;
import PolyLayout :: *;
import PolyMemory :: *;
import ProgramRing :: *;
import Testing :: *;
import TwiddleMemory :: *;
import Twiddles :: *;
import Wipe :: *;

interface Rig;
   // A row's coefficients, or factors, are set in order.
   method Action set(Slot slot, UInt#(8) index, Coeff value);
   method Action setTwiddle(TwiddleTable number, UInt#(8) index, Coeff value);
   method Action setRing(ProgramRing ring);
   method Action request(Slot slot, UInt#(8) index);
   // Valid two cycles after the request.
   method Coeff response(UInt#(8) index);

   // Starts an instruction in the first cycle that the engine allows. It must then hold the engine for `cycles`,
   // unless that is 0: until the next one starts, or else until its last result is written.
   method Action submit(ArithmeticInstruction i, UInt#(16) cycles);
   method Bool idle;
   method Action wipe(WipeStep step);
endinterface

// Compiled apart, which saves elaborating them many times.
(* synthesize *)
module mkRigButterfly(Butterfly);
   let _butterfly <- mkButterfly;
   return _butterfly;
endmodule

(* synthesize *)
module mkRigTwiddles(Twiddles);
   let _twiddles <- mkTwiddles;
   return _twiddles;
endmodule

module mkRig#(PolyMemory#(lanes) memory)(Rig);
   Wire#(Vector#(3, Maybe#(Slot))) slotsRead <- mkDWire(noFootprint.reads);
   RWire#(Slot) slotWritten <- mkRWire;
   Wire#(TableUse) tableRead <- mkDWire(noFootprint.twiddles);
   function TwiddlePort watched(TwiddlePort port) =
      interface TwiddlePort;
         method Action request(TwiddleTable number, UInt#(7) node);
            tableRead <= usesTable(True, number);
            port.request(number, node);
         endmethod

         method response = port.response;
      endinterface;
   Twiddles twiddles <- mkRigTwiddles;
   Vector#(lanes, Butterfly) butterflies <- replicateM(mkRigButterfly);
   ArithmeticEngine engine <- mkArithmeticEngine(
      ArithmeticParts {twiddles: twiddles, butterflies: butterflies},
      interface ArithmeticPorts;
         method Action request(Vector#(3, Maybe#(Slot)) slots, Rows#(lanes) rows);
            slotsRead <= slots;
            memory.arithmetic.request(slots, rows);
         endmethod

         method responses = memory.arithmetic.responses;

         method Action write(Slot slot, Rows#(lanes) rows, Vector#(lanes, Maybe#(Coeff)) data);
            slotWritten.wset(slot);
            memory.arithmetic.write(slot, rows, data);
         endmethod

         interface twiddles = map(watched, memory.arithmetic.twiddles);
      endinterface);

   Reg#(Vector#(lanes, Coeff)) row <- mkRegU;
   Reg#(Maybe#(Tuple2#(ArithmeticInstruction, UInt#(16)))) waiting[2] <- mkCReg(2, tagged Invalid);
   Reg#(ProgramRing) ring <- mkConfigReg(unpack(0));
   Reg#(Footprint) declared <- mkReg(noFootprint);
   Reg#(UInt#(16)) allowed <- mkReg(0);
   Reg#(UInt#(16)) elapsed <- mkReg(0);
   Reg#(Bool) wasWriting <- mkReg(False);
   PulseWire wiping <- mkPulseWire;

   Integer laneCount = valueOf(lanes);
   function Row#(lanes) rowOf(UInt#(8) index) = unpack(pack(index)[7:log2(laneCount)]);
   function Lane#(lanes) columnOf(UInt#(8) index) = unpack(pack(index)[log2(laneCount) - 1:0]);

   (* fire_when_enabled, no_implicit_conditions *)
   rule dispatch;
      function Bool covers(Footprint f, Maybe#(Slot) slot) = !isValid(slot) || elem(slot, f.reads);
      expectTrue("reads are in the footprint", all(covers(engine.issuing), slotsRead));
      expectTrue("the footprint is the instruction's", all(covers(declared), engine.issuing.reads));
      expectEqual("the table read", tableRead, engine.issuing.twiddles);
      if (any(isValid, tableRead)) expectEqual("the table declared", tableRead, declared.twiddles);
      if (isValid(slotWritten.wget))
         expectTrue("writes are in a footprint",
                    slotWritten.wget == engine.issuing.writes || slotWritten.wget == engine.draining.writes);
      expectEqual("busy", engine.busy, isValid(engine.issuing.writes) || isValid(engine.draining.writes));
      wasWriting <= isValid(slotWritten.wget);

      if (waiting[1] matches tagged Valid {.i, .cycles} &&& engine.canStart(i)) begin
         if (allowed != 0) expectEqual("cycles to the next start", elapsed, allowed);
         engine.start(i);
         waiting[1] <= tagged Invalid;
         declared <= arithmeticFootprint(i);
         allowed <= cycles;
         elapsed <= 1;
      end
      else if (wiping) allowed <= 0;
      else if (engine.busy) elapsed <= elapsed + 1;
      else if (allowed != 0) begin
         expectEqual("cycles to the last write", elapsed - 1, allowed);
         expectTrue("busy ends with the last write", wasWriting);
         allowed <= 0;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule configure;
      engine.configure(ring);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule wipeEngine (wiping);
      engine.wipe;
   endrule

   method Action set(Slot slot, UInt#(8) index, Coeff value);
      let next = shiftInAtN(row, value);
      row <= next;
      if (columnOf(index) == maxBound) memory.stream.write.write(slot, rowOf(index), next);
   endmethod

   method Action setTwiddle(TwiddleTable number, UInt#(8) index, Coeff value);
      let next = shiftInAtN(row, value);
      row <= next;
      if (columnOf(index) == maxBound) memory.stream.writeTwiddles(number, rowOf(index), next);
   endmethod

   method setRing = ring._write;
   method Action request(Slot slot, UInt#(8) index) = memory.stream.read[0].request(slot, rowOf(index));
   method Coeff response(UInt#(8) index) = memory.stream.read[0].response[columnOf(index)];

   method Action submit(ArithmeticInstruction i, UInt#(16) cycles) if (!isValid(waiting[0]));
      waiting[0] <= tagged Valid tuple2(i, cycles);
   endmethod

   method Bool idle = !isValid(waiting[0]) && !engine.busy;

   method Action wipe(WipeStep step);
      wiping.send;
      memory.wipe(step);
   endmethod
endmodule

(* synthesize *)
module mkFourLaneRig(Rig);
   PolyMemory#(4) memory <- mkPolyMemory;
   Rig rig <- mkRig(memory);
   return rig;
endmodule

endpackage
