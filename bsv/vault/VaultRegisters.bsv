// The vault's registers, and the gate before the core's: an access that the vault forbids goes to an unmapped address,
// where it reads zero and sets MISUSE.
package VaultRegisters;

export mkVaultRegisters;

import ConfigReg :: *;

import AxiLite :: *;
import ByteMemory :: *;
import RegisterMap :: *;
import Vault :: *;
import VaultMap :: *;

function Bool isIn(Bit#(16) window, Bit#(16) address) = address[15:14] == window[15:14];
function WordAddress wordOfWindow(Bit#(16) address) = unpack(address[13:3]);
function Bit#(16) gated(Bit#(16) address, Bool forbidden) = forbidden ? {2'b11, address[13:0]} : address;

VaultVersionRegister version = VaultVersionRegister {
   format: vaultFormat, slots: fromInteger(valueOf(VaultSlots)), approvals: fromInteger(valueOf(VaultApprovals))};

module mkVaultRegisters#(Vault vault, Target core)(Target);
   Reg#(Maybe#(Bit#(32))) answer <- mkConfigReg(tagged Invalid);
   // Zeroizing takes the programs and any loaded key, so a driver must see it as a reset.
   Reg#(Bool) reportsReset <- mkConfigReg(False);
   Reg#(Bool) addsWasReset <- mkConfigReg(False);
   PulseWire resetNoted <- mkPulseWire;

   function Maybe#(Bit#(32)) registerAt(Bit#(16) address) =
      case (address)
         vaultVersionAddress: tagged Valid packVaultVersionRegister(version);
         vaultSlotSizeAddress: tagged Valid fromInteger(8 * valueOf(VaultSlotWords));
         vaultStatusAddress: tagged Valid packVaultStatusRegister(vault.status);
         default: tagged Invalid;
      endcase;

   (* fire_when_enabled, no_implicit_conditions *)
   rule report;
      reportsReset <= vault.isZeroizing || (reportsReset && !resetNoted);
   endrule

   method Action write(Bit#(16) address, Bit#(32) data, Bit#(4) strobes);
      VaultCommandRegister command = unpackVaultCommandRegister(data);
      Bool isCommand = address == vaultCommandAddress && packVaultCommandRegister(command) == data;
      if (strobes == '1 && isCommand && vault.obeys(command)) vault.obey(command);
      else if (strobes == '1 && address == vaultApproveAddress && vault.takesApproval) vault.approve(data);
      else begin
         Bool forbidden = isIn(bytesAddress, address) ? !vault.mayWrite(wordOfWindow(address))
                                                      : isIn(programAddress, address) && !vault.mayProgram;
         core.write(gated(address, forbidden), data, strobes);
      end
      if (strobes == '1 && address == statusAddress && unpackStatusRegister(data).wasReset) resetNoted.send;
   endmethod

   method Action request(Bit#(16) address);
      answer <= registerAt(address);
      addsWasReset <= address == statusAddress && reportsReset;
      if (!isValid(registerAt(address)))
         core.request(gated(address, isIn(bytesAddress, address) && !vault.mayRead(wordOfWindow(address))));
   endmethod

   method Bit#(32) response;
      StatusRegister added = unpack(0);
      added.wasReset = addsWasReset;
      return fromMaybe(core.response | packStatusRegister(added), answer);
   endmethod
endmodule

endpackage
