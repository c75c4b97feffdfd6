// Fetches instructions in order, runs the Control and Scalar ones itself, and queues the others for their engines.
//
// Every fault that a program can cause is found here, before its instruction starts, so the address is exact.
//
// Scheduling: all methods are always ready, and their values hold for one cycle. All state is zero while not `running`.
package Sequencer;

export Sequencer(..), SequencerPorts(..), Position, Verdict(..), mkSequencer;

import Vector :: *;

import Bounds :: *;
import ClearedReg :: *;
import Isa :: *;
import Prefixes :: *;
import ProgramMemory :: *;
import ProgramRing :: *;
import RegisterMap :: *;
import ScalarUnit :: *;
import Scalars :: *;
import Scoreboard :: *;
import SpongeUse :: *;
import StreamEngine :: *;
import StreamOperands :: *;

typedef struct {
   Bool pass;
   UInt#(8) reason;
} Verdict deriving (Bits);

// One bit wider than an address, to notice a program that runs off the end.
typedef UInt#(TAdd#(TLog#(ProgramLength), 1)) Position;

interface Sequencer;
   // Of the instruction that is being dispatched, or else fetched.
   method Position position;
   method Bool hasInstruction;
   method Vector#(ScalarCount, ScalarValue) scalars;
   method ProgramRing ring;
   method FaultCode fault;
   // The program has ended, and both engines are idle.
   method Maybe#(Verdict) ending;
   method Bool attempts;
endinterface

typedef struct {
   ProgramReader instructions;
   Scoreboard queues;
   StreamEngine stream;
} SequencerPorts;

