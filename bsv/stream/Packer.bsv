// Joins rows of `lanes` fields into a little-endian stream of 64-bit words, one word a cycle at most.
//
// It never stalls. A row can be wider than a word, so the sender asks `canReserve` and calls `reserve` a fixed number
// of cycles before each `put`.
//
// Scheduling: all methods are always ready, and values come from registers.
package Packer;

export Packer(..), mkPacker;

import Vector :: *;

import Assertion :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import Shift :: *;
import Unpacker :: *;

interface Packer#(numeric type lanes);
   method Action restart(FieldWidth width);
   method Bool canReserve;
   method Action reserve;
   // Takes the low `width` bits of each field.
   method Action put(Vector#(lanes, Field) fields);
   // A word is offered for one cycle.
   method Bool hasWord;
   method Word word;
   method Bool busy;
   method Action wipe;
endinterface

// Counts units of `lanes` bits.
typedef UInt#(6) Level;

module mkPacker(Packer#(lanes))
   provisos (Mul#(lanes, 24, rowBits), Add#(24, restBits, rowBits), Add#(rowBits, 64, pendingBits),
             Log#(TDiv#(64, lanes), positionBits), Add#(positionBits, spareBits, 6));
   Integer unit = valueOf(lanes);
   Level unitsPerWord = fromInteger(div(64, unit));

   PulseWire wiping <- mkPulseWire;
   RWire#(FieldWidth) restarting <- mkRWire;
   PulseWire reserving <- mkPulseWire;
   RWire#(Vector#(lanes, Field)) putting <- mkRWire;
   Bool clear = wiping || isValid(restarting.wget);

   Reg#(FieldWidth) width <- mkClearedReg(wiping);
   Reg#(Bool) rowValid <- mkClearedReg(wiping);
   // Zero when it is not valid, so that it can always be ORed in.
   Reg#(Bit#(rowBits)) row <- mkClearedReg(wiping || !isValid(putting.wget));
   Reg#(Bit#(pendingBits)) pending <- mkClearedReg(clear);
   Reg#(Level) level <- mkClearedReg(clear);
   // What `level` will be when the rows reserved so far arrive.
   Reg#(Level) futureLevel <- mkClearedReg(clear);

   function Level afterWord(Level units) = units >= unitsPerWord ? units - unitsPerWord : units;

   mkAssertion("the packer has room for the row that is reserved", reserving && !clear, futureLevel < 2 * unitsPerWord);
   mkAssertion("the packer has room for the row that arrives", rowValid && !clear, level < 2 * unitsPerWord);

   (* fire_when_enabled, no_implicit_conditions *)
   rule configure (restarting.wget matches tagged Valid .chosen);
      width <= chosen;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule count;
      futureLevel <= afterWord(futureLevel) + (reserving ? extend(width) : 0);
      level <= afterWord(level) + (rowValid ? extend(width) : 0);
      rowValid <= isValid(putting.wget);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule joinFields (putting.wget matches tagged Valid .fields);
      function Bit#(rowBits) trimmed(Field field) = extend(field & lowBits(width));
      Vector#(lanes, Bit#(rowBits)) parts = map(trimmed, fields);
      for (Integer half = 1; half < unit; half = 2 * half)
         for (Integer i = 0; i < unit; i = i + 2 * half)
            parts[i] = (parts[i] | shiftUp(half, parts[i + half], width)) & ~('1 << (48 * half));
      row <= parts[0];
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule accumulate (rowValid || level >= unitsPerWord);
      UInt#(positionBits) position = truncate(level);
      pending <= (level >= unitsPerWord ? pending >> 64 : pending) | shiftUp(unit, extend(row), position);
   endrule

   method Action restart(FieldWidth chosen) = restarting.wset(chosen);
   method Bool canReserve = futureLevel < 2 * unitsPerWord;
   method Action reserve = reserving.send;
   method Action put(Vector#(lanes, Field) fields) = putting.wset(fields);
   method Bool hasWord = level >= unitsPerWord;
   method Word word = pending[63:0];
   method Bool busy = rowValid || level >= unitsPerWord;
   method Action wipe = wiping.send;
endmodule

endpackage
