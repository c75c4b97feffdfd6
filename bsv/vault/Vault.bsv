// Stands between the host and the core. It leaves the core to the host, or encloses it around an approved program.
//
// An enclosure begins with a clean core and ends with a wipe, never with the end of a run. Meanwhile the vault, not the
// host, says where the run starts and what a wipe spares. docs/hardware/vault.md draws the phases.
//
// Scheduling: all methods are always ready, and values come from registers.
package Vault;

export Vault(..), VaultPins(..), mkVault;

import BuildVector :: *;
import ConfigReg :: *;
import Vector :: *;

import Admission :: *;
import ApprovedList :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import Controller :: *;
import CorePorts :: *;
import Counters :: *;
import Courier :: *;
import DeviceSecret :: *;
import KeySlots :: *;
import Maybes :: *;
import Phases :: *;
import ProgramMemory :: *;
import RegisterMap :: *;
import Spans :: *;
import Trace :: *;
import VaultMap :: *;
import Wipe :: *;

typedef struct {
   DeviceSecret secret;
   Maybe#(Bit#(32)) entropy;
   Bool zeroize;
} VaultPins deriving (Bits);

interface Vault;
   // It carries out every access that it is given, so ask the next three first.
   interface Controller host;
   method Bool mayRead(WordAddress word);
   method Bool mayWrite(WordAddress word);
   method Bool mayProgram;

   method VaultStatusRegister status;
   method Bool obeys(VaultCommandRegister command);
   method Action obey(VaultCommandRegister command);
   method Bool takesApproval;
   method Action approve(Bit#(32) half);

   method Bool isZeroizing;
   method Bool wantsEntropy;
endinterface

function Errand errandIn(Phase phase) =
   case (phase)
      AwaitingInputs: GivingKey;
      Supplying: GivingSecret;
      Storing: TakingKey;
      Emptying: EmptyingSlot;
      default: Resting;
   endcase;

module mkVault#(Controller core, VaultPins pins)(Vault);
   Wire#(Settings) asked <- mkBypassWire;
   RWire#(Command) commanded <- mkRWire;
   RWire#(VaultCommandRegister) ordered <- mkRWire;
   PulseWire hostWrites <- mkPulseWire;
   function Bool told(Command command) = commanded.wget == tagged Valid command;
   function Bool orders(VaultOrder order) = isValid(ordered.wget) && validValue(ordered.wget).order == order;

   Reg#(Phase) phase <- mkConfigReg(Releasing);
   Reg#(Bool) zeroizing <- mkConfigReg(False);
   Reg#(Bool) zeroized <- mkConfigReg(False);
   Reg#(KeySlot) slot <- mkConfigReg(0);
   // No byte has entered the core, and nothing has run, since a wipe that spared none.
   Reg#(Bool) clean <- mkConfigReg(True);
   Reg#(Bool) endedRun <- mkConfigReg(False);
   Reg#(FaultCode) ownFault <- mkConfigReg(NoFault);
   Reg#(UInt#(32)) carryingCycles <- mkClearedReg(core.status.wiping);
   // The slots are swept beside the core's wipe-all, and the list beside that of a reset.
   Reg#(Bool) sweepsSlots <- mkConfigReg(True);
   Reg#(Bool) sweepsList <- mkConfigReg(True);
   Reg#(WipeStep) sweepStep <- mkConfigReg(0);

   Vector#(4, CorePort) ports <- mkCorePorts(core);
   CorePort hostPort = ports[0];
   ApprovedList list <- mkApprovedList(validIf(sweepsList, sweepStep));
   KeySlots slots <- mkKeySlots(slot, validIf(sweepsSlots, sweepStep));
   DeviceSecret secret <- mkDeviceSecret(pins.secret, orders(Lock), zeroizing);
   Admission admission <- mkAdmission(ports[1], core.status, list, sweepsSlots || phase == Zeroizing);
   Manifest manifest = admission.manifest;
   Sources sources = Sources {secret: secret, entropy: pins.entropy, slots: slots};
   Courier courier <- mkCourier(ports[2].bytes, manifest, sources, errandIn(phase), hostWrites);

   Bool coreIsIdle = !core.status.running && !core.status.wiping;
   Bool takesOrders = phase == Open && coreIsIdle;
   Bool strays = core.trace.running && core.trace.fetched && !admission.contains(core.trace.position);

   (* fire_when_enabled, no_implicit_conditions *)
   rule configure;
      Settings settings = asked;
      if (phase != Open) begin
         settings.entry = admission.entry;
         settings.keptWords = 0;
      end
      if (phase == Admitting) settings.cycleLimit = 0;
      core.configure(settings);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule supervise;
      Phase next = phase;
      Maybe#(Command) command = tagged Invalid;
      Maybe#(FaultCode) ending = tagged Invalid;
      case (phase)
         Open:
            if (orders(Admit)) next = Admitting;
            else if (orders(EmptySlot)) next = Emptying;
            else if (orders(Enclose)) begin
               command = validIf(!clean, WipeWork);
               next = clean ? AwaitingInputs : Cleaning;
            end
            else command = commanded.wget;
         Admitting:
            if (!admission.busy) begin
               ending = tagged Valid (admission.admitted ? NoFault : NotApproved);
               next = Open;
            end
         Emptying: if (courier.isOver) next = Open;
         Cleaning: if (coreIsIdle) next = AwaitingInputs;
         AwaitingInputs, Ended:
            if (told(Start)) next = Supplying;
            else if (isValid(commanded.wget)) begin
               command = commanded.wget;
               next = Releasing;
            end
         Supplying:
            if (told(Abort) || courier.fault != NoFault) begin
               command = tagged Valid WipeWork;
               ending = tagged Valid (told(Abort) ? Aborted : courier.fault);
               next = Failing;
            end
            else if (courier.isOver) begin
               command = tagged Valid Start;
               next = Running;
            end
         Running: begin
            command = validIf(strays || told(Abort), Abort);
            ending = validIf(strays, OutOfRange);
            if (core.status.done) next = core.status.pass && manifest.newKey.words != 0 ? Storing : Ended;
         end
         Storing: if (courier.isOver) next = Ended;
         Failing: if (coreIsIdle) next = Ended;
         Releasing: if (coreIsIdle) next = Open;
         Zeroizing: begin
            command = validIf(!core.status.wiping, core.status.running ? Abort : WipeAll);
            if (coreIsIdle) next = Releasing;
         end
      endcase
      phase <= zeroizing ? Zeroizing : next;
      if (command matches tagged Valid .chosen) ports[3].command(chosen);

      if (ending matches tagged Valid .code) begin
         endedRun <= True;
         ownFault <= code;
      end
      else if (isValid(commanded.wget) || orders(Admit) || orders(Enclose) || phase == Zeroizing) begin
         endedRun <= False;
         if (!told(WipeWork) && !orders(Enclose)) ownFault <= NoFault;
      end

      sweepsSlots <= command == tagged Valid WipeAll || (sweepsSlots && sweepStep != maxBound);
      if (sweepStep == maxBound) sweepsList <= False;
      if (sweepsSlots) sweepStep <= sweepStep + 1;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule follow;
      zeroizing <= pins.zeroize;
      if (zeroizing) zeroized <= True;
      if (phase == Releasing || told(WipeAll) || (told(WipeWork) && asked.keptWords == 0)) clean <= True;
      else if (hostWrites || told(Start) || (phase != Open && phase != Emptying)) clean <= False;
      if (phase == Supplying || phase == Storing) carryingCycles <= carryingCycles + 1;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule carryOut (ordered.wget matches tagged Valid .command);
      slot <= command.slot;
      if (command.order == Lock) list.lock;
      if (command.order == Admit) admission.start(asked.entry);
   endrule

   FaultRegister shownFault = phase == Supplying ? unpack(0) : core.fault;
   if (ownFault != NoFault) shownFault.code = ownFault;
   if (ownFault != NoFault && ownFault != OutOfRange) shownFault.address = admission.entry;

   interface Controller host;
      method configure = asked._write;
      method Bool takes(Command command) = takesIn(phase, command, core.takes(command));
      method command = commanded.wset;
      method StatusRegister status;
         StatusRegister shown = shownIn(phase, core.status, endedRun);
         shown.fault = shownFault.code != NoFault;
         return shown;
      endmethod
      method fault = shownFault;
      method Totals totals;
         Totals shown = core.totals;
         shown.cycles = shown.cycles + carryingCycles;
         return shown;
      endmethod
      method Action writeProgram(ProgramAddress address, UInt#(2) part, Bit#(32) data);
         hostPort.writeProgram(address, part, data);
         if (admission.contains(extend(address))) admission.revoke;
      endmethod
      interface BytePort bytes;
         method request = hostPort.bytes.request;
         method response = hostPort.bytes.response;
         method Action write(WordAddress address, ByteMask mask, Word data);
            hostPort.bytes.write(address, mask, data);
            hostWrites.send;
         endmethod
      endinterface
      interface message = core.message;
      interface trace = core.trace;
   endinterface

   method Bool mayRead(WordAddress word) =
      phase == Open || (phase == Ended && core.status.pass && covers(manifest.outputs, word));
   method Bool mayWrite(WordAddress word) = phase == Open || (phase == AwaitingInputs && covers(manifest.inputs, word));
   method Bool mayProgram = phase == Open;

   method VaultStatusRegister status = VaultStatusRegister {
      locked: list.isLocked, hasSecret: isValid(secret), zeroized: zeroized, admitted: admission.admitted,
      enclosed: isEnclosed(phase), fullSlots: unpack(extend(slots.full)),
      approved: truncate(list.length / fromInteger(valueOf(DigestWords)))};

   method Bool obeys(VaultCommandRegister command) = takesOrders && command.slot < fromInteger(valueOf(VaultSlots))
      && (command.order == Enclose ? admission.admitted : elem(command.order, vec(Lock, Admit, EmptySlot)));
   method obey = ordered.wset;
   method Bool takesApproval = takesOrders && list.hasRoom;
   method approve = list.append;

   method Bool isZeroizing = zeroizing;
   method wantsEntropy = courier.wantsEntropy;
endmodule

endpackage
