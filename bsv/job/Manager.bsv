// The job manager: a dispatcher, a worker for each core and a reporter, around one AXI4 master.
package Manager;

export Manager(..), mkManager;

import Vector :: *;

import AxiMaster :: *;
import Controller :: *;
import Dispatcher :: *;
import Job :: *;
import MemoryReader :: *;
import MemoryWriter :: *;
import QueueRegisters :: *;
import Reporter :: *;
import Worker :: *;

interface Manager;
   method Progress progress;
   interface ReadChannels reads;
   interface WriteChannels writes;
endinterface

module mkManager#(Vector#(count, Controller) cores, Controls controls)(Manager);
   MemoryReader#(TAdd#(1, TMul#(2, count))) reader <- mkMemoryReader(controls.window);
   MemoryWriter#(TAdd#(1, count)) writer <- mkMemoryWriter(controls.window);

   function worker(i) = mkWorker(i, cores[i],
      WorkerPorts {inputs: reader.ports[2 * i + 1], message: reader.ports[2 * i + 2], outputs: writer.ports[i + 1]},
      controls.orders);

   Dispatcher dispatcher <- mkDispatcher(reader.ports[0], controls.rings, controls.orders);
   Vector#(count, Worker) workers <- genWithM(worker);
   Reporter reporter <- mkReporter(writer.ports[0], workers, controls.rings, controls.orders);

   function Bool isFree(Worker each) = each.isFree;
   function Maybe#(JobNumber) hungryJob(Worker each) = each.hungry;

   // The first free core, so that jobs which come to an idle queue find their program and their key.
   (* fire_when_enabled *)
   rule dispatch (dispatcher.job matches tagged Valid .job &&& findIndex(isFree, workers) matches tagged Valid .free);
      workers[free].take(job);
      dispatcher.handOver;
   endrule

   method Progress progress = Progress {
      taken: dispatcher.taken, completed: reporter.completed, unwritten: reporter.unwritten,
      hungry: fromMaybe(tagged Invalid, find(isValid, map(hungryJob, workers))),
      isIdle: dispatcher.isIdle && all(isFree, workers)};

   interface reads = reader.channels;
   interface writes = writer.channels;
endmodule

endpackage
