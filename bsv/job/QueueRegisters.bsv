// The host's view of the queue, laid over that of the first core, and the starting and stopping of the queue.
package QueueRegisters;

export QueueRegisters(..), Controls(..), Progress(..), mkQueueRegisters;

import ConfigReg :: *;

import AxiLite :: *;
import Job :: *;
import Maybes :: *;
import QueueMap :: *;
import Window :: *;

typedef struct {
   Bool active;
   Window window;
   Rings rings;
   Orders orders;
} Controls;

typedef struct {
   JobNumber taken;
   JobNumber completed;
   Maybe#(JobNumber) unwritten;
   Maybe#(JobNumber) hungry;
   // No job has been taken and not yet reported, and every core is wiped.
   Bool isIdle;
} Progress deriving (Bits);

interface QueueRegisters;
   method Controls controls;
   // Call it in every cycle.
   method Action follow(Progress progress, Bool stops);
   method Bool interrupt;
   // These give what the queue has no use for to the first core, which sets MISUSE if it has none either.
   method Target over(Target core);
endinterface

// In order. Taking and Clearing last one cycle, and order every core wiped. Stopping waits for the jobs that are under
// way, and Leaving for that wipe.
typedef enum {Off, Taking, Serving, Stopping, Clearing, Leaving} Mode deriving (Bits, Eq);

module mkQueueRegisters#(Integer cores)(QueueRegisters);
   Reg#(Mode) mode <- mkConfigReg(Off);
   Reg#(Bit#(20)) baseLow <- mkConfigReg(0);
   Reg#(Bit#(32)) baseHigh <- mkConfigReg(0);
   Reg#(Offset) words <- mkConfigReg(0);
   Reg#(QueueSetupRegister) setup <- mkConfigReg(unpackQueueSetupRegister(queueSetupAtReset));
   Reg#(JobNumber) mask <- mkConfigReg(0);
   Reg#(JobNumber) submitted <- mkConfigReg(0);
   Reg#(JobNumber) collected <- mkConfigReg(0);
   Reg#(Bool) forgetKeys <- mkConfigReg(False);
   Reg#(Maybe#(JobNumber)) cancel <- mkConfigReg(tagged Invalid);
   Reg#(Maybe#(QueueFeedRegister)) feed <- mkConfigReg(tagged Invalid);
   Reg#(Bool) interrupting <- mkConfigReg(False);
   Reg#(Maybe#(Bit#(32))) answer <- mkConfigReg(tagged Invalid);
   Wire#(Progress) progress <- mkBypassWire;
   Wire#(Bool) stopping <- mkBypassWire;
   RWire#(Tuple2#(Bit#(16), Bit#(32))) written <- mkRWire;

   Bool active = mode != Off;

   function Maybe#(Bit#(32)) registerAt(Bit#(16) address) =
      case (address)
         queueVersionAddress: tagged Valid packQueueVersionRegister(
            QueueVersionRegister {format: queueFormat, cores: fromInteger(cores)});
         queueStatusAddress: tagged Valid packQueueStatusRegister(QueueStatusRegister {
            completed: progress.completed, active: active,
            busy: active && !(mode == Serving && progress.isIdle && progress.taken == submitted),
            unwritten: isValid(progress.unwritten), hungry: isValid(progress.hungry)});
         queueHungryAddress: tagged Valid packQueueHungryRegister(
            QueueHungryRegister {job: fromMaybe(0, progress.hungry), valid: isValid(progress.hungry)});
         queueUnwrittenAddress: tagged Valid packQueueUnwrittenRegister(
            QueueUnwrittenRegister {job: fromMaybe(0, progress.unwritten), valid: isValid(progress.unwritten)});
         queueBaseLowAddress: tagged Valid ({baseLow, 12'b0});
         queueBaseHighAddress: tagged Valid baseHigh;
         queueSizeAddress: tagged Valid ({pack(words), 3'b0});
         queueSetupAddress: tagged Valid packQueueSetupRegister(setup);
         queueSubmittedAddress: tagged Valid extend(pack(submitted));
         queueTakenAddress: tagged Valid extend(pack(progress.taken));
         queueCollectedAddress: tagged Valid extend(pack(collected));
         default: tagged Invalid;
      endcase;

   function Bool isOrder(Bit#(32) data, QueueOrder order) = data == extend(pack(order));

   function Bool takes(Bit#(16) address, Bit#(32) data);
      JobNumber count = unpack(truncate(data));
      JobNumber ahead = count - progress.taken;
      return case (address)
         queueCommandAddress: isOrder(data, active ? ForgetKeys : StartQueue);
         queueBaseLowAddress, queueBaseHighAddress, queueSizeAddress, queueSetupAddress: !active;
         queueSubmittedAddress: !active || (ahead >= submitted - progress.taken && ahead <= mask + 1);
         queueCollectedAddress: count - collected <= progress.completed - collected;
         queueCancelAddress, queueFeedAddress: active;
         default: False;
      endcase;
   endfunction

   (* fire_when_enabled, no_implicit_conditions *)
   rule store;
      match {.address, .data} = validValue(written.wget);
      function Bool writes(Bit#(16) register) = isValid(written.wget) && address == register;
      JobNumber count = unpack(truncate(data));

      if (writes(queueBaseLowAddress)) baseLow <= data[31:12];
      if (writes(queueBaseHighAddress)) baseHigh <= data;
      if (writes(queueSizeAddress)) words <= unpack(data[31:3]);
      if (writes(queueSetupAddress)) setup <= unpackQueueSetupRegister(data);
      if (writes(queueSubmittedAddress)) submitted <= count;
      if (mode == Taking || writes(queueCollectedAddress)) collected <= mode == Taking ? submitted : count;
      mask <= ~(maxBound << setup.ringOrder);
      forgetKeys <= writes(queueCommandAddress) && active;
      cancel <= validIf(writes(queueCancelAddress), count);
      feed <= validIf(writes(queueFeedAddress), unpackQueueFeedRegister(data));

      case (mode)
         Off: if (writes(queueCommandAddress)) mode <= Taking;
         Taking: mode <= Serving;
         Serving: if (stopping) mode <= Stopping;
         Stopping: if (progress.isIdle) mode <= Clearing;
         Clearing: mode <= Leaving;
         Leaving: if (progress.isIdle) mode <= Off;
      endcase
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule raiseInterrupt;
      Bool needsHost = progress.completed != collected || isValid(progress.hungry);
      interrupting <= mode == Serving && setup.interrupts && needsHost;
   endrule

   method Controls controls = Controls {
      active: active,
      window: Window {
         page: unpack({baseHigh, baseLow}), words: words, cache: pack(setup.cache), protection: pack(setup.protection)},
      rings: Rings {mask: mask, submitted: submitted, collected: collected, restart: mode == Taking},
      orders: Orders {
         serving: mode == Serving, wipeAll: mode == Taking || mode == Clearing,
         forgetKeys: forgetKeys, cancel: cancel, feed: feed}};

   method Action follow(Progress now, Bool stops);
      progress <= now;
      stopping <= stops;
   endmethod

   method Bool interrupt = interrupting;

   method Target over(Target core) =
      interface Target;
         method Action write(Bit#(16) address, Bit#(32) data, Bit#(4) strobes);
            if (strobes == '1 && takes(address, data)) written.wset(tuple2(address, data));
            else core.write(address, data, strobes);
         endmethod

         method Action request(Bit#(16) address);
            answer <= registerAt(address);
            if (!isValid(registerAt(address))) core.request(address);
         endmethod

         method Bit#(32) response = fromMaybe(core.response, answer);
      endinterface;
endmodule

endpackage
