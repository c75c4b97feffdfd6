// A window of up to 33 bits that moves along a stream of words.
//
// The words lie in a ring of two. A little-endian window moves up the ring. For a big-endian one the bytes and the
// words are laid in the opposite order and it moves down, so no field has to be reversed.
//
// Scheduling: all methods are always ready. `restart` wins over the others.
package BitReader;

export BitReader(..), ItemWidth, Window, Slack, mkBitReader, inOrder;

import Vector :: *;

import ByteMemory :: *;
import ClearedReg :: *;
import Shift :: *;

typedef UInt#(6) ItemWidth;
typedef Bit#(33) Window;
// How many bits have arrived beyond the window. It is negative while the window lacks some.
typedef Int#(8) Slack;

interface BitReader;
   // The stream begins `skipped` bytes into its first word.
   method Action restart(ItemWidth width, Bool big, ByteOffset skipped);
   // Whether this window lacks bits, or with `andNext` the one after it. If so, there is room for a word.
   method Bool wantsWord(Bool andNext);
   // Only a stream's last word may have fewer than 8 bytes.
   method Action put(Word word, UInt#(4) bytes);
   // Instead of a stream: moves the window to a little-endian field within this word.
   method Action putField(Word word, ByteOffset offset);
   method Slack slack;
   // The bits above the width are arbitrary.
   method Window window;
   method Action advance(ItemWidth bits);
endinterface

// Turns bytes from memory's order to that of a number, or back.
function Bit#(n) inOrder(Bool big, Bit#(n) data) provisos (Mul#(count, 8, n));
   Vector#(count, Bit#(8)) bytes = unpack(data);
   return big ? pack(reverse(bytes)) : data;
endfunction

module mkBitReader#(Bool wiping)(BitReader);
   RWire#(Tuple3#(ItemWidth, Bool, ByteOffset)) restarting <- mkRWire;
   RWire#(Word) putting <- mkRWire;
   Wire#(UInt#(4)) bytesPut <- mkDWire(0);
   RWire#(ByteOffset) jumping <- mkRWire;
   RWire#(ItemWidth) advancing <- mkRWire;

   Reg#(ItemWidth) width <- mkClearedReg(wiping);
   Reg#(Bool) big <- mkClearedReg(wiping);
   Vector#(2, Reg#(Word)) ring <- replicateM(mkClearedReg(wiping));
   Reg#(Bit#(1)) nextWord <- mkClearedReg(wiping);
   // The place in the ring of the window's lowest bit.
   Reg#(UInt#(7)) position <- mkClearedReg(wiping);
   Reg#(Slack) spare <- mkClearedReg(wiping);

   function Slack bitsOf(UInt#(n) count) provisos (Add#(n, rest, 8)) = unpack(extend(pack(count)));

   (* fire_when_enabled, no_implicit_conditions *)
   rule fill (putting.wget matches tagged Valid .word);
      ring[nextWord] <= inOrder(big, word);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule move;
      if (restarting.wget matches tagged Valid {.newWidth, .isBig, .skipped}) begin
         Slack lacking = -(bitsOf(skipped) << 3) - bitsOf(newWidth);
         width <= newWidth;
         big <= isBig;
         nextWord <= pack(isBig);
         position <= isBig ? unpack(truncate(pack(lacking))) : extend(skipped) << 3;
         spare <= lacking;
      end
      else begin
         ItemWidth step = fromMaybe(0, advancing.wget);
         if (isValid(putting.wget)) nextWord <= ~nextWord;
         if (jumping.wget matches tagged Valid .offset) begin
            position <= unpack({nextWord, pack(offset), 3'b0});
            spare <= 0;
         end
         else begin
            position <= big ? position - extend(step) : position + extend(step);
            spare <= spare + (bitsOf(bytesPut) << 3) - bitsOf(step);
         end
      end
   endrule

   method Action restart(ItemWidth newWidth, Bool isBig, ByteOffset skipped) =
      restarting.wset(tuple3(newWidth, isBig, skipped));
   method Bool wantsWord(Bool andNext) = spare < 0 || (andNext && spare < bitsOf(width) && spare < 32);

   method Action put(Word word, UInt#(4) bytes);
      putting.wset(word);
      bytesPut <= bytes;
   endmethod

   method Action putField(Word word, ByteOffset offset);
      putting.wset(word);
      jumping.wset(offset);
   endmethod

   method Slack slack = spare;
   method Window window = truncate(rotateDown(1, pack(readVReg(ring)), position));
   method Action advance(ItemWidth bits) = advancing.wset(bits);
endmodule

endpackage
