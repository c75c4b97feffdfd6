// What a Coefficient instruction uses: which slots, how much of them, and whether its constant is a bound.
package CoefficientUse;

export readsTwo, coefficientFootprint, halvingsOf, takesBound;

import BuildVector :: *;

import Footprint :: *;
import Isa :: *;
import Maybes :: *;

function Bool readsTwo(CoefficientInstruction instruction) =
   instruction.combine == Sum || instruction.combine == Difference;

function Footprint coefficientFootprint(CoefficientInstruction instruction);
   return Footprint {
      reads: vec(validIf(instruction.combine != None, instruction.a),
                 validIf(readsTwo(instruction), instruction.b), tagged Invalid),
      writes: validIf(instruction.store, instruction.d),
      twiddles: usesTable(instruction.op == Twiddles, truncate(instruction.d))
   };
endfunction

// Its polynomials have 256 >> halvings coefficients.
function UInt#(2) halvingsOf(CoefficientInstruction instruction) =
   !hasRings ? 0 : (instruction.ring == Quarter ? 2 : (instruction.ring == Half ? 1 : 0));

function Bool takesBound(CoefficientOp op) =
   op != Round && op != SampleBall && !(hasRings && (op == Fill || op == ShiftSigned));

endpackage