module mkSequencer#(SequencerPorts ports, Bool running, ProgramAddress entry)(Sequencer);
   let queues = ports.queues;

   Reg#(Bool) begun <- mkClearedReg(!running);
   Reg#(ProgramAddress) fetchAddress <- mkClearedReg(!running);
   Reg#(Bool) fetched <- mkClearedReg(!running);
   Reg#(Bool) valid <- mkClearedReg(!running);
   Reg#(InstructionWord) word <- mkClearedReg(!running);
   Reg#(Position) current <- mkClearedReg(!running);

   Vector#(CallDepth, Reg#(Position)) returns <- replicateM(mkClearedReg(!running));
   Reg#(UInt#(TLog#(TAdd#(CallDepth, 1)))) depth <- mkClearedReg(!running);
   Reg#(SpongeState) sponge <- mkClearedReg(!running);

   Scalars registers <- mkScalars(word, ports.stream.loaded, !running);
   Bool present = valid && !registers.awaitsLoad;
   ScalarUnit unit <- hasIndexing ? mkScalarUnit(word, present, registers, !running) : mkNoScalarUnit;

   Format format = formatOf(word);
   ControlInstruction control = asControl(word);
   function Bool is(ControlOp op) = format == Control && control.op == op;
   function Bool isScalar(ScalarOp op) = hasIndexing && format == Scalar && asScalar(word).op == op;
   Bool isLocal = format == Control || (hasIndexing && format == Scalar);
   Bool streams = !isLocal && format != Arithmetic;

   Bool flagIsSet = ports.stream.flags[control.flag];
   Bool ends = is(Halt) || (is(Refuse) && flagIsSet);
   Bool awaitsBoth = ends || isScalar(Ring);
   Bool usesFlag = is(Refuse) || is(BranchSet) || is(BranchClear) || is(Clear) || isScalar(Raise);
   Bool enginesAllow =
      isLocal ? (!(awaitsBoth || usesFlag) || queues.stream.drained) && (!awaitsBoth || queues.arithmetic.drained)
      : streams ? queues.stream.hasRoom : queues.arithmetic.hasRoom;
   Bool ready = enginesAllow && !registers.awaitsLoad && unit.ready;
   Bool retires = running && valid && ready;

   Bool branches = is(Jump) || is(Call) || (is(Loop) && !registers.endsLoop)
      || (is(BranchSet) && flagIsSet) || (is(BranchClear) && !flagIsSet) || unit.branches;
   // A Scalar instruction has `value` and `flag` where a Control one does.
   UInt#(16) branchTarget = extend(current) + control.value;

   Extents extents = extentsOf(word, unit.itemBytes);
   Bool needsRing = (format == Coefficient && asCoefficient(word).ring != Fixed)
      || (format == Arithmetic && asArithmetic(word).ring != Fixed);
   Maybe#(SpongeState) nextSponge =
      case (format)
         Bytes: afterBytes(sponge, asBytes(word));
         Coefficient: afterCoefficient(sponge, asCoefficient(word));
         Items: (hasItems ? afterItems(sponge, asItems(word).op) : tagged Valid sponge);
         default: tagged Valid sponge;
      endcase;

   (* fire_when_enabled, no_implicit_conditions *)
   rule fetch (running);
      begun <= True;
      if (!begun || (retires && (branches || is(Return)))) begin
         Position target = !begun ? extend(entry) : (is(Return) ? returns[0] : truncate(branchTarget));
         fetchAddress <= truncate(target);
         current <= target;
         fetched <= False;
         valid <= False;
      end
      else if (!valid || ready) begin
         fetchAddress <= fetchAddress + 1;
         if (valid) current <= current + 1;
         fetched <= True;
         valid <= fetched;
      end
      // What a taken branch fetches here is not marked valid. Leaving it out keeps the branch off the RAM's enable.
      if (!valid || ready) begin
         ports.instructions.request(fetchAddress);
         word <= ports.instructions.response;
      end
   endrule

   (* fire_when_enabled *)
   rule dispatch (retires && !isLocal);
      sponge <= validValue(nextSponge);
      if (format == Arithmetic) queues.arithmetic.put(withFactor(asArithmetic(word), unit.prefixes));
      else begin
         StreamOperands operands = hasIndexing ? streamOperands(word, extents.addresses, registers.sum, unit.prefixes)
                                               : ownOperands(Bytes, word, registers.sum);
         queues.stream.put(StreamJob {word: word, operands: operands});
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule retire (retires);
      registers.retire(unit.result);
      unit.retire;
      if (is(Clear) || (isScalar(Raise) && registers.left != 0)) ports.stream.assignFlag(control.flag, isScalar(Raise));
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule followCalls (retires && format == Control);
      case (control.op)
         Call: begin
            writeVReg(returns, shiftInAt0(readVReg(returns), current + 1));
            depth <= depth + 1;
         end
         Return: begin
            writeVReg(returns, shiftInAtN(readVReg(returns), 0));
            depth <= depth - 1;
         end
      endcase
   endrule

   method Position position = current;
   method Bool hasInstruction = present;
   method scalars = registers.values;
   method ring = unit.ring;

   method FaultCode fault;
      if (!running || !present) return NoFault;
      else if (msb(current) == 1) return OutOfRange;
      else if (!isLegal(word)) return IllegalInstruction;
      else if (unit.overreaches || splitsWord(format, unit.prefixes)) return OutOfRange;
      else if (needsRing && !unit.hasRing) return IllegalInstruction;
      else if (!unit.ready) return NoFault;
      else if (streams && !inBounds(extents, unit.prefixes)) return OutOfRange;
      else if (ready && branches && branchTarget >= fromInteger(valueOf(ProgramLength))) return OutOfRange;
      else if (is(Call) && depth == fromInteger(valueOf(CallDepth))) return CallOverflow;
      else if (is(Return) && depth == 0) return CallUnderflow;
      else if (!isValid(nextSponge)) return SpongeOrder;
      else return NoFault;
   endmethod

   method Maybe#(Verdict) ending =
      retires && ends ? tagged Valid Verdict {pass: is(Halt), reason: truncate(control.value)} : tagged Invalid;

   method Bool attempts = retires && is(Attempt);
endmodule

endpackage
