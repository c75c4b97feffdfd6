// Generated from builds.toml and bsv/top/QueuedTop.bsv.in by `make rtl`. Do not edit.
//
// The server build's top: 2 cores behind a job queue.
package Top;

export sabrium_server, mkTop;

import Vector :: *;

import Controller :: *;
import Queued :: *;
import Units :: *;

// The first core has the name that it has in every build, by which tools find its trace.
(* synthesize *)
module sabrium_server(Queued);
   let controller <- mkCore;
   Vector#(TSub#(2, 1), Controller) others <- replicateM(mkCore);
   let _queue <- mkQueued(controller, others);
   return _queue;
endmodule

// For code that serves any such build.
module mkTop(Queued);
   let _queue <- sabrium_server;
   return _queue;
endmodule

endpackage
