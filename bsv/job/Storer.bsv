// Copies a job's outputs from an idle core to memory.
package Storer;

export Storer(..), mkStorer;

import ConfigReg :: *;
import Vector :: *;

import ByteMemory :: *;
import Controller :: *;
import Job :: *;
import MemoryWriter :: *;
import QueueMap :: *;

interface Storer;
   // It has no more need of the core, though memory may not have answered yet.
   method Bool isIdle;
   // Guarded by `isIdle`.
   method Action start;
endinterface

// Once `troubled`, it only finishes the transfer that has begun.
module mkStorer#(Controller core, WritePort memory, Vector#(count, Transfer) outputs, Bool troubled)(Storer);
   Reg#(Bool) storing <- mkConfigReg(False);
   Reg#(UInt#(TLog#(TAdd#(count, 1)))) nextTransfer <- mkConfigReg(0);
   // The byte memory's output holds the word before this one.
   Reg#(WordAddress) address <- mkConfigReg(0);
   PulseWire started <- mkPulseWire;

   function Action fetch(WordAddress word) = action
      core.bytes.request(word);
      address <= word + 1;
   endaction;

   (* fire_when_enabled, no_implicit_conditions *)
   rule await (!storing);
      storing <= started;
      nextTransfer <= 0;
   endrule

   (* fire_when_enabled *)
   rule advance (storing && !memory.isSending);
      if (troubled || nextTransfer == fromInteger(valueOf(count))) storing <= False;
      else if (outputs[nextTransfer].words != 0) begin
         memory.start(spanOf(outputs[nextTransfer]));
         fetch(outputs[nextTransfer].address);
      end
      nextTransfer <= nextTransfer + 1;
   endrule

   (* fire_when_enabled *)
   rule store (storing && memory.isSending);
      memory.put(core.bytes.response);
      fetch(address);
   endrule

   method Bool isIdle = !storing;
   method Action start if (!storing) = started.send;
endmodule

endpackage
