// The ports of a build with a vault: those of Sabrium, and the device secret, entropy and zeroize.
package Vaulted;

export Vaulted(..), mkVaulted;

import AxiLite :: *;
import Controller :: *;
import Maybes :: *;
import Registers :: *;
import Sabrium :: *;
import Vault :: *;
import VaultRegisters :: *;

(* always_ready, always_enabled *)
interface Vaulted;
   (* prefix = "" *)
   interface Sabrium host;
   // The secret's first byte lies in the low bits, and so does that of a word of entropy.
   (* prefix = "" *)
   method Action pins(Bit#(256) device_secret, Bool device_secret_valid, Bit#(32) entropy, Bool entropy_valid,
                      Bool zeroize);
   method Bool entropy_ready;
endinterface

module mkVaulted#(Controller controller)(Vaulted);
   Wire#(VaultPins) inputs <- mkBypassWire;
   Vault vault <- mkVault(controller, inputs);
   Registers registers <- mkRegisters(vault.host);
   Target gate <- mkVaultRegisters(vault, registers.target);
   AxiLiteSlave slave <- mkAxiLiteSlave(gate);

   interface Sabrium host;
      interface s_axi = slave;
      method Bool irq = registers.interrupt;
   endinterface

   method Action pins(Bit#(256) secret, Bool secretIsValid, Bit#(32) entropy, Bool entropyIsValid, Bool zeroize);
      inputs <= VaultPins {
         secret: validIf(secretIsValid, unpack(secret)), entropy: validIf(entropyIsValid, entropy), zeroize: zeroize};
   endmethod

   method Bool entropy_ready = vault.wantsEntropy;
endmodule

endpackage
