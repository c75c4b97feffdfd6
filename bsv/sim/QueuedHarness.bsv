// The top of the Bluesim back end, for a build with a job queue. Its master reaches the C memory that also serves
// Verilator (host/backends/bluesim.c).
package QueuedHarness;

export mkHarness;

import AxiMaster :: *;
import HostPort :: *;
import Queued :: *;
import Top :: *;

typedef struct {
   Bool arvalid;
   AxiId arid;
   UInt#(8) arlen;
   Bool awvalid;
   AxiId awid;
   UInt#(8) awlen;
   Bool wvalid;
   Bool rready;
} ToMemory deriving (Bits);

typedef struct {
   Bool arready;
   Bool awready;
   Bool wready;
   Bool rvalid;
   Bool rlast;
   AxiId rid;
   Bit#(2) rresp;
   Bool bvalid;
   AxiId bid;
   Bit#(2) bresp;
} FromMemory deriving (Bits);

import "BDPI" sabrium_memory_cycle =
   function ActionValue#(FromMemory) memoryCycle(ToMemory outputs, Bit#(64) araddr, Bit#(64) awaddr, Bit#(64) wdata);
// Of the latest cycle.
import "BDPI" sabrium_memory_rdata = function ActionValue#(Bit#(64)) readData();

(* synthesize *)
module mkHarness(Empty);
   Queued top <- mkTop;
   mkHostPort(top.host);
   let r = top.reads;
   let w = top.writes;
   Wire#(Tuple4#(ToMemory, Bit#(64), Bit#(64), Bit#(64))) outputs <- mkBypassWire;

   (* fire_when_enabled, no_implicit_conditions *)
   rule sample;
      let handshakes = ToMemory {
         arvalid: r.arvalid, arid: r.arid, arlen: r.arlen, awvalid: w.awvalid, awid: w.awid, awlen: w.awlen,
         wvalid: w.wvalid, rready: r.rready};
      outputs <= tuple4(handshakes, r.araddr, w.awaddr, w.wdata);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule drive;
      match {.handshakes, .araddr, .awaddr, .wdata} = outputs;
      let memory <- memoryCycle(handshakes, araddr, awaddr, wdata);
      let rdata <- readData;
      r.readAddress(memory.arready);
      r.readData(memory.rvalid, memory.rid, rdata, memory.rresp, memory.rlast);
      w.writeAddress(memory.awready);
      w.writeData(memory.wready);
      w.writeResponse(memory.bvalid, memory.bid, memory.bresp);
   endrule
endmodule

endpackage
