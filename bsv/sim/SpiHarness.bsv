// The top of the Bluesim back end, for a build with an SPI port. Its pins reach the C master that also drives
// Verilator (host/backends/spi_master.c).
package SpiHarness;

export mkHarness;

import SpiSabrium :: *;
import SpiSlave :: *;
import Top :: *;

typedef struct {
   Bool irq;
   Bit#(1) miso;
} FromCore deriving (Bits);

typedef struct {
   Bool selected;
   Bool sck;
   Bit#(1) mosi;
} ToCore deriving (Bits);

import "BDPI" sabrium_bus_cycle = function ActionValue#(Bit#(64)) busCycle(Bit#(64) outputs);

(* synthesize *)
module mkHarness(Empty);
   SpiSabrium core <- mkTop;
   Wire#(FromCore) outputs <- mkBypassWire;

   (* fire_when_enabled, no_implicit_conditions *)
   rule sample;
      outputs <= FromCore {irq: core.irq, miso: core.spi.miso};
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule drive;
      let inputs <- busCycle(extend(pack(outputs)));
      ToCore master = unpack(truncate(inputs));
      core.spi.pins(!master.selected, master.sck, master.mosi);
   endrule
endmodule

endpackage
