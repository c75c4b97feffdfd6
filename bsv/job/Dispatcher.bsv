// Reads and checks the descriptors in order, one ahead of the workers.
//
// It keeps its own copy, so a descriptor that changes in memory after its check does no harm.
package Dispatcher;

export Dispatcher(..), mkDispatcher;

import ConfigReg :: *;
import Vector :: *;

import Job :: *;
import Maybes :: *;
import MemoryReader :: *;
import QueueMap :: *;

interface Dispatcher;
   method Maybe#(Job) job;
   // Guarded by `job`.
   method Action handOver;
   method JobNumber taken;
   method Bool isIdle;
endinterface

typedef enum {Empty, Reading, Holding} Phase deriving (Bits, Eq);

module mkDispatcher#(ReadPort memory, Rings rings, Orders orders)(Dispatcher);
   Reg#(Phase) phase <- mkConfigReg(Empty);
   Reg#(JobNumber) count <- mkConfigReg(0);
   Reg#(JobNumber) number <- mkConfigReg(0);
   Reg#(Vector#(DescriptorWords, Bit#(64))) words <- mkConfigReg(unpack(0));
   Reg#(Maybe#(JobCode)) trouble <- mkConfigReg(tagged Invalid);
   PulseWire handed <- mkPulseWire;

   Maybe#(JobCode) troubleNow = earlier(trouble, validIf(orders.cancel == tagged Valid number, Cancelled));

   (* fire_when_enabled *)
   rule fetch (phase == Empty);
      if (rings.restart) count <= rings.submitted;
      else if (orders.serving && count != rings.submitted) begin
         memory.start(descriptorSpan(rings, count));
         number <= count;
         trouble <= tagged Invalid;
         phase <= Reading;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule receive (phase == Reading && !memory.isIdle);
      if (memory.word matches tagged Valid .word) words <= shiftInAtN(words, word);
      memory.next;
      trouble <= earlier(troubleNow, codeFor(ReadFailed, memory.error));
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule check (phase == Reading && memory.isIdle);
      trouble <= earlier(troubleNow, flawOf(words));
      count <= count + 1;
      phase <= Holding;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule hold (phase == Holding);
      trouble <= troubleNow;
      if (handed || !orders.serving) phase <= Empty;
   endrule

   method Maybe#(Job) job = validIf(phase == Holding && orders.serving,
      Job {number: number, descriptor: unpackDescriptor(words), trouble: troubleNow});
   method Action handOver if (phase == Holding) = handed.send;
   method JobNumber taken = count;
   method Bool isIdle = phase == Empty;
endmodule

endpackage
