// Copies a job's program, key and inputs into an idle core, and remembers which programs that core holds.
package Loader;

export Loader(..), mkLoader;

import ConfigReg :: *;
import Vector :: *;

import ByteMemory :: *;
import Controller :: *;
import HalfWords :: *;
import Job :: *;
import MemoryReader :: *;
import ProgramMemory :: *;
import QueueMap :: *;
import Ram :: *;
import Window :: *;

interface Loader;
   method Bool isIdle;
   // Guarded by `isIdle`.
   method Action start(Bool withKey);
endinterface

// Programs that start in one page of program memory share a place for their tags.
typedef UInt#(5) Page;

// The key, then the inputs.
typedef 5 Transfers;

typedef enum {Forgetting, Idle, LookingUp, LoadingCode, LoadingBytes} Phase deriving (Bits, Eq);

// Once `troubled`, it only waits for the words that are on their way.
module mkLoader#(Controller core, ReadPort memory, Descriptor job, Bool troubled, Bool forgetsPrograms)(Loader);
   Vector#(Transfers, Transfer) transfers = cons(job.key, job.inputs);
   Page page = truncate(job.code.entry >> 5);

   Reg#(Phase) phase <- mkConfigReg(Forgetting);
   Ram#(Page, Bit#(64)) tags <- mkRam;
   Reg#(Page) swept <- mkConfigReg(0);
   HalfWords halves <- mkHalfWords(memory);
   Reg#(ProgramAddress) instruction <- mkConfigReg(0);
   Reg#(UInt#(2)) part <- mkConfigReg(0);
   Reg#(UInt#(3)) nextTransfer <- mkConfigReg(0);
   Reg#(WordAddress) address <- mkConfigReg(0);
   RWire#(Bool) started <- mkRWire;

   // It is over long before the core's own wipe. Reading behind the write clears the RAM's output too.
   (* fire_when_enabled, no_implicit_conditions *)
   rule forget (phase == Forgetting);
      tags.write(swept, 0);
      tags.request(swept ^ 1);
      swept <= swept + 1;
      if (swept == maxBound) phase <= Idle;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule await (phase == Idle);
      if (forgetsPrograms) phase <= Forgetting;
      else if (started.wget matches tagged Valid .withKey) begin
         tags.request(page);
         nextTransfer <= withKey ? 0 : 1;
         phase <= LookingUp;
      end
   endrule

   (* fire_when_enabled *)
   rule lookUp (phase == LookingUp);
      if (job.codeTag != 0 && tags.response == job.codeTag) phase <= LoadingBytes;
      else begin
         // Three for each instruction. As a product, it would take a DSP.
         UInt#(13) halfCount = (extend(job.code.length) << 1) + extend(job.code.length);
         memory.start(Span {offset: job.code.offset, words: truncate((halfCount + 1) >> 1)});
         instruction <= job.code.entry;
         part <= 0;
         phase <= LoadingCode;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule loadCode (phase == LoadingCode);
      if (halves.half matches tagged Valid .half) begin
         core.writeProgram(instruction, part, half);
         halves.next(part == 2 && instruction + 1 == job.code.entry + truncate(job.code.length));
         part <= part == 2 ? 0 : part + 1;
         if (part == 2) instruction <= instruction + 1;
      end
      else if (memory.isIdle) begin
         tags.write(page, troubled ? 0 : job.codeTag);
         phase <= LoadingBytes;
      end
   endrule

   (* fire_when_enabled *)
   rule loadBytes (phase == LoadingBytes);
      if (memory.word matches tagged Valid .word) begin
         core.bytes.write(address, '1, word);
         memory.next;
         address <= address + 1;
      end
      else if (memory.isIdle && (troubled || nextTransfer == fromInteger(valueOf(Transfers)))) phase <= Idle;
      else if (memory.isIdle) begin
         Transfer transfer = transfers[nextTransfer];
         if (transfer.words != 0) memory.start(spanOf(transfer));
         address <= transfer.address;
         nextTransfer <= nextTransfer + 1;
      end
   endrule

   method Bool isIdle = phase == Idle;
   method Action start(Bool withKey) if (phase == Idle) = started.wset(withKey);
endmodule

endpackage
