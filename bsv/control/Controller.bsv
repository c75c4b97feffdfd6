// The life of a run: starting it, ending it with a verdict or a fault, counting, and wiping.
//
// Scheduling: all methods are always ready, and values come from registers.
package Controller;

export Controller(..), Settings(..), mkController;

import ConfigReg :: *;

import ArithmeticEngine :: *;
import Assertion :: *;
import ByteMemory :: *;
import Counters :: *;
import Engines :: *;
import Maybes :: *;
import MessageQueue :: *;
import ProgramMemory :: *;
import RegisterMap :: *;
import Scoreboard :: *;
import Sequencer :: *;
import StreamEngine :: *;
import Trace :: *;
import Wipe :: *;

// These do not change during a run or a wipe.
typedef struct {
   Bool dualIssue;
   ProgramAddress entry;
   UInt#(32) cycleLimit;
   KeptWords keptWords;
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
   // An overflow is a fault: a signature over part of a message must never pass for one over all of it.
   interface MessageWriter message;
   interface Trace trace;
endinterface

module mkController#(Engines engines)(Controller);
   Wire#(Settings) settings <- mkBypassWire;
   RWire#(Command) commanded <- mkRWire;
   PulseWire hostAccesses <- mkPulseWireOR;
   function Bool told(Command command) = commanded.wget == tagged Valid command;

   Reg#(Bool) running <- mkConfigReg(False);
   Reg#(Bool) wiping <- mkConfigReg(True);
   Reg#(Bool) wipingAll <- mkConfigReg(True);
   Reg#(WipeStep) wipeStep <- mkConfigReg(0);
   Reg#(Bool) doneAfterWipe <- mkConfigReg(False);
   Reg#(Bool) done <- mkConfigReg(False);
   Reg#(Verdict) verdict <- mkConfigReg(unpack(0));
   Reg#(FaultRegister) lastFault <- mkConfigReg(unpack(0));

   function Bool allows(Command command) = !wiping && running == (command == Abort);
   mkAssertion("the controller takes the command that it is given",
      isValid(commanded.wget), allows(validValue(commanded.wget)));
   mkAssertion("the host reaches the memories only between runs and wipes", hostAccesses, !running && !wiping);

   ProgramMemory programs <- mkProgramMemory;
   Scoreboard scoreboard <- mkScoreboard(
      engines.stream, engines.arithmetic, settings.dualIssue, validIf(wiping, wipeStep));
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
      engines.stream.message.overflowed ? MessageOverflow
      : told(Abort) ? Aborted
      : settings.cycleLimit != 0 && counted.cycles == settings.cycleLimit ? CycleLimit
      : sequencer.fault;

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
            lastFault <= FaultRegister {code: cause, address: truncate(sequencer.position)};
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
   rule shareRing;
      engines.stream.configure(sequencer.ring);
      engines.arithmetic.configure(sequencer.ring);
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
   method takes = allows;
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

   method Action writeProgram(ProgramAddress address, UInt#(2) part, Bit#(32) data);
      programs.write(address, part, data);
      hostAccesses.send;
   endmethod

   interface BytePort bytes;
      method Action request(WordAddress address);
         engines.stream.host.request(address);
         hostAccesses.send;
      endmethod
      method response = engines.stream.host.response;
      method Action write(WordAddress address, ByteMask mask, Word data);
         engines.stream.host.write(address, mask, data);
         hostAccesses.send;
      endmethod
   endinterface

   interface message = engines.stream.message;
   interface trace = traceOf(running, sequencer, scoreboard, engines, counted);
endmodule

endpackage
