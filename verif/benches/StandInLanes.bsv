// Lanes with the real ones' timing and a function that is easy to predict: each result is the field, XOR the operands
// that the instruction reads. It is too large if it equals the instruction's constant.
package StandInLanes;

export mkStandInParts;

import ConfigReg :: *;
import Vector :: *;

import CoefficientPipeline :: *;
import Isa :: *;
import Lanes :: *;
import LaneSetup :: *;
import Moduli :: *;
import Packer :: *;
import Unpacker :: *;

module mkStandInLanes(Lanes#(4));
   Reg#(LaneJob) job <- mkConfigRegU;
   Reg#(Vector#(4, Field)) operands <- mkConfigRegU;
   Vector#(3, Reg#(Maybe#(Vector#(4, Field)))) stages <- replicateM(mkConfigReg(tagged Invalid));
   RWire#(Vector#(4, Field)) entering <- mkRWire;
   let combine = job.instruction.combine;
   let results = validValue(stages[2]);

   rule advance;
      writeVReg(stages, shiftInAt0(readVReg(stages), entering.wget));
   endrule

   function Field combined(Coeff a, Coeff b) = {1'b0, pack(combine == None ? 0 : combine == Single ? a : a ^ b)[22:0]};
   function Coeff coefficientOf(Field field) = unpack(extend(field[22:0]));

   method configure = job._write;
   method Action putOperands(Vector#(4, Coeff) a, Vector#(4, Coeff) b) = operands._write(zipWith(combined, a, b));
   method Action putFields(Vector#(4, Field) row) = entering.wset(zipWith(\^ , row, operands));
   method Bool hasRow = isValid(stages[2]);
   method coefficients = map(coefficientOf, results);
   method fields = results;
   method Bool tooLarge = elem(extend(pack(job.constant)), results);
   method Action wipe = noAction;
endmodule

// With the real unpacker and packer.
module mkStandInParts(PipelineParts#(4, 1));
   let unpacker <- mkUnpacker;
   let lanes <- mkStandInLanes;
   let packer <- mkPacker;
   return PipelineParts {unpacker: unpacker, lanes: lanes, packer: packer};
endmodule

endpackage
