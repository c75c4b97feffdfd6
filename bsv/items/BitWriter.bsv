// Joins fields of up to 32 bits, one a cycle, and writes them to the byte memory half a word at a time. It never
// stalls.
//
// Scheduling: all methods are always ready, and values come from registers.
package BitWriter;

export BitWriter(..), Item, mkBitWriter;

import BitReader :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import Shift :: *;

typedef Bit#(32) Item;

interface BitWriter;
   method Action restart(WordAddress target, ItemWidth width, Bool big);
   // Takes the low `width` bits.
   method Action put(Item item);
   // Writes the whole bytes that are left over, if any. Not in the cycle of a `put`.
   method Action flush;
   method Bool busy;
endinterface

module mkBitWriter#(BytePort memory, Bool wiping)(BitWriter);
   RWire#(Tuple3#(WordAddress, ItemWidth, Bool)) restarting <- mkRWire;
   RWire#(Item) putting <- mkRWire;
   PulseWire flushing <- mkPulseWire;

   Reg#(ItemWidth) width <- mkClearedReg(wiping);
   Reg#(Bool) big <- mkClearedReg(wiping);
   // The bits that the current half has been promised.
   Reg#(UInt#(5)) filled <- mkClearedReg(wiping);

   // Zero when there is none, so that it can always be ORed in.
   Reg#(Item) item <- mkClearedReg(wiping || !isValid(putting.wget));
   Reg#(UInt#(6)) turn <- mkClearedReg(wiping);
   // The bytes to write once the item is in.
   Reg#(Bit#(4)) completed <- mkClearedReg(wiping);
   Reg#(Item) pending <- mkClearedReg(wiping || isValid(restarting.wget));

   Reg#(Item) half <- mkClearedReg(wiping);
   Reg#(Bit#(4)) halfMask <- mkClearedReg(wiping);
   Reg#(UInt#(TAdd#(SizeOf#(WordAddress), 1))) halfAddress <- mkClearedReg(wiping);

   (* fire_when_enabled, no_implicit_conditions *)
   rule configure (restarting.wget matches tagged Valid {.*, .newWidth, .isBig});
      width <= newWidth;
      big <= isBig;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule accept;
      UInt#(6) reach = extend(filled) + width;
      item <= validValue(putting.wget) & lowBits(width);
      turn <= big ? 32 - reach : extend(filled);
      if (flushing) begin
         filled <= 0;
         completed <= lowBits(filled >> 3);
      end
      else begin
         if (isValid(putting.wget)) filled <= truncate(reach);
         completed <= isValid(putting.wget) && reach >= 32 ? '1 : 0;
      end
   endrule

   // In either order, the turn leaves what belongs to this half below what belongs to the next.
   (* fire_when_enabled, no_implicit_conditions *)
   rule gather;
      Word turned = rotateUp(extend(item), turn);
      Item joined = pending | turned[31:0];
      pending <= completed != 0 ? turned[63:32] : joined;
      half <= inOrder(big, joined);
      halfMask <= completed;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule store;
      ByteMask mask = lsb(halfAddress) == 1 ? {halfMask, 4'b0} : extend(halfMask);
      if (halfMask != 0) memory.write(truncate(halfAddress >> 1), mask, repeated(half));
      if (restarting.wget matches tagged Valid {.target, .*, .*}) halfAddress <= extend(target) << 1;
      else if (halfMask != 0) halfAddress <= halfAddress + 1;
   endrule

   method Action restart(WordAddress target, ItemWidth newWidth, Bool isBig) =
      restarting.wset(tuple3(target, newWidth, isBig));
   method Action put(Item next) = putting.wset(next);
   method Action flush = flushing.send;
   method Bool busy = filled != 0 || completed != 0 || halfMask != 0;
endmodule

endpackage
