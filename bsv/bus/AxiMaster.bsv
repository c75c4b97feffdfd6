// The five channels of an AXI4 master with 64-bit data, under the names of their signals.
package AxiMaster;

export ReadChannels(..), WriteChannels(..), Burst(..), AxiId, BurstLength;
export incrementing, eightBytes, isError;

typedef UInt#(5) AxiId;
// One less than a burst's beats.
typedef UInt#(4) BurstLength;

typedef struct {
   AxiId id;
   Bit#(64) address;
   BurstLength length;
} Burst deriving (Bits);

Bit#(2) incrementing = 1;
Bit#(3) eightBytes = 3;

// SLVERR and DECERR.
function Bool isError(Bit#(2) response) = response[1] == 1;

(* always_ready, always_enabled *)
interface ReadChannels;
   method Bool arvalid;
   method AxiId arid;
   method Bit#(64) araddr;
   method UInt#(8) arlen;
   method Bit#(3) arsize;
   method Bit#(2) arburst;
   method Bit#(4) arcache;
   method Bit#(3) arprot;
   (* prefix = "" *)
   method Action readAddress(Bool arready);

   method Bool rready;
   (* prefix = "" *)
   method Action readData(Bool rvalid, AxiId rid, Bit#(64) rdata, Bit#(2) rresp, Bool rlast);
endinterface

(* always_ready, always_enabled *)
interface WriteChannels;
   method Bool awvalid;
   method AxiId awid;
   method Bit#(64) awaddr;
   method UInt#(8) awlen;
   method Bit#(3) awsize;
   method Bit#(2) awburst;
   method Bit#(4) awcache;
   method Bit#(3) awprot;
   (* prefix = "" *)
   method Action writeAddress(Bool awready);

   method Bool wvalid;
   method Bit#(64) wdata;
   method Bit#(8) wstrb;
   method Bool wlast;
   (* prefix = "" *)
   method Action writeData(Bool wready);

   method Bool bready;
   (* prefix = "" *)
   method Action writeResponse(Bool bvalid, AxiId bid, Bit#(2) bresp);
endinterface

endpackage
