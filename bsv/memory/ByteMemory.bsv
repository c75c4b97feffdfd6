// The byte memory: 64-bit words, with one read and one write a cycle, or with `singlePortRams` one of the two.
// A write changes any set of a word's bytes.
//
// Scheduling: all methods are always ready. Its users take turns.
package ByteMemory;

export ByteMemory(..), BytePort(..), ByteAddress, WordAddress, ByteOffset, ByteMask, Word, KeptWords;
export mkByteMemory, wordOf, offsetOf, byteOf, byteMask, masked, repeated, writeByte;

import ConfigReg :: *;
import Vector :: *;

import Assertion :: *;
import Config :: *;
import Isa :: *;
import Ram :: *;
import Wipe :: *;

typedef Bit#(64) Word;
// Instructions and the host can name a whole page, even where the memory is smaller.
typedef UInt#(TLog#(TMax#(ByteCount, PageBytes))) ByteAddress;
typedef UInt#(TSub#(SizeOf#(ByteAddress), 3)) WordAddress;
typedef UInt#(3) ByteOffset;
typedef Bit#(8) ByteMask;
// From none to all.
typedef UInt#(TAdd#(SizeOf#(WordAddress), 1)) KeptWords;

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

function Word masked(Word word, ByteMask mask);
   function Bit#(8) kept(Integer i) = mask[i] == 1 ? byteOf(word, fromInteger(i)) : 0;
   Vector#(8, Bit#(8)) bytes = genWith(kept);
   return pack(bytes);
endfunction

interface BytePort;
   method Action request(WordAddress address);
   // The word as it was before that cycle's write, from the next cycle until any port's next request.
   method Word response;
   method Action write(WordAddress address, ByteMask mask, Word data);
endinterface

function Action writeByte(BytePort port, ByteAddress address, Bit#(8) value) =
   port.write(wordOf(address), 1 << offsetOf(address), repeated(value));

interface ByteMemory#(numeric type users);
   interface Vector#(users, BytePort) ports;
   // Spares the words below `keep`, and overrides the ports.
   method Action wipe(WipeStep step, KeptWords keep);
endinterface

// Successive words lie in successive RAMs, so that a wipe zeroes a row of them in a step.
typedef TDiv#(TDiv#(ByteCount, 8), TExp#(SizeOf#(WipeStep))) Columns;

typedef struct {
   WipeStep row;
   UInt#(TLog#(Columns)) column;
} Place deriving (Bits);

// All zeros is no access, so the ports' accesses merge by OR.
typedef struct {
   Bool wanted;
   Place place;
} Read deriving (Bits);

typedef struct {
   ByteMask mask;
   Place place;
   Word data;
} Write deriving (Bits);

function t merged(Vector#(n, Wire#(t)) wires) provisos (Bits#(t, size)) =
   unpack(foldr(\| , 0, map(pack, readVReg(wires))));

function Place placeOf(WordAddress address) = unpack(truncate(pack(address)));

module mkByteMemory(ByteMemory#(users));
   Vector#(Columns, MaskedRam#(WipeStep, 8, Word)) columns <- replicateM(mkMaskedRam);
   Reg#(UInt#(TLog#(Columns))) responder <- mkConfigRegU;
   Vector#(users, Wire#(Read)) reads <- replicateM(mkDWire(unpack(0)));
   Vector#(users, Wire#(Write)) writes <- replicateM(mkDWire(unpack(0)));
   RWire#(Tuple2#(WipeStep, KeptWords)) wiped <- mkRWire;
   Bool wiping = isValid(wiped.wget);
   match {.step, .keep} = validValue(wiped.wget);

   function Bool isRead(Wire#(Read) read) = read.wanted;
   function Bool isWrite(Wire#(Write) write) = write.mask != 0;
   mkAssertion("one port reads the byte memory at a time", !wiping, atMostOne(map(isRead, reads)));
   mkAssertion("one port writes the byte memory at a time", !wiping, atMostOne(map(isWrite, writes)));

   // A wipe reads behind its write, which leaves a wiped word in each RAM's output register.
   (* fire_when_enabled, no_implicit_conditions *)
   rule fetch;
      Read read = wiping ? Read {wanted: True, place: Place {row: step ^ 1, column: 0}} : merged(reads);
      if (read.wanted) responder <= read.place.column;
      for (Integer i = 0; i < valueOf(Columns); i = i + 1)
         if (wiping || (read.wanted && read.place.column == fromInteger(i))) columns[i].request(read.place.row);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule store;
      Write write = merged(writes);
      Place firstWiped = placeOf(truncate(keep));
      Bool sparesRow = keep >> valueOf(SizeOf#(Place)) != 0 || step < firstWiped.row;
      for (Integer i = 0; i < valueOf(Columns); i = i + 1) begin
         Bool spared = sparesRow || (step == firstWiped.row && fromInteger(i) < firstWiped.column);
         if (wiping) columns[i].write(step, spared ? 0 : '1, 0);
         else columns[i].write(write.place.row, write.place.column == fromInteger(i) ? write.mask : 0, write.data);
      end
   endrule

   function BytePort port(Integer i) =
      interface BytePort;
         method Action request(WordAddress address) = reads[i]._write(Read {wanted: True, place: placeOf(address)});
         method Word response = columns[responder].response;
         method Action write(WordAddress address, ByteMask mask, Word data) =
            writes[i]._write(Write {mask: mask, place: placeOf(address), data: data});
      endinterface;

   interface ports = genWith(port);
   method Action wipe(WipeStep now, KeptWords kept) = wiped.wset(tuple2(now, kept));
endmodule

endpackage
