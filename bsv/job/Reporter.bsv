// Writes the workers' completions into their ring, taking the workers in turn.
package Reporter;

export Reporter(..), mkReporter;

import ConfigReg :: *;
import Vector :: *;

import Job :: *;
import Maybes :: *;
import MemoryWriter :: *;
import QueueMap :: *;
import Worker :: *;

interface Reporter;
   // It rises only once memory has answered.
   method JobNumber completed;
   // The job of the newest completion, if that could not be written and has not been collected.
   method Maybe#(JobNumber) unwritten;
endinterface

module mkReporter#(WritePort memory, Vector#(cores, Worker) workers, Rings rings, Orders orders)(Reporter);
   Reg#(JobNumber) count <- mkConfigReg(0);
   Reg#(UInt#(TLog#(cores))) turn <- mkConfigReg(0);
   Reg#(Bool) writing <- mkConfigReg(False);
   Reg#(UInt#(TLog#(CompletionWords))) word <- mkConfigReg(0);
   Reg#(Bool) failed <- mkConfigReg(False);
   Reg#(JobNumber) newest <- mkConfigReg(0);

   Maybe#(Completion) offered = workers[turn].completion;
   JobNumber uncollected = count - rings.collected;
   Bool isUnwritten = !writing && failed && uncollected != 0;

   function Bool isWaiting(Worker worker) = isValid(worker.completion);
   Action passTurn = turn._write(turn == fromInteger(valueOf(cores) - 1) ? 0 : turn + 1);

   // A queue that stops reports nothing more, so a full ring cannot keep it from stopping.
   (* fire_when_enabled *)
   rule choose (!writing);
      if (rings.restart) count <= rings.submitted;
      if (!isValid(offered)) begin
         if (any(isWaiting, workers)) passTurn;
      end
      else if (!orders.serving) workers[turn].reported;
      else if (uncollected <= rings.mask && !isUnwritten) begin
         memory.start(completionSpan(rings, count));
         word <= 0;
         failed <= False;
         writing <= True;
      end
   endrule

   (* fire_when_enabled *)
   rule write (writing);
      memory.put(packCompletion(validValue(offered))[word]);
      word <= word + 1;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule finish (writing);
      if (isValid(memory.error)) failed <= True;
      if (memory.isIdle) begin
         workers[turn].reported;
         newest <= validValue(offered).outcome.job;
         count <= count + 1;
         writing <= False;
         passTurn;
      end
   endrule

   method JobNumber completed = count;
   method Maybe#(JobNumber) unwritten = validIf(isUnwritten, newest);
endmodule

endpackage
