// An AXI4-Lite slave that turns the five channels into one read or one write at a time.
//
// Every output comes straight from a register, address and data may arrive in either order, and every response is OKAY.
package AxiLite;

export AxiLiteSlave(..), Target(..), mkAxiLiteSlave;

import ConfigReg :: *;
import Connectable :: *;

import Fifo :: *;

(* always_ready, always_enabled *)
interface AxiLiteSlave;
   (* prefix = "" *)
   method Action writeAddress(Bool awvalid, Bit#(16) awaddr, Bit#(3) awprot);
   method Bool awready;

   (* prefix = "" *)
   method Action writeData(Bool wvalid, Bit#(32) wdata, Bit#(4) wstrb);
   method Bool wready;

   method Bool bvalid;
   method Bit#(2) bresp;
   (* prefix = "" *)
   method Action writeResponse(Bool bready);

   (* prefix = "" *)
   method Action readAddress(Bool arvalid, Bit#(16) araddr, Bit#(3) arprot);
   method Bool arready;

   method Bool rvalid;
   method Bit#(32) rdata;
   method Bit#(2) rresp;
   (* prefix = "" *)
   method Action readData(Bool rready);
endinterface

// What lies behind the slave. Addresses are multiples of four, and a read and a write never share a cycle.
interface Target;
   method Action write(Bit#(16) address, Bit#(32) data, Bit#(4) strobes);
   method Action request(Bit#(16) address);
   // Valid in the cycle after a request.
   method Bit#(32) response;
endinterface

Bit#(2) okay = 0;

module mkAxiLiteSlave#(Target target)(AxiLiteSlave);
   Wire#(Bit#(14)) awOffered <- mkWire;
   Wire#(Tuple2#(Bit#(32), Bit#(4))) wOffered <- mkWire;
   Wire#(Bit#(14)) arOffered <- mkWire;
   PulseWire bTaken <- mkPulseWire;
   PulseWire rTaken <- mkPulseWire;

   // These erase what leaves them, so no byte of a key stays behind here.
   Fifo#(1, Bit#(14)) aw <- mkFifo(neverWiped);
   Fifo#(1, Tuple2#(Bit#(32), Bit#(4))) w <- mkFifo(neverWiped);
   Fifo#(1, Bit#(2)) b <- mkFifo(neverWiped);
   Fifo#(1, Bit#(14)) ar <- mkFifo(neverWiped);
   Fifo#(1, Bit#(32)) r <- mkFifo(neverWiped);
   Reg#(Bool) requested <- mkConfigReg(False);
   PulseWire requesting <- mkPulseWire;

   mkConnection(awOffered._read, aw.enq);
   mkConnection(wOffered._read, w.enq);
   mkConnection(arOffered._read, ar.enq);

   (* fire_when_enabled, preempts = "write, request" *)
   rule write (aw.head matches tagged Valid .word &&& w.head matches tagged Valid {.data, .strobes});
      target.write({word, 2'b0}, data, strobes);
      aw.deq;
      w.deq;
      b.enq(okay);
   endrule

   rule request (ar.head matches tagged Valid .word &&& !requested && r.isEmpty);
      target.request({word, 2'b0});
      requesting.send;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule awaitTarget;
      requested <= requesting;
   endrule

   (* fire_when_enabled *)
   rule respond (requested);
      r.enq(target.response);
   endrule

   (* fire_when_enabled *)
   rule finishWrite (bTaken);
      b.deq;
   endrule

   // The address stays until the data has left, which keeps the next read out.
   (* fire_when_enabled *)
   rule finishRead (rTaken);
      r.deq;
      ar.deq;
   endrule

   method Action writeAddress(Bool awvalid, Bit#(16) awaddr, Bit#(3) awprot);
      if (awvalid) awOffered <= awaddr[15:2];
   endmethod

   method Action writeData(Bool wvalid, Bit#(32) wdata, Bit#(4) wstrb);
      if (wvalid) wOffered <= tuple2(wdata, wstrb);
   endmethod

   method Action writeResponse(Bool bready);
      if (bready) bTaken.send;
   endmethod

   method Action readAddress(Bool arvalid, Bit#(16) araddr, Bit#(3) arprot);
      if (arvalid) arOffered <= araddr[15:2];
   endmethod

   method Action readData(Bool rready);
      if (rready) rTaken.send;
   endmethod

   method Bool awready = aw.isEmpty;
   method Bool wready = w.isEmpty;
   method Bool bvalid = !b.isEmpty;
   method Bit#(2) bresp = okay;
   method Bool arready = ar.isEmpty;
   method Bool rvalid = !r.isEmpty;
   method Bit#(32) rdata = validValue(r.head);
   method Bit#(2) rresp = okay;
endmodule

endpackage
