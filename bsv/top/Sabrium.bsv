// The ports of a build whose host port is AXI4-Lite.
package Sabrium;

export Sabrium(..), mkSabrium;

import AxiLite :: *;
import Controller :: *;
import Registers :: *;

(* always_ready *)
interface Sabrium;
   interface AxiLiteSlave s_axi;
   method Bool irq;
endinterface

module mkSabrium#(Controller controller)(Sabrium);
   Registers registers <- mkRegisters(controller);
   AxiLiteSlave slave <- mkAxiLiteSlave(registers.target);

   interface s_axi = slave;
   method Bool irq = registers.interrupt;
endmodule

endpackage
