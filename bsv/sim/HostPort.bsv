// Connects a core's AXI4-Lite port to the C master that also drives Verilator (host/backends/axi_master.c).
package HostPort;

export mkHostPort;

import AxiLite :: *;
import Sabrium :: *;

typedef struct {
   Bool awready;
   Bool wready;
   Bool bvalid;
   Bool arready;
   Bool rvalid;
   Bool irq;
   Bit#(32) rdata;
} FromCore deriving (Bits);

typedef struct {
   Bool awvalid;
   Bool wvalid;
   Bool arvalid;
   Bit#(16) address;
   Bit#(32) wdata;
} ToCore deriving (Bits);

import "BDPI" sabrium_bus_cycle = function ActionValue#(ToCore) busCycle(FromCore outputs);

module mkHostPort#(Sabrium core)(Empty);
   let bus = core.s_axi;
   Wire#(FromCore) outputs <- mkBypassWire;

   (* fire_when_enabled, no_implicit_conditions *)
   rule sample;
      outputs <= FromCore {
         awready: bus.awready, wready: bus.wready, bvalid: bus.bvalid,
         arready: bus.arready, rvalid: bus.rvalid, irq: core.irq, rdata: bus.rdata
      };
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule drive;
      let master <- busCycle(outputs);
      bus.writeAddress(master.awvalid, master.address, 0);
      bus.writeData(master.wvalid, master.wdata, '1);
      bus.writeResponse(True);
      bus.readAddress(master.arvalid, master.address, 0);
      bus.readData(True);
   endrule
endmodule

endpackage
