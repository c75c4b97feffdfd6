// Cuts a stream of 64-bit words into rows of `lanes` little-endian fields of any width up to 24 bits.
//
// Scheduling: all methods are always ready, and values come from registers. `restart` and `wipe` win over the others.
package Unpacker;

export Unpacker(..), Field, FieldWidth, mkUnpacker;

import Vector :: *;

import Assertion :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import Shift :: *;

typedef Bit#(24) Field;
typedef UInt#(5) FieldWidth;

// It takes up to `burst` words a cycle, a power of two.
interface Unpacker#(numeric type lanes, numeric type burst);
   // Drops what is left over.
   method Action restart(FieldWidth width);
   // Whether there is room for one more word, besides one that may be on its way, and whether then for a whole burst.
   method Bool hasRoom(Bool oneOnItsWay);
   method Bool takesBurst;
   // Takes all of the words, or else the first.
   method Action put(Vector#(burst, Word) words, Bool whole);
   method Bool hasRow;
   method Action take;
   // The row that was taken two cycles ago.
   method Vector#(lanes, Field) fields;
   method Action wipe;
endinterface

// A row is a whole number of units of `lanes` bits, and a ring of `lanes` words holds 64 units.
typedef UInt#(7) Units;

module mkUnpacker(Unpacker#(lanes, burst))
   provisos (Mul#(lanes, 24, rowBits), Mul#(lanes, 64, ringBits),
             Add#(rowBits, spareBits, ringBits), Add#(24, restBits, rowBits));
   Integer unit = valueOf(lanes);
   Integer unitsPerWord = div(64, unit);
   Integer burstLength = valueOf(burst);
   // The words that each `put` needs room for. A ring of fewer than four bursts would run dry if it waited for more.
   Integer reserved = unit < 4 * burstLength ? 1 : burstLength;
   function Units roomFor(Integer words) = fromInteger(64 - words * unitsPerWord);

   PulseWire wiping <- mkPulseWire;
   RWire#(FieldWidth) restarting <- mkRWire;
   RWire#(Tuple2#(Vector#(burst, Word), Bool)) putting <- mkRWire;
   PulseWire taking <- mkPulseWire;
   Bool clear = wiping || isValid(restarting.wget);

   Reg#(FieldWidth) width <- mkClearedReg(wiping);
   Vector#(lanes, Reg#(Word)) ring <- replicateM(mkClearedReg(wiping));
   Reg#(UInt#(TLog#(lanes))) nextWord <- mkClearedReg(clear);
   Reg#(UInt#(6)) firstUnit <- mkClearedReg(clear);
   Reg#(Units) level <- mkClearedReg(clear);

   Reg#(Bool) windowValid <- mkClearedReg(wiping);
   Reg#(Bit#(rowBits)) window <- mkClearedReg(wiping);
   Vector#(lanes, Reg#(Field)) row <- replicateM(mkClearedReg(wiping));

   mkAssertion("the unpacker has room for what is put", isValid(putting.wget) && !clear,
      level <= (tpl_2(validValue(putting.wget)) ? roomFor(burstLength) : roomFor(reserved)));
   mkAssertion("the unpacker has the row that is taken", taking && !clear, level >= extend(width));

   (* fire_when_enabled, no_implicit_conditions *)
   rule configure (restarting.wget matches tagged Valid .chosen);
      width <= chosen;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule fill (putting.wget matches tagged Valid {.words, .whole});
      // Turning the burst once gives each place in the ring a single source. Words not taken land only in free places.
      function Word turned(Integer place) = words[(fromInteger(place) - nextWord) % fromInteger(burstLength)];
      Vector#(burst, Word) arriving = genWith(turned);
      UInt#(TLog#(lanes)) written = whole ? fromInteger(burstLength) : fromInteger(reserved);
      for (Integer i = 0; i < unit; i = i + 1)
         if (fromInteger(i) - nextWord < written) ring[i] <= arriving[mod(i, burstLength)];
      nextWord <= nextWord + (whole ? fromInteger(burstLength) : 1);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule count;
      Bool whole = tpl_2(validValue(putting.wget));
      Units added = whole ? fromInteger(burstLength * unitsPerWord) : fromInteger(unitsPerWord);
      level <= level + (isValid(putting.wget) ? added : 0) - (taking ? extend(width) : 0);
      windowValid <= taking;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule cut (taking);
      window <= truncate(rotateDown(unit, pack(readVReg(ring)), firstUnit));
      firstUnit <= firstUnit + extend(width);
   endrule

   // Halving the row again and again takes narrower shifters than one for each field.
   (* fire_when_enabled, no_implicit_conditions *)
   rule split (windowValid);
      Vector#(lanes, Bit#(rowBits)) parts = replicate(window);
      for (Integer half = div(unit, 2); half > 0; half = div(half, 2))
         for (Integer i = 0; i < unit; i = i + 2 * half)
            parts[i + half] = shiftDown(half, parts[i] & ~('1 << (48 * half)), width);
      for (Integer i = 0; i < unit; i = i + 1)
         row[i] <= truncate(parts[i]) & lowBits(width);
   endrule

   method Action restart(FieldWidth chosen) = restarting.wset(chosen);
   method Bool hasRoom(Bool oneOnItsWay) = level <= (oneOnItsWay ? roomFor(reserved + 1) : roomFor(reserved));
   method Bool takesBurst = reserved == burstLength || level <= roomFor(burstLength);
   method Action put(Vector#(burst, Word) words, Bool whole) = putting.wset(tuple2(words, whole));
   method Bool hasRow = level >= extend(width);
   method Action take = taking.send;
   method Vector#(lanes, Field) fields = readVReg(row);
   method Action wipe = wiping.send;
endmodule

endpackage
