// Cuts little-endian fields of up to 13 bits from a stream of 16-bit chunks, and joins them into one, a field a cycle.
// A polynomial's fields fill whole chunks, so neither needs a restart.
//
// Scheduling: all methods are always ready, and the `Bool`s come from registers.
package SerialFields;

export FieldCutter(..), FieldJoiner(..), Chunk, Width, mkFieldCutter, mkFieldJoiner;

import ClearedReg :: *;
import Saber :: *;
import Shift :: *;

typedef Bit#(16) Chunk;
typedef UInt#(4) Width;

interface FieldCutter;
   method Bool needsChunk;
   // Takes `next` only if it needs it.
   method ActionValue#(Residue) cut(Chunk next);
endinterface

interface FieldJoiner;
   // The next field completes a chunk.
   method Bool givesChunk;
   method ActionValue#(Chunk) add(Residue field);
endinterface

module mkFieldCutter#(Width width, Bool wiping)(FieldCutter);
   // Of the last chunk, the top `left` bits are unread.
   Reg#(Bit#(15)) last <- mkClearedReg(wiping);
   Reg#(Width) left <- mkClearedReg(wiping);

   method Bool needsChunk = left < width;

   method ActionValue#(Residue) cut(Chunk next);
      left <= left - width;
      if (left < width) last <= truncateLSB(next);
      return truncate(shiftDown(1, {next, last}, ~left)) & lowBits(width);
   endmethod
endmodule

module mkFieldJoiner#(Width width, Bool wiping)(FieldJoiner);
   Reg#(Bit#(15)) pending <- mkClearedReg(wiping);
   Reg#(Width) level <- mkClearedReg(wiping);
   Bool completes = width > ~level;

   method givesChunk = completes;

   method ActionValue#(Chunk) add(Residue field);
      Bit#(31) joined = extend(pending) | shiftUp(1, extend(field & lowBits(width)), level);
      level <= level + width;
      pending <= completes ? truncateLSB(joined) : truncate(joined);
      return truncate(joined);
   endmethod
endmodule

endpackage
