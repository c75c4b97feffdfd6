// The host's view of the core: its registers, its two memory windows and its interrupt.
//
// While the core runs or wipes, both windows and the settings are locked. An access that is ignored sets MISUSE.
package Registers;

export Registers(..), mkRegisters;

import ConfigReg :: *;

import AxiLite :: *;
import ByteMemory :: *;
import Config :: *;
import Controller :: *;
import Counters :: *;
import Isa :: *;
import Maybes :: *;
import MessageQueue :: *;
import RegisterMap :: *;

interface Registers;
   interface Target target;
   method Bool interrupt;
endinterface

typedef enum {LowHalf, HighHalf, Register} Answer deriving (Bits, Eq);

function Bool inWindow(Bit#(16) window, Bit#(16) address) = address[15:14] == window[15:14];

function Bool inByteMemory(Bit#(16) address) =
   inWindow(bytesAddress, address)
   && (valueOf(ByteCount) >= valueOf(PageBytes) || address[13:0] >> log2(valueOf(ByteCount)) == 0);

function Bool isCommand(Bit#(32) data) = data >= extend(pack(Start)) && data <= extend(pack(WipeAll));

BuildRegister build = BuildRegister {
   butterflies: hasBase ? fromInteger(valueOf(LaneCount)) : 0,
   lanes: fromInteger(valueOf(LaneCount)),
   keccakRounds: fromInteger(valueOf(KeccakRounds))
};

module mkRegisters#(Controller core)(Registers);
   Reg#(ConfigRegister) configuration <- mkConfigReg(ConfigRegister {dualIssue: True});
   Reg#(Bit#(10)) entry <- mkConfigReg(0);
   Reg#(Bit#(32)) cycleLimit <- mkConfigReg(0);
   Reg#(KeptWords) keptWords <- mkConfigReg(0);
   Reg#(Bit#(TLog#(TDiv#(ByteCount, PageBytes)))) page <- mkConfigReg(0);
   Reg#(InterruptEnableRegister) enabled <- mkConfigReg(unpack(0));
   Reg#(Bool) misuse <- mkConfigReg(False);
   Reg#(Bool) wasReset <- mkConfigReg(True);
   Reg#(Bool) interrupting <- mkConfigReg(False);
   Reg#(Answer) answer <- mkConfigReg(Register);
   Reg#(Bit#(32)) registerValue <- mkConfigReg(0);

   StatusRegister status = core.status;
   status.misuse = misuse;
   status.wasReset = wasReset;
   Bool locked = status.running || status.wiping;

   function Maybe#(Bit#(32)) registerAt(Bit#(16) address) =
      case (address)
         identityAddress: tagged Valid identityValue;
         versionAddress: tagged Valid packVersionRegister(
            VersionRegister {isa: fromInteger(isaVersion), registerMap: fromInteger(registerMapVersion)});
         buildAddress: tagged Valid packBuildRegister(build);
         statusAddress: tagged Valid packStatusRegister(status);
         configAddress: tagged Valid packConfigRegister(configuration);
         entryAddress: tagged Valid extend(entry);
         cycleLimitAddress: tagged Valid cycleLimit;
         keepAddress: tagged Valid extend({pack(keptWords), 3'b0});
         interruptEnableAddress: tagged Valid packInterruptEnableRegister(enabled);
         faultAddress: tagged Valid packFaultRegister(core.fault);
         featuresAddress: tagged Valid features;
         messageRoomAddress: tagged Valid extend(pack(core.message.room));
         pageAddress: validIf(hasIndexing, extend(page));
         cyclesAddress: tagged Valid pack(core.totals.cycles);
         streamBusyAddress: tagged Valid pack(core.totals.streamBusy);
         arithmeticBusyAddress: tagged Valid pack(core.totals.arithmeticBusy);
         stallsAddress: tagged Valid pack(core.totals.stalls);
         messageWaitAddress: tagged Valid pack(core.totals.messageWait);
         attemptsAddress: tagged Valid pack(core.totals.attempts);
         default: tagged Invalid;
      endcase;

   function Action ignore = misuse._write(True);

   function Action onlyIf(Bool allowed, Action effect) = action
      if (allowed) effect;
      else ignore;
   endaction;

   function Action writeRegister(Bit#(16) address, Bit#(32) data) = action
      Command command = unpack(truncate(data));
      if (address == messageDataAddress || address == messageEndAddress)
         onlyIf(!status.wiping, core.message.put(MessagePiece {last: address == messageEndAddress, data: data}));
      else case (address)
         commandAddress: onlyIf(isCommand(data) && core.takes(command), core.command(command));
         statusAddress: action
            if (unpackStatusRegister(data).misuse) misuse <= False;
            if (unpackStatusRegister(data).wasReset) wasReset <= False;
         endaction
         configAddress: onlyIf(!locked, configuration._write(unpackConfigRegister(data)));
         entryAddress: onlyIf(!locked, entry._write(truncate(data)));
         cycleLimitAddress: onlyIf(!locked, cycleLimit._write(data));
         keepAddress: onlyIf(!locked, keptWords._write(unpack(truncate(data >> 3))));
         interruptEnableAddress: enabled <= unpackInterruptEnableRegister(data);
         pageAddress: onlyIf(hasIndexing, page._write(truncate(data)));
         default: ignore;
      endcase
   endaction;

   function WordAddress wordAt(Bit#(16) address) = unpack({page, address[13:3]});
   function ByteMask inHalf(Bit#(16) address, Bit#(4) strobes) = address[2] == 1 ? {strobes, 4'b0} : {4'b0, strobes};

   (* fire_when_enabled, no_implicit_conditions *)
   rule configure;
      core.configure(Settings {
         dualIssue: configuration.dualIssue, entry: unpack(entry),
         cycleLimit: unpack(cycleLimit), keptWords: keptWords});
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule raiseInterrupt;
      interrupting <= (status.done && enabled.done) || (status.hungry && enabled.hungry);
   endrule

   interface Target target;
      method Action write(Bit#(16) address, Bit#(32) data, Bit#(4) strobes);
         if (inByteMemory(address))
            onlyIf(!locked, core.bytes.write(wordAt(address), inHalf(address, strobes), repeated(data)));
         else if (strobes != '1) ignore;
         else if (inWindow(programAddress, address))
            onlyIf(!locked && address[3:2] != 3, core.writeProgram(unpack(address[13:4]), unpack(address[3:2]), data));
         else writeRegister(address, data);
      endmethod

      method Action request(Bit#(16) address);
         Bool readsBytes = inByteMemory(address) && !locked;
         answer <= readsBytes ? (address[2] == 1 ? HighHalf : LowHalf) : Register;
         registerValue <= fromMaybe(0, registerAt(address));
         if (readsBytes) core.bytes.request(wordAt(address));
         else if (!isValid(registerAt(address))) ignore;
      endmethod

      method Bit#(32) response =
         case (answer)
            LowHalf: core.bytes.response[31:0];
            HighHalf: core.bytes.response[63:32];
            default: registerValue;
         endcase;
   endinterface

   method Bool interrupt = interrupting;
endmodule

endpackage
