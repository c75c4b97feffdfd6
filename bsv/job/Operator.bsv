// Gives a core its commands, each as soon as the core takes it.
//
// Scheduling: the methods are always ready and mutually conflict-free, and values come from registers.
package Operator;

export Operator(..), mkOperator;

import ConfigReg :: *;

import Controller :: *;
import QueueMap :: *;
import RegisterMap :: *;
import Window :: *;

interface Operator;
   // No command waits, and the core neither runs nor wipes.
   method Bool isIdle;
   // A wipe aborts a run first, and replaces one that has yet to begin.
   method Action wipe(Command command, WordCount spared);
   method Action start;
   method Action abort;
endinterface

module mkOperator#(Controller core, Descriptor job)(Operator);
   Reg#(Maybe#(Command)) waiting <- mkConfigReg(tagged Invalid);
   Reg#(WordCount) toSpare <- mkConfigReg(0);
   Reg#(WordCount) sparing <- mkConfigReg(0);
   RWire#(Tuple2#(Command, WordCount)) wiped <- mkRWire;
   PulseWire started <- mkPulseWire;
   PulseWire aborted <- mkPulseWire;

   Bool coreIsIdle = !core.status.running && !core.status.wiping;

   (* fire_when_enabled, no_implicit_conditions *)
   rule configure;
      core.configure(Settings {
         dualIssue: !job.header.singleIssue, entry: job.code.entry, cycleLimit: job.limits.cycles, keptWords: sparing});
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule command;
      Bool issues = isValid(waiting) && coreIsIdle;
      if (issues || ((isValid(waiting) || aborted) && core.status.running))
         core.command(issues ? validValue(waiting) : Abort);
      if (issues) sparing <= toSpare;

      // A run spares nothing, so that a fault wipes the key too.
      if (isValid(wiped.wget) || started) begin
         match {.next, .spared} = fromMaybe(tuple2(Start, 0), wiped.wget);
         waiting <= tagged Valid next;
         toSpare <= spared;
      end
      else if (issues) waiting <= tagged Invalid;
   endrule

   method Bool isIdle = !isValid(waiting) && coreIsIdle;
   method Action wipe(Command next, WordCount spared) = wiped.wset(tuple2(next, spared));
   method Action start = started.send;
   method Action abort = aborted.send;
endmodule

endpackage
