// The ports of a build whose host port is SPI.
package SpiSabrium;

export SpiSabrium(..), mkSpiSabrium;

import Controller :: *;
import Registers :: *;
import SpiSlave :: *;

(* always_ready *)
interface SpiSabrium;
   interface SpiSlave spi;
   method Bool irq;
endinterface

module mkSpiSabrium#(Controller controller)(SpiSabrium);
   Registers registers <- mkRegisters(controller);
   SpiSlave slave <- mkSpiSlave(registers.target);

   interface spi = slave;
   method Bool irq = registers.interrupt;
endmodule

endpackage
