// HintBitUnpack (FIPS 204, algorithm 21). It takes only the one encoding that HintBitPack gives: counts that never
// fall and stay within omega, indices that rise within a row, and zeros after the last index.
//
// Scheduling: all methods are always ready, and values come from registers.
package HintDecoder;

export mkHintDecoder;

import Assertion :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import HintEncoder :: *;
import Isa :: *;
import StreamOperands :: *;

typedef enum {Idle, ReadCount, ReadIndex, ReadPadding, Malformed} Phase deriving (Bits, Eq);
// A phase's first byte takes two cycles to arrive. Each state's code is how far the requests are ahead of that byte.
typedef enum {Request, Load, Ready} Fetch deriving (Bits, Eq);

module mkHintDecoder#(BytePort memory, Bool wiping)(HintUnit);
   RWire#(Tuple2#(HintsInstruction, StreamOperands)) starting <- mkRWire;

   Reg#(Phase) phase <- mkClearedReg(wiping);
   Reg#(Fetch) fetch <- mkClearedReg(wiping);
   Reg#(HintsInstruction) job <- mkClearedReg(wiping);
   Reg#(WordAddress) bitmap <- mkClearedReg(wiping);
   Reg#(ByteAddress) list <- mkClearedReg(wiping);
   Reg#(ByteOffset) offset <- mkClearedReg(wiping);
   Reg#(UInt#(8)) value <- mkClearedReg(wiping);
   // The chunk that is being built: its row, then its place in the row.
   Reg#(UInt#(8)) chunkNumber <- mkClearedReg(wiping);
   Reg#(Chunk) chunk <- mkClearedReg(wiping);
   Reg#(UInt#(8)) position <- mkClearedReg(wiping);
   Reg#(UInt#(8)) rowEnd <- mkClearedReg(wiping);

   UInt#(4) row = truncate(chunkNumber >> 4);
   UInt#(4) place = truncate(chunkNumber);
   Bool isInChunk = position != rowEnd && truncate(value >> 4) == place;
   Bool takesByte = phase == ReadPadding || (phase == ReadIndex && isInChunk);

   mkAssertion("the hint decoder starts only when it is idle", isValid(starting.wget) && !wiping, phase == Idle);

   function Action continueWith(Phase next) = action
      phase <= next;
      fetch <= Request;
   endaction;

   (* fire_when_enabled, no_implicit_conditions *)
   rule accept (phase == Idle &&& starting.wget matches tagged Valid {.instruction, .operands});
      job <= instruction;
      bitmap <= wordOf(operands.source);
      list <= operands.target;
      chunkNumber <= 0;
      chunk <= 0;
      position <= 0;
      continueWith(ReadCount);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule readAhead (phase != Idle && (fetch != Ready || takesByte));
      UInt#(9) index = phase == ReadCount ? extend(job.omega) + extend(row) : extend(position);
      ByteAddress address = list + extend(index) + unpack(extend(pack(fetch)));
      memory.request(wordOf(address));
      offset <= offsetOf(address);
      if (fetch != Request) value <= unpack(byteOf(memory.response, offset));
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule awaitByte (phase != Idle && fetch != Ready);
      fetch <= fetch == Request ? Load : Ready;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule readCount (phase == ReadCount && fetch == Ready);
      rowEnd <= value;
      if (row == job.rows) continueWith(ReadPadding);
      else continueWith(value < position || value > job.omega ? Malformed : ReadIndex);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule readIndex (phase == ReadIndex && fetch == Ready);
      UInt#(4) hint = truncate(value);
      if (isInChunk) begin
         chunk <= chunk | (1 << hint);
         position <= position + 1;
         phase <= (chunk & ('1 << hint)) == 0 ? ReadIndex : Malformed;
      end
      else begin
         ChunkAddress address = chunkAt(bitmap, chunkNumber);
         memory.write(address.word, chunkMask(address), repeated(chunk));
         chunk <= 0;
         chunkNumber <= chunkNumber + 1;
         // An index that is left over belongs to an earlier chunk.
         if (place == maxBound) continueWith(position == rowEnd ? ReadCount : Malformed);
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule readPadding (phase == ReadPadding && fetch == Ready);
      position <= position + 1;
      phase <= position == job.omega ? Idle : (value == 0 ? ReadPadding : Malformed);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule giveUp (phase == Malformed && fetch == Ready);
      continueWith(Idle);
   endrule

   method Action start(HintsInstruction instruction, StreamOperands operands) =
      starting.wset(tuple2(instruction, operands));
   method Bool busy = phase != Idle;
   method Maybe#(Flag) raised = phase == Malformed ? tagged Valid job.flag : tagged Invalid;
endmodule

endpackage
