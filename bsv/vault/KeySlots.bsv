// The open keys, in a memory that neither the host nor a program can address.
//
// Scheduling: all methods are always ready, and values come from registers. A sweep overrides the methods.
package KeySlots;

export KeySlots(..), KeySlot, mkKeySlots;

import ConfigReg :: *;
import Vector :: *;

import ByteMemory :: *;
import ClearedReg :: *;
import Ram :: *;
import Spans :: *;
import VaultMap :: *;
import Wipe :: *;

typedef UInt#(TLog#(VaultSlots)) KeySlot;

// All but `full` are of the chosen slot.
interface KeySlots;
   method Bit#(VaultSlots) full;
   // Zero if it is empty.
   method SpanLength length;
   method Action setLength(SpanLength words);
   method Action request(SpanLength index);
   method Word response;
   method Action write(SpanLength index, Word data);
endinterface

typedef TDiv#(TMul#(VaultSlots, VaultSlotWords), TExp#(SizeOf#(WipeStep))) Columns;

typedef struct {
   UInt#(TLog#(Columns)) column;
   WipeStep row;
} Place deriving (Bits);

module mkKeySlots#(KeySlot chosen, Maybe#(WipeStep) sweep)(KeySlots);
   Vector#(Columns, MaskedRam#(WipeStep, 1, Word)) columns <- replicateM(mkMaskedRam);
   Vector#(VaultSlots, Reg#(SpanLength)) lengths <- replicateM(mkClearedReg(isValid(sweep)));
   Reg#(UInt#(TLog#(Columns))) responder <- mkClearedReg(isValid(sweep));
   RWire#(Place) reading <- mkRWire;
   RWire#(Tuple2#(Place, Word)) writing <- mkRWire;

   function SpanLength startOf(Integer slot) = fromInteger(slot * valueOf(VaultSlotWords));
   Vector#(VaultSlots, SpanLength) starts = genWith(startOf);
   function Place placeOf(SpanLength index) = unpack(pack(starts[chosen] + index));
   function Bool isFull(SpanLength words) = words != 0;

   // A sweep reads behind its write, which leaves a wiped word in each RAM's output register.
   (* fire_when_enabled, no_implicit_conditions *)
   rule fetch;
      Place place = validValue(reading.wget);
      if (isValid(reading.wget)) responder <= place.column;
      for (Integer i = 0; i < valueOf(Columns); i = i + 1)
         if (isValid(sweep) || (isValid(reading.wget) && place.column == fromInteger(i)))
            columns[i].request(sweep matches tagged Valid .step ? step ^ 1 : place.row);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule store;
      match {.place, .data} = validValue(writing.wget);
      for (Integer i = 0; i < valueOf(Columns); i = i + 1)
         if (sweep matches tagged Valid .step) columns[i].write(step, 1, 0);
         else columns[i].write(place.row, pack(isValid(writing.wget) && place.column == fromInteger(i)), data);
   endrule

   method Bit#(VaultSlots) full = pack(map(isFull, readVReg(lengths)));
   method SpanLength length = lengths[chosen];
   method Action setLength(SpanLength words) = lengths[chosen]._write(words);
   method Action request(SpanLength index) = reading.wset(placeOf(index));
   method Word response = columns[responder].response;
   method Action write(SpanLength index, Word data) = writing.wset(tuple2(placeOf(index), data));
endmodule

endpackage
