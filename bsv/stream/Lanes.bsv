// The pipeline of LaneFunction, for a row of coefficients a cycle. It never stalls.
//
// Scheduling: all methods are always ready, and values come from registers.
package Lanes;

export Lanes(..), mkLanes;

import Vector :: *;

import Assertion :: *;
import ClearedReg :: *;
import LaneFunction :: *;
import LaneSetup :: *;
import Moduli :: *;
import Unpacker :: *;

interface Lanes#(numeric type lanes);
   method Action configure(LaneJob job);
   // A row's operands come one cycle ahead of its fields.
   method Action putOperands(Vector#(lanes, Coeff) a, Vector#(lanes, Coeff) b);
   method Action putFields(Vector#(lanes, Field) fields);
   // A row's results are offered for one cycle, the third after its fields.
   method Bool hasRow;
   method Vector#(lanes, Coeff) coefficients;
   method Vector#(lanes, Field) fields;
   method Bool tooLarge;
   // From the next cycle, the results are zero.
   method Action wipe;
endinterface

module mkLanes(Lanes#(lanes));
   PulseWire wiping <- mkPulseWire;
   RWire#(LaneJob) configuring <- mkRWire;
   Vector#(lanes, RWire#(Tuple2#(Coeff, Coeff))) operands <- replicateM(mkRWire);
   Vector#(lanes, RWire#(Field)) inputFields <- replicateM(mkRWire);

   Reg#(Setup) setup <- mkClearedReg(wiping);
   Vector#(3, Reg#(Bool)) valid <- replicateM(mkClearedReg(wiping));
   Vector#(lanes, Reg#(Coeff)) xs <- replicateM(mkClearedReg(wiping));
   Vector#(lanes, Reg#(Prepared)) prepared <- replicateM(mkClearedReg(wiping));
   Vector#(lanes, Reg#(Signed)) subtracted <- replicateM(mkClearedReg(wiping));
   Vector#(lanes, Reg#(Result)) results <- replicateM(mkClearedReg(wiping));

   mkAssertion("the lanes are configured only while no row is in them", isValid(configuring.wget) && !wiping,
      !isValid(operands[0].wget) && !isValid(inputFields[0].wget) && !valid[0] && !valid[1]);

   (* fire_when_enabled, no_implicit_conditions *)
   rule takeSetup (configuring.wget matches tagged Valid .job);
      setup <= setupFor(job);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule followRows;
      writeVReg(valid, shiftInAt0(readVReg(valid), isValid(inputFields[0].wget)));
   endrule

   for (Integer i = 0; i < valueOf(lanes); i = i + 1) begin
      (* fire_when_enabled, no_implicit_conditions *)
      rule combineStep (operands[i].wget matches tagged Valid {.a, .b});
         xs[i] <= combined(setup, a, b);
      endrule

      (* fire_when_enabled, no_implicit_conditions *)
      rule prepareStep (inputFields[i].wget matches tagged Valid .field);
         prepared[i] <= prepare(setup, xs[i], field);
      endrule

      (* fire_when_enabled, no_implicit_conditions *)
      rule subtractStep (valid[0]);
         subtracted[i] <= subtract(setup, prepared[i]);
      endrule

      (* fire_when_enabled, no_implicit_conditions *)
      rule concludeStep (valid[1]);
         results[i] <= conclude(setup, subtracted[i]);
      endrule
   end

   function Action drive(RWire#(t) w, t value) = w.wset(value);
   function Coeff coefficientOf(Reg#(Result) result) = result.coefficient;
   function Field fieldOf(Reg#(Result) result) = result.field;
   function Bool isTooLarge(Reg#(Result) result) = result.tooLarge;

   method Action configure(LaneJob job) = configuring.wset(job);
   method Action putOperands(Vector#(lanes, Coeff) a, Vector#(lanes, Coeff) b) =
      joinActions(zipWith(drive, operands, zip(a, b)));
   method Action putFields(Vector#(lanes, Field) row) = joinActions(zipWith(drive, inputFields, row));
   method Bool hasRow = valid[2];
   method Vector#(lanes, Coeff) coefficients = map(coefficientOf, results);
   method Vector#(lanes, Field) fields = map(fieldOf, results);
   method Bool tooLarge = any(isTooLarge, results);
   method Action wipe = wiping.send;
endmodule

endpackage
