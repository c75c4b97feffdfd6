// Fetches instructions in order, runs the Control ones itself, and queues the others for their engines.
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
import ProgramMemory :: *;
import RegisterMap :: *;
import Scoreboard :: *;
import SpongeUse :: *;
import StreamEngine :: *;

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
   method Vector#(ScalarCount, UInt#(16)) scalars;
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

   Vector#(TSub#(ScalarCount, 1), Reg#(UInt#(16))) registers <- replicateM(mkClearedReg(!running));
   Vector#(CallDepth, Reg#(Position)) returns <- replicateM(mkClearedReg(!running));
   Reg#(UInt#(TLog#(TAdd#(CallDepth, 1)))) depth <- mkClearedReg(!running);
   Reg#(SpongeState) sponge <- mkClearedReg(!running);

   Format format = formatOf(word);
   ControlInstruction control = asControl(word);
   BytesInstruction bytes = asBytes(word);
   function Bool is(ControlOp op) = format == Control && control.op == op;

   // One adder serves `set`, `loop` and the values of Bytes instructions.
   Scalar base = format == Bytes ? bytes.scalar : (control.op == Loop ? control.scalar : control.base);
   Vector#(ScalarCount, UInt#(16)) scalarValues = cons(0, readVReg(registers));
   UInt#(16) baseValue = scalarValues[base];
   UInt#(16) sum = baseValue + (format == Bytes ? bytes.value : (control.op == Loop ? maxBound : control.value));

   Bool flagIsSet = ports.stream.flags[control.flag];
   Bool ends = is(Halt) || (is(Refuse) && flagIsSet);
   Bool usesFlag = is(Refuse) || is(BranchSet) || is(BranchClear) || is(Clear);
   Bool ready =
      case (format)
         Control: ((!(ends || usesFlag) || queues.stream.drained) && (!ends || queues.arithmetic.drained));
         Arithmetic: queues.arithmetic.hasRoom;
         default: queues.stream.hasRoom;
      endcase;
   Bool retires = running && valid && ready;

   Bool branches = is(Jump) || is(Call) || (is(Loop) && baseValue != 1)
      || (is(BranchSet) && flagIsSet) || (is(BranchClear) && !flagIsSet);
   UInt#(16) branchTarget = extend(current) + control.value;

   Maybe#(SpongeState) nextSponge =
      case (format)
         Bytes: afterBytes(sponge, bytes);
         Coefficient: afterCoefficient(sponge, asCoefficient(word));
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
   rule dispatch (retires && format != Control);
      sponge <= validValue(nextSponge);
      if (format == Arithmetic) queues.arithmetic.put(asArithmetic(word));
      else queues.stream.put(StreamJob {word: word, value: sum});
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule execute (retires && format == Control);
      case (control.op)
         Call: begin
            writeVReg(returns, shiftInAt0(readVReg(returns), current + 1));
            depth <= depth + 1;
         end
         Return: begin
            writeVReg(returns, shiftInAtN(readVReg(returns), 0));
            depth <= depth - 1;
         end
         Set, Loop:
            for (Integer i = 1; i < valueOf(ScalarCount); i = i + 1)
               if (control.scalar == fromInteger(i)) registers[i - 1] <= sum;
         Clear: ports.stream.clearFlag(control.flag);
      endcase
   endrule

   method Position position = current;
   method Bool hasInstruction = valid;
   method Vector#(ScalarCount, UInt#(16)) scalars = scalarValues;

   method FaultCode fault;
      if (!running || !valid) return NoFault;
      else if (msb(current) == 1) return OutOfRange;
      else if (!isLegal(word)) return IllegalInstruction;
      else if (!inBounds(word) || (ready && branches && branchTarget >= fromInteger(valueOf(ProgramLength))))
         return OutOfRange;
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
