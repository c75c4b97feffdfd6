// Takes one core through one job after another, as the C driver does: load, run, store on PASS, wipe.
//
// The wipe begins as the last output leaves the core, and goes on while the job is reported.
package Worker;

export Worker(..), WorkerPorts(..), mkWorker;

import ConfigReg :: *;
import List :: *;

import BuildList :: *;
import Controller :: *;
import Counters :: *;
import Feeder :: *;
import Job :: *;
import Loader :: *;
import Maybes :: *;
import MemoryReader :: *;
import MemoryWriter :: *;
import Operator :: *;
import QueueMap :: *;
import RegisterMap :: *;
import Storer :: *;
import Window :: *;

interface Worker;
   // It has no job, and its core holds nothing but programs and a key.
   method Bool isFree;
   // Guarded by `isFree`.
   method Action take(Job next);
   // The job, if it waits for the next part of its message.
   method Maybe#(JobNumber) hungry;
   // Valid once memory has answered all of the job's reads and writes.
   method Maybe#(Completion) completion;
   method Action reported;
endinterface

typedef struct {
   ReadPort inputs;
   ReadPort message;
   WritePort outputs;
} WorkerPorts;

typedef enum {Idle, Evicting, Loading, Priming, Running, Storing, Draining, Reporting} Phase deriving (Bits, Eq);

typedef struct {
   Bit#(64) tag;
   WordCount words;
} Key deriving (Bits, Eq);

Key noKey = unpack(0);

module mkWorker#(Integer index, Controller core, WorkerPorts memory, Orders orders)(Worker);
   Reg#(Phase) phase <- mkConfigReg(Idle);
   Reg#(Job) job <- mkConfigReg(unpack(0));
   Reg#(Maybe#(JobCode)) trouble <- mkConfigReg(tagged Invalid);
   Reg#(Key) held <- mkConfigReg(noKey);
   // The cycles that the program may still run without taking or awaiting message bytes.
   Reg#(UInt#(32)) patience <- mkConfigReg(0);
   // A wipe clears the core's own.
   Reg#(Totals) totals <- mkConfigReg(unpack(0));
   Reg#(Bool) passed <- mkConfigReg(False);
   Reg#(UInt#(8)) reason <- mkConfigReg(0);
   Reg#(FaultRegister) fault <- mkConfigReg(unpack(0));
   RWire#(Job) given <- mkRWire;
   PulseWire isReported <- mkPulseWire;

   Descriptor descriptor = job.descriptor;
   Key wanted = Key {tag: descriptor.keyTag, words: descriptor.key.words};
   Bool troubled = isValid(trouble);
   // Asked for after the inputs, the message would wait behind those of another core, and the two would stay in step.
   Bool feeds = (phase == Loading || phase == Priming || phase == Running) && !troubled;

   Operator operator <- mkOperator(core, descriptor);
   Loader loader <- mkLoader(core, memory.inputs, descriptor, troubled, orders.wipeAll);
   Feeder feeder <- mkFeeder(core.message, memory.message, job, orders, feeds);
   Storer storer <- mkStorer(core, memory.outputs, descriptor.outputs, troubled);

   Bool isTidying = orders.wipeAll || orders.forgetKeys;
   Bool free = phase == Idle && operator.isIdle && !isTidying;
   Bool hasKey = held.words != 0;
   Bool runs = phase == Running && core.status.running;
   // A core wipes itself after a fault, and is done only then.
   Bool hasFaulted = phase == Running && core.status.wiping;
   // Not while it drains: a cancellation in the last cycle would fail the job and yet leave its key.
   Bool isCancelled = phase != Draining && (!orders.serving || orders.cancel == tagged Valid job.number);

   function Action wipe(Bool sparesKey) = action
      operator.wipe(orders.wipeAll ? WipeAll : WipeWork, sparesKey ? held.words : 0);
      if (!sparesKey) held <= noKey;
   endaction;

   (* fire_when_enabled, no_implicit_conditions *)
   rule tidy (phase == Idle && (orders.wipeAll || (orders.forgetKeys && hasKey)));
      wipe(False);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule accept (phase == Idle &&& given.wget matches tagged Valid .next);
      job <= next;
      trouble <= next.trouble;
      totals <= unpack(0);
      reason <= 0;
      fault <= unpack(0);
      phase <= Evicting;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule watch (phase != Idle && phase != Reporting);
      trouble <= foldr1(earlier, lst(
         trouble,
         validIf(hasFaulted, Faulted),
         codeFor(ReadFailed, memory.inputs.error),
         codeFor(ReadFailed, memory.message.error),
         codeFor(WriteFailed, memory.outputs.error),
         validIf(isCancelled, Cancelled),
         validIf(runs && core.status.hungry && feeder.hasEnded, Starved),
         validIf(runs && patience == 0, TimedOut)));
      Bool isExcused = !runs || feeder.hasFed || core.status.hungry;
      patience <= isExcused ? descriptor.limits.timeout : patience - 1;
   endrule

   // Writing over another key would not do: the program could read what was left of it.
   (* fire_when_enabled *)
   rule evict (phase == Evicting && operator.isIdle);
      if (troubled) phase <= Storing;
      else if (hasKey && held != wanted) wipe(False);
      else begin
         loader.start(!hasKey);
         held <= wanted;
         phase <= Loading;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule load (phase == Loading && loader.isIdle);
      phase <= troubled ? Storing : Priming;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule prime (phase == Priming && (troubled || feeder.isPrimed));
      if (!troubled) operator.start;
      phase <= troubled ? Storing : Running;
   endrule

   (* fire_when_enabled *)
   rule run (phase == Running);
      if (core.status.done) begin
         totals <= core.totals;
         passed <= core.status.pass;
         reason <= core.status.reason;
         fault <= core.fault;
         if (core.status.pass) storer.start;
         phase <= Storing;
      end
      else if (troubled) operator.abort;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule store (phase == Storing && storer.isIdle);
      wipe(!troubled);
      phase <= Draining;
   endrule

   // Trouble that comes this late costs a second wipe, so that no failed job leaves its key.
   (* fire_when_enabled, no_implicit_conditions *)
   rule drain (phase == Draining && memory.message.isIdle && memory.outputs.isIdle);
      if (troubled && hasKey) wipe(False);
      phase <= Reporting;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule report (phase == Reporting && isReported);
      phase <= Idle;
   endrule

   method Bool isFree = free;
   method Action take(Job next) if (free) = given.wset(next);

   method Maybe#(JobNumber) hungry = validIf(feeder.awaitsHost && !troubled && runs, job.number);

   method Maybe#(Completion) completion = validIf(phase == Reporting, Completion {
      outcome: Outcome {
         job: job.number, code: fromMaybe(passed ? Passed : Refused, trouble), reason: reason,
         fault: extend(unpack(pack(fault.code))), faultAddress: fault.address, core: fromInteger(index)},
      effort: Effort {cycles: totals.cycles, attempts: totals.attempts},
      busy: Busy {stream: totals.streamBusy, arithmetic: totals.arithmeticBusy},
      waits: Waits {stalls: totals.stalls, message: totals.messageWait}});

   method Action reported = isReported.send;
endmodule

endpackage
