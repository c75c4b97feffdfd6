// The byte memory: 64-bit words, with one read and one write a cycle, each of any set of a word's bytes.
//
// Scheduling: all methods are always ready. Its users take turns: in a cycle at most one port reads and at most one
// writes, and never the same byte.
package ByteMemory;

export ByteMemory(..), BytePort(..), ByteAddress, WordAddress, ByteOffset, ByteMask, Word;
export mkByteMemory, wordOf, offsetOf, byteOf, byteMask, repeated, requestByte, writeByte;

import Vector :: *;

import ClearedReg :: *;
import Isa :: *;
import Ram :: *;

typedef Bit#(64) Word;
typedef UInt#(TLog#(ByteCount)) ByteAddress;
typedef UInt#(TLog#(TDiv#(ByteCount, 8))) WordAddress;
typedef UInt#(3) ByteOffset;
typedef Bit#(8) ByteMask;

function WordAddress wordOf(ByteAddress address) = truncate(address >> 3);
function ByteOffset offsetOf(ByteAddress address) = truncate(address);

function Bit#(8) byteOf(Word word, ByteOffset offset);
   Vector#(8, Bit#(8)) bytes = unpack(word);
   return bytes[offset];
endfunction

function Word repeated(Bit#(n) pattern) provisos (Mul#(copies, n, 64));
   Vector#(copies, Bit#(n)) copied = replicate(pattern);
   return pack(copied);
endfunction

// The bytes from `first` up to, but not including, `limit`.
function ByteMask byteMask(ByteOffset first, UInt#(4) limit) = ('1 << first) & ~('1 << limit);

interface BytePort;
   method Action request(WordAddress address, ByteMask mask);
   // The requested bytes, from the next cycle until any port requests them again.
   method Word response;
   method Action write(WordAddress address, ByteMask mask, Word data);
endinterface

function Action requestByte(BytePort port, ByteAddress address) = port.request(wordOf(address), 1 << offsetOf(address));

function Action writeByte(BytePort port, ByteAddress address, Bit#(8) value) =
   port.write(wordOf(address), 1 << offsetOf(address), repeated(value));

interface ByteMemory#(numeric type users);
   interface Vector#(users, BytePort) ports;
   // Spares the words below `keep`.
   method Action wipe(WipeStep step, UInt#(12) keep);
endinterface

// An empty mask means no access, so the ports' accesses merge by OR.
typedef struct {
   WordAddress address;
   ByteMask mask;
} Access deriving (Bits);

function t merged(Vector#(n, Wire#(t)) wires) provisos (Bits#(t, size)) =
   unpack(foldr(\| , 0, map(pack, readVReg(wires))));

module mkByteMemory(ByteMemory#(users));
   Vector#(8, Ram#(WordAddress, Bit#(8))) columns <- replicateM(mkRam);
   Vector#(users, Wire#(Access)) reads <- replicateM(mkDWire(unpack(0)));
   Vector#(users, Wire#(Access)) writes <- replicateM(mkDWire(unpack(0)));
   Vector#(users, Wire#(Word)) written <- replicateM(mkDWire(0));
   RWire#(Access) wiping <- mkRWire;

   (* fire_when_enabled, no_implicit_conditions *)
   rule access;
      Access read = merged(reads);
      Access write = merged(writes);
      Word data = merged(written);
      if (wiping.wget matches tagged Valid .wiped) begin
         // Reading behind the write leaves a wiped word in the RAMs' output registers.
         read = Access {address: wiped.address ^ 1, mask: '1};
         write = wiped;
         data = 0;
      end
      for (Integer i = 0; i < 8; i = i + 1) begin
         if (read.mask[i] == 1) columns[i].request(read.address);
         if (write.mask[i] == 1) columns[i].write(write.address, byteOf(data, fromInteger(i)));
      end
   endrule

   function Bit#(8) responseOf(Ram#(WordAddress, Bit#(8)) column) = column.response;

   function BytePort port(Integer i) =
      interface BytePort;
         method Action request(WordAddress address, ByteMask mask) =
            reads[i]._write(Access {address: address, mask: mask});
         method Word response = pack(map(responseOf, columns));
         method Action write(WordAddress address, ByteMask mask, Word data);
            writes[i] <= Access {address: address, mask: mask};
            written[i] <= data;
         endmethod
      endinterface;

   interface ports = genWith(port);

   method Action wipe(WipeStep step, UInt#(12) keep) =
      wiping.wset(Access {address: step, mask: extend(step) >= keep ? '1 : 0});
endmodule

endpackage
