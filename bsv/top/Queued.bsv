// The ports of a build with a job queue: those of Sabrium, and an AXI4 master.
package Queued;

export Queued(..), mkQueued;

import Vector :: *;

import AxiLite :: *;
import AxiMaster :: *;
import Controller :: *;
import Manager :: *;
import QueueRegisters :: *;
import Registers :: *;
import Sabrium :: *;
import SharedCore :: *;

(* always_ready *)
interface Queued;
   (* prefix = "" *)
   interface Sabrium host;
   (* prefix = "m_axi" *)
   interface ReadChannels reads;
   (* prefix = "m_axi" *)
   interface WriteChannels writes;
endinterface

module mkQueued#(Controller first, Vector#(more, Controller) others)(Queued);
   QueueRegisters queue <- mkQueueRegisters(1 + valueOf(more));
   SharedCore shared <- mkSharedCore(first, queue.controls.active);
   Manager manager <- mkManager(cons(shared.queue, others), queue.controls);
   Registers registers <- mkRegisters(shared.host);
   AxiLiteSlave slave <- mkAxiLiteSlave(queue.over(registers.target));

   (* fire_when_enabled, no_implicit_conditions *)
   rule follow;
      queue.follow(manager.progress, shared.stopsQueue);
   endrule

   interface Sabrium host;
      interface s_axi = slave;
      method Bool irq = registers.interrupt || queue.interrupt;
   endinterface
   interface reads = manager.reads;
   interface writes = manager.writes;
endmodule

endpackage
