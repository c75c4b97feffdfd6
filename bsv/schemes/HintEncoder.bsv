// HintBitPack (FIPS 204, algorithm 20): from a bitmap of hints to omega indices and a count for each row.
//
// Scheduling: all methods are always ready, and values come from registers.
package HintEncoder;

export HintUnit(..), Chunk, ChunkAddress(..), chunkAt, chunkMask, mkHintEncoder, mkNoHintUnit;

import Vector :: *;

import Assertion :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import Isa :: *;
import StreamOperands :: *;

interface HintUnit;
   method Action start(HintsInstruction instruction, StreamOperands operands);
   method Bool busy;
   method Maybe#(Flag) raised;
endinterface

module mkNoHintUnit(HintUnit);
   method Action start(HintsInstruction instruction, StreamOperands operands) = noAction;
   method Bool busy = False;
   method Maybe#(Flag) raised = tagged Invalid;
endmodule

// The bitmap is handled 16 hints at a time.
typedef Bit#(16) Chunk;

typedef struct {
   WordAddress word;
   UInt#(2) quarter;
} ChunkAddress deriving (Bits);

function ChunkAddress chunkAt(WordAddress bitmap, UInt#(8) number) =
   ChunkAddress {word: bitmap + extend(number >> 2), quarter: truncate(number)};

function ByteMask chunkMask(ChunkAddress address) = 3 << {pack(address.quarter), 1'b0};

typedef enum {Idle, Request, Load, Scan, Count, Pad} Phase deriving (Bits, Eq);

module mkHintEncoder#(BytePort memory, Bool wiping)(HintUnit);
   RWire#(Tuple2#(HintsInstruction, StreamOperands)) starting <- mkRWire;

   Reg#(Phase) phase <- mkClearedReg(wiping);
   Reg#(HintsInstruction) job <- mkClearedReg(wiping);
   Reg#(WordAddress) bitmap <- mkClearedReg(wiping);
   Reg#(ByteAddress) list <- mkClearedReg(wiping);
   // The chunk that is being scanned: its row, then its place in the row. The memory's response holds the next one.
   Reg#(UInt#(8)) chunkNumber <- mkClearedReg(wiping);
   Reg#(Chunk) pending <- mkClearedReg(wiping);
   Reg#(UInt#(8)) listed <- mkClearedReg(wiping);

   UInt#(4) row = truncate(chunkNumber >> 4);
   UInt#(4) place = truncate(chunkNumber);
   Bool listIsFull = listed == job.omega;
   Bool lists = phase == Scan && pending != 0;

   mkAssertion("the hint encoder starts only when it is idle", isValid(starting.wget) && !wiping, phase == Idle);

   // What it reads beyond the bitmap is not used.
   function Action nextChunk = action
      Vector#(4, Chunk) chunks = unpack(memory.response);
      pending <= chunks[chunkAt(bitmap, chunkNumber + 1).quarter];
      chunkNumber <= chunkNumber + 1;
      memory.request(chunkAt(bitmap, chunkNumber + 2).word);
   endaction;

   (* fire_when_enabled, no_implicit_conditions *)
   rule step;
      case (phase)
         Idle:
            if (starting.wget matches tagged Valid {.instruction, .operands}) begin
               job <= instruction;
               bitmap <= wordOf(operands.source);
               list <= operands.target;
               chunkNumber <= maxBound;
               listed <= 0;
               phase <= Request;
            end
         Request: begin
            memory.request(bitmap);
            phase <= job.rows == 0 ? Pad : Load;
         end
         Load: begin
            nextChunk;
            phase <= Scan;
         end
         Scan: begin
            Chunk rest = pending & (pending - 1);
            if (lists && !listIsFull) listed <= listed + 1;
            if (rest != 0) pending <= rest;
            else if (place == maxBound) phase <= Count;
            else nextChunk;
         end
         Count:
            if (row + 1 == job.rows) phase <= Pad;
            else begin
               nextChunk;
               phase <= Scan;
            end
         Pad:
            if (listIsFull) phase <= Idle;
            else listed <= listed + 1;
      endcase
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule store (phase == Count || ((lists || phase == Pad) && !listIsFull));
      UInt#(4) lowestHint = truncate(countZerosLSB(pending));
      UInt#(9) position = phase == Count ? extend(job.omega) + extend(row) : extend(listed);
      Bit#(8) value =
         case (phase)
            Scan: ({pack(place), pack(lowestHint)});
            Count: pack(listed);
            default: 0;
         endcase;
      writeByte(memory, list + extend(position), value);
   endrule

   method Action start(HintsInstruction instruction, StreamOperands operands) =
      starting.wset(tuple2(instruction, operands));
   method Bool busy = phase != Idle;
   method Maybe#(Flag) raised = lists && listIsFull ? tagged Valid job.flag : tagged Invalid;
endmodule

endpackage
