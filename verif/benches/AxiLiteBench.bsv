// The AXI4-Lite slave under a master whose five channels each wait at random.
package AxiLiteBench;

import ConfigReg :: *;

import AxiLite :: *;
import Stimulus :: *;
import Testing :: *;

typedef UInt#(14) Count;

Count transfers = 2000;

function Bit#(16) addressOf(Count n) = {pack(n), 2'b0};
function Bit#(32) dataOf(Count n) = truncate(noise(n));

// Offers transfers in order, and keeps each one up until it is taken.
module mkChannel#(Bool offers, Bool ready, function Action drive(Bool valid, Count n))(Empty);
   Reg#(Bool) valid <- mkReg(False);
   Reg#(Count) sent <- mkReg(0);

   (* fire_when_enabled, no_implicit_conditions *)
   rule offer;
      drive(valid, sent);
      Count next = valid && ready ? sent + 1 : sent;
      sent <= next;
      valid <= (valid && !ready) || (offers && next < transfers);
   endrule
endmodule

module mkAxiLiteBench(Empty);
   Bit#(64) random <- mkNoise;
   Reg#(Count) written <- mkConfigReg(0);
   Reg#(Count) acknowledged <- mkConfigReg(0);
   Reg#(Count) read <- mkConfigReg(0);
   Reg#(Count) requested <- mkConfigReg(0);

   AxiLiteSlave slave <- mkAxiLiteSlave(
      interface Target;
         method Action write(Bit#(16) address, Bit#(32) data, Bit#(4) strobes);
            expectEqual("write", tuple3(address, data, strobes),
               tuple3(addressOf(written), dataOf(written), pack(written)[3:0]));
            written <= written + 1;
         endmethod
         method Action request(Bit#(16) address) = requested._write(unpack(address[15:2]));
         method Bit#(32) response = dataOf(requested);
      endinterface);

   function Action driveAw(Bool valid, Count n) = slave.writeAddress(valid, addressOf(n), 0);
   function Action driveW(Bool valid, Count n) = slave.writeData(valid, dataOf(n), pack(n)[3:0]);
   function Action driveAr(Bool valid, Count n) = slave.readAddress(valid, addressOf(n), 0);
   mkChannel(random[1:0] == 0, slave.awready, driveAw);
   mkChannel(random[3:2] == 0, slave.wready, driveW);
   mkChannel(random[4] == 0, slave.arready, driveAr);
   mkWatchdog(50000);

   (* fire_when_enabled, no_implicit_conditions *)
   rule takeResponses;
      Bool bready = random[6:5] == 0;
      Bool rready = random[8:7] == 0;
      slave.writeResponse(bready);
      slave.readData(rready);
      if (slave.bvalid) expectTrue("a response follows its write", acknowledged < written && slave.bresp == 0);
      if (slave.bvalid && bready) acknowledged <= acknowledged + 1;
      if (slave.rvalid) expectEqual("read", tuple2(slave.rdata, slave.rresp), tuple2(dataOf(read), 0));
      if (slave.rvalid && rready) read <= read + 1;
      if (acknowledged == transfers && read == transfers) pass;
   endrule
endmodule

endpackage
