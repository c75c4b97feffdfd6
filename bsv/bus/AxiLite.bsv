// An AXI4-Lite slave that turns the five channels into one read or one write at a time.
//
// Every output comes straight from a register, address and data may arrive in either order, and every response is OKAY.
package AxiLite;

export AxiLiteSlave(..), Target(..), mkAxiLiteSlave;

import ConfigReg :: *;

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

typedef enum {Accepting, Requesting, Loading, Offering} ReadPhase deriving (Bits, Eq);

Bit#(2) okay = 0;

module mkAxiLiteSlave#(Target target)(AxiLiteSlave);
   RWire#(Bit#(14)) awOffered <- mkRWire;
   RWire#(Tuple2#(Bit#(32), Bit#(4))) wOffered <- mkRWire;
   RWire#(Bit#(14)) arOffered <- mkRWire;
   PulseWire bTaken <- mkPulseWire;
   PulseWire rTaken <- mkPulseWire;

   Reg#(Bool) hasAddress <- mkConfigReg(False);
   Reg#(Bool) hasData <- mkConfigReg(False);
   Reg#(Bool) responding <- mkConfigReg(False);
   Reg#(Bit#(14)) writeWord <- mkConfigReg(0);
   // Data is zeroed once it has been passed on, so no byte of a key stays behind here.
   Reg#(Tuple2#(Bit#(32), Bit#(4))) written <- mkConfigReg(unpack(0));
   Reg#(ReadPhase) readPhase <- mkConfigReg(Accepting);
   Reg#(Bit#(14)) readWord <- mkConfigReg(0);
   Reg#(Bit#(32)) read <- mkConfigReg(0);

   Bool writes = hasAddress && hasData && !responding;
   Bool requests = readPhase == Requesting && !writes;

   (* fire_when_enabled, no_implicit_conditions *)
   rule access;
      if (writes) target.write({writeWord, 2'b0}, tpl_1(written), tpl_2(written));
      else if (requests) target.request({readWord, 2'b0});
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule followWrite;
      responding <= writes || (responding && !bTaken);
      if (writes) begin
         hasAddress <= False;
         hasData <= False;
         written <= unpack(0);
      end
      else begin
         if (!hasAddress &&& awOffered.wget matches tagged Valid .word) begin
            hasAddress <= True;
            writeWord <= word;
         end
         if (!hasData &&& wOffered.wget matches tagged Valid .data) begin
            hasData <= True;
            written <= data;
         end
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule followRead;
      case (readPhase)
         Accepting:
            if (arOffered.wget matches tagged Valid .word) begin
               readWord <= word;
               readPhase <= Requesting;
            end
         Requesting: if (requests) readPhase <= Loading;
         Loading: begin
            read <= target.response;
            readPhase <= Offering;
         end
         Offering:
            if (rTaken) begin
               read <= 0;
               readPhase <= Accepting;
            end
      endcase
   endrule

   method Action writeAddress(Bool awvalid, Bit#(16) awaddr, Bit#(3) awprot);
      if (awvalid) awOffered.wset(awaddr[15:2]);
   endmethod

   method Action writeData(Bool wvalid, Bit#(32) wdata, Bit#(4) wstrb);
      if (wvalid) wOffered.wset(tuple2(wdata, wstrb));
   endmethod

   method Action writeResponse(Bool bready);
      if (bready) bTaken.send;
   endmethod

   method Action readAddress(Bool arvalid, Bit#(16) araddr, Bit#(3) arprot);
      if (arvalid) arOffered.wset(araddr[15:2]);
   endmethod

   method Action readData(Bool rready);
      if (rready) rTaken.send;
   endmethod

   method Bool awready = !hasAddress;
   method Bool wready = !hasData;
   method Bool bvalid = responding;
   method Bit#(2) bresp = okay;
   method Bool arready = readPhase == Accepting;
   method Bool rvalid = readPhase == Offering;
   method Bit#(32) rdata = read;
   method Bit#(2) rresp = okay;
endmodule

endpackage
