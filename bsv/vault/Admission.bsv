// Admits a program: has the core hash it where the host left it, in byte memory, looks for the digest on the list, and
// copies those same bytes to program memory. The host is locked out throughout.
//
// Scheduling: all methods are always ready, and values come from registers. `cancelled` holds it idle.
package Admission;

export Admission(..), mkAdmission;

import BuildVector :: *;
import Vector :: *;

import ApprovedList :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import Config :: *;
import CorePorts :: *;
import Isa :: *;
import Maybes :: *;
import ProgramMemory :: *;
import RegisterMap :: *;
import Sequencer :: *;
import VaultMap :: *;

interface Admission;
   method Action start(ProgramAddress entry);
   method Bool busy;

   method Bool admitted;
   method ProgramAddress entry;
   method Manifest manifest;
   method Bool contains(Position position);
   method Action revoke;
endinterface

typedef enum {Idle, Reading, Planting, Starting, Hashing, Searching, Copying} Step deriving (Bits, Eq);

Integer manifestWords = valueOf(ManifestWords);
Integer digestBytes = 8 * valueOf(DigestWords);
Integer digestAddress = valueOf(ByteCount) - digestBytes;

// It runs where the program will lie, and takes three places even if the program is shorter.
function Vector#(3, InstructionWord) hasher(Position instructions);
   BytesInstruction hash = unpack(0);
   hash.op = Hash;
   hash.hash = Sha3_256;
   hash.length = fromInteger(8 * manifestWords) + (extend(instructions) << 3) + (extend(instructions) << 2);
   BytesInstruction squeeze = unpack(0);
   squeeze.op = Squeeze;
   squeeze.target = fromInteger(digestAddress);
   squeeze.length = fromInteger(digestBytes);
   ControlInstruction halt = unpack(0);
   halt.op = Halt;
   return vec(bytesWord(hash), bytesWord(squeeze), controlWord(halt));
endfunction

module mkAdmission#(CorePort core, StatusRegister status, ApprovedList list, Bool cancelled)(Admission);
   RWire#(ProgramAddress) starting <- mkRWire;
   PulseWire revoking <- mkPulseWire;

   Reg#(Step) step <- mkClearedReg(cancelled);
   Reg#(Bool) isAdmitted <- mkClearedReg(cancelled || revoking);
   Reg#(ProgramAddress) first <- mkClearedReg(cancelled);
   Reg#(Manifest) stated <- mkClearedReg(cancelled);
   // A step's reads so far. The answer to the latest is on the memory's output.
   Reg#(UInt#(12)) reads <- mkClearedReg(cancelled);
   Reg#(Bool) matching <- mkClearedReg(cancelled);
   Reg#(Position) instruction <- mkClearedReg(cancelled);
   Reg#(UInt#(2)) part <- mkClearedReg(cancelled);

   Position length = stated.outline.length;
   UInt#(12) limit = extend(first) + extend(length);
   Bool isSound = stated.outline.format == vaultFormat && length != 0 && limit <= fromInteger(valueOf(ProgramLength))
      && stated.newKey.words <= fromInteger(valueOf(VaultSlotWords));

   (* fire_when_enabled, no_implicit_conditions *)
   rule advance (!cancelled);
      Step next = step;
      Maybe#(WordAddress) wanted = tagged Invalid;
      Maybe#(Bit#(32)) written = tagged Invalid;
      ProgramAddress place = truncate(instruction);
      UInt#(2) digestWord = truncate(reads);
      case (step)
         Idle: if (starting.wget matches tagged Valid .chosen) begin
            first <= chosen;
            isAdmitted <= False;
            next = Reading;
         end
         Reading: begin
            wanted = tagged Valid truncate(reads);
            UInt#(TLog#(ManifestWords)) latest = truncate(reads - 1);
            if (reads != 0) stated <= unpackManifest(update(packManifest(stated), latest, core.bytes.response));
            if (reads == fromInteger(manifestWords)) next = Planting;
         end
         Planting: begin
            Vector#(3, Bit#(32)) parts = unpack(hasher(length)[pack(instruction)[1:0]]);
            written = tagged Valid parts[part];
            if (instruction == 2 && part == 2) next = Starting;
         end
         Starting: begin
            core.command(Start);
            next = Hashing;
         end
         // The hasher's halt becomes illegal. Where no program replaces it, it would give any run PASS.
         Hashing: begin
            place = 2;
            written = validIf(status.done, 0);
            if (status.done) next = status.pass && isSound && list.isLocked ? Searching : Idle;
         end
         Searching: begin
            wanted = tagged Valid (fromInteger(div(digestAddress, 8)) + extend(digestWord));
            list.request(truncate(reads));
            matching <= reads != 0 && (digestWord == 1 || matching) && core.bytes.response == list.response;
            if (digestWord == 1 && matching) next = Copying;
            else if (reads > extend(list.length)) next = Idle;
         end
         Copying: begin
            wanted = tagged Valid (fromInteger(manifestWords) + truncate(reads >> 1));
            Vector#(2, Bit#(32)) halves = unpack(core.bytes.response);
            if (reads != 0) written = tagged Valid halves[~lsb(reads)];
            if (instruction + 1 == length && part == 2) begin
               isAdmitted <= True;
               next = Idle;
            end
         end
      endcase

      if (wanted matches tagged Valid .word) core.bytes.request(word);
      if (written matches tagged Valid .data) core.writeProgram(first + place, part, data);
      step <= next;
      reads <= next == step && isValid(wanted) ? reads + 1 : 0;
      if (next != step || isValid(written)) begin
         part <= next != step || part == 2 ? 0 : part + 1;
         instruction <= next != step ? 0 : instruction + (part == 2 ? 1 : 0);
      end
   endrule

   method start = starting.wset;
   method Bool busy = step != Idle;
   method Bool admitted = isAdmitted;
   method ProgramAddress entry = first;
   method Manifest manifest = stated;
   method Bool contains(Position position) = position >= extend(first) && extend(position) < limit;
   method Action revoke = revoking.send;
endmodule

endpackage
