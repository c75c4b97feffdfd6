// The ports of every build.
package Sabrium;

export Sabrium(..), mkSabrium;

import AxiLite :: *;
import Controller :: *;
import RegisterMap :: *;
import Registers :: *;

(* always_ready *)
interface Sabrium;
   interface AxiLiteSlave s_axi;
   method Bool irq;
endinterface

module mkSabrium#(Controller controller, Integer lanes, Integer keccakRounds)(Sabrium);
   let build = BuildRegister {
      butterflies: fromInteger(lanes), lanes: fromInteger(lanes), keccakRounds: fromInteger(keccakRounds)};
   Registers registers <- mkRegisters(controller, build);
   AxiLiteSlave slave <- mkAxiLiteSlave(registers.target);

   interface s_axi = slave;
   method Bool irq = registers.interrupt;
endmodule

endpackage
