// The life of a run: starting it, ending it with a verdict or a fault, counting, and wiping.
//
// Scheduling: all methods are always ready, and values come from registers. Call `command` only if `takes` it, and
// use `writeProgram` and `bytes` only when it is neither running nor wiping.
package Controller;

export Controller(..), Settings(..), mkController;

import ConfigReg :: *;

import ArithmeticEngine :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import Counters :: *;
import Engines :: *;
import MessageQueue :: *;
import ProgramMemory :: *;
import RegisterMap :: *;
import Scoreboard :: *;
import Sequencer :: *;
import StreamEngine :: *;

// These do not change during a run or a wipe.
typedef struct {
   Bool dualIssue;
   ProgramAddress entry;
   UInt#(32) cycleLimit;
   UInt#(12) keptWords;
} Settings deriving (Bits);

interface Controller;
   (* always_enabled *)
   method Action configure(Settings settings);
   method Bool takes(Command command);
   method Action command(Command command);
   // MISUSE and WAS_RESET are the bus's to fill in.
   method StatusRegister status;
   method FaultRegister fault;
   method Totals totals;

   method Action writeProgram(ProgramAddress address, UInt#(2) part, Bit#(32) data);
   interface BytePort bytes;
   // A `put` that finds no room is a fault: a signature over part of a message must never pass for one over all of it.
   interface MessageWriter message;
endinterface

module mkController#(Engines engines)(Controller);
   Wire#(Settings) settings <- mkBypassWire;
   RWire#(Command) commanded <- mkRWire;
   PulseWire overflows <- mkPulseWire;
   function Bool told(Command command) = commanded.wget == tagged Valid command;

   Reg#(Bool) running <- mkConfigReg(False);
   Reg#(Bool) wiping <- mkConfigReg(True);
   Reg#(Bool) wipingAll <- mkConfigReg(True);
   Reg#(WipeStep) wipeStep <- mkConfigReg(0);
   Reg#(Bool) doneAfterWipe <- mkConfigReg(False);
   Reg#(Bool) done <- mkConfigReg(False);
   Reg#(Verdict) verdict <- mkConfigReg(unpack(0));
   Reg#(FaultRegister) lastFault <- mkConfigReg(unpack(0));
   Reg#(Bool) messageLost <- mkClearedReg(wiping);

   ProgramMemory programs <- mkProgramMemory;
   Scoreboard scoreboard <- mkScoreboard(engines.stream, engines.arithmetic, settings.dualIssue, wiping);
   Sequencer sequencer <- mkSequencer(
      SequencerPorts {instructions: programs.reader, queues: scoreboard, stream: engines.stream},
      running, settings.entry);

   Bool counts = running && !scoreboard.starved;
   Totals counted <- mkCounters(
      Counts {
         cycles: counts,
         streamBusy: counts && engines.stream.busy,
         arithmeticBusy: counts && engines.arithmetic.busy,
         stalls: counts && scoreboard.stalled,
         messageWait: running && scoreboard.starved,
         attempts: sequencer.attempts
      },
      wiping || told(Start));

   FaultCode cause =
      messageLost ? MessageOverflow
      : told(Abort) ? Aborted
      : settings.cycleLimit != 0 && counted.cycles == settings.cycleLimit ? CycleLimit
      : sequencer.fault;

   (* fire_when_enabled, no_implicit_conditions *)
   rule noteOverflow (overflows);
      messageLost <= True;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule supervise;
      if (wiping) begin
         wipeStep <= wipeStep + 1;
         if (wipeStep == maxBound) begin
            wiping <= False;
            wipingAll <= False;
            done <= doneAfterWipe;
         end
      end
      else if (running) begin
         if (cause != NoFault) begin
            lastFault <= FaultRegister {code: cause, address: sequencer.address};
            running <= False;
            wiping <= True;
            doneAfterWipe <= True;
         end
         else if (sequencer.ending matches tagged Valid .ending) begin
            verdict <= ending;
            running <= False;
            done <= True;
         end
      end
      else if (isValid(commanded.wget)) begin
         running <= told(Start);
         wiping <= !told(Start);
         wipingAll <= told(WipeAll);
         doneAfterWipe <= False;
         done <= False;
         verdict <= unpack(0);
         if (!told(WipeWork)) lastFault <= unpack(0);
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule endRun (isValid(sequencer.ending));
      engines.stream.endRun;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule wipe (wiping);
      engines.stream.wipe(wipeStep, wipingAll ? 0 : settings.keptWords);
      engines.arithmetic.wipe;
      engines.wipePolynomials(wipeStep);
      programs.wipe(wipeStep, !wipingAll);
   endrule

   method Action configure(Settings chosen) = settings._write(chosen);
   method Bool takes(Command command) = !wiping && running == (command == Abort);
   method Action command(Command chosen) = commanded.wset(chosen);

   method StatusRegister status = StatusRegister {
      running: running,
      wiping: wiping,
      done: done,
      pass: verdict.pass,
      fault: lastFault.code != NoFault,
      misuse: False,
      hungry: running && engines.stream.hungry,
      wasReset: False,
      reason: verdict.reason
   };

   method FaultRegister fault = lastFault;
   method Totals totals = counted;
   method writeProgram = programs.write;
   interface bytes = engines.stream.host;

   interface MessageWriter message;
      method room = engines.stream.message.room;
      method Action put(MessagePiece piece);
         if (engines.stream.message.room == 0) overflows.send;
         else engines.stream.message.put(piece);
      endmethod
   endinterface
endmodule

endpackage
