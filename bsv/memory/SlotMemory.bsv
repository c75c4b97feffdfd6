// The polynomials of a build with the feature `convolution`: a RAM for each slot, with four coefficients in a word.
// Every value that its instructions can store fits 13 signed bits.
//
// Scheduling: all methods are always ready. A slot serves one port in a cycle, and the two writers take turns.
package SlotMemory;

export SlotMemory(..), SlotReader(..), SlotWriter(..), SerialPorts(..), Row, ResidueRow, mkSlotMemory;

import Vector :: *;

import Assertion :: *;
import ClearedReg :: *;
import Isa :: *;
import Ram :: *;
import Saber :: *;
import Wipe :: *;

typedef UInt#(6) Row;
typedef Vector#(4, Residue) ResidueRow;

interface SlotReader;
   method Action request(Slot slot, Row row);
   // From the next cycle until that slot's next request.
   method ResidueRow response;
endinterface

interface SlotWriter;
   method Action write(Slot slot, Row row, Bit#(4) mask, ResidueRow data);
endinterface

interface SlotMemory;
   interface SlotReader a;
   interface SlotReader b;
   interface SlotReader x;
   interface Vector#(2, SlotWriter) d;
   // Overrides the ports. Well before its end, every response is zero.
   method Action wipe(WipeStep step);
endinterface

// The stream engine's share.
interface SerialPorts;
   interface SlotReader x;
   interface SlotWriter d;
   // The other writer will not write in the next cycle.
   method Bool mayWriteNext;
endinterface

typedef UInt#(TLog#(SmallSlotCount)) SmallSlot;

typedef struct {
   SmallSlot slot;
   Row row;
} Place deriving (Bits);

module mkSlotMemory(SlotMemory);
   RWire#(WipeStep) wipeStep <- mkRWire;
   Vector#(3, RWire#(Place)) reads <- replicateM(mkRWire);
   Vector#(2, RWire#(Tuple3#(Place, Bit#(4), ResidueRow))) writes <- replicateM(mkRWire);
   Bool wiping = isValid(wipeStep.wget);

   Vector#(SmallSlotCount, MaskedRam#(Row, 4, ResidueRow)) slots <- replicateM(mkMaskedRam);
   Vector#(3, Reg#(SmallSlot)) responders <- replicateM(mkClearedReg(wiping));

   Bool isWritten = isValid(writes[0].wget) || isValid(writes[1].wget);
   match {.written, .mask, .data} = fromMaybe(validValue(writes[1].wget), writes[0].wget);
   function Bool isFor(Integer slot, RWire#(Place) read) =
      isValid(read.wget) && validValue(read.wget).slot == fromInteger(slot);
   function Bool writesTo(Integer slot) = isWritten && written.slot == fromInteger(slot);
   function Bool hasOneUser(Integer slot) = atMostOne(cons(writesTo(slot), map(isFor(slot), reads)));

   mkAssertion("a slot has one user at a time, and one slot is written", !wiping,
      all(hasOneUser, Vector#(SmallSlotCount, Integer)'(genVector))
      && !(isValid(writes[0].wget) && isValid(writes[1].wget)));

   for (Integer slot = 0; slot < valueOf(SmallSlotCount); slot = slot + 1)
      (* fire_when_enabled, no_implicit_conditions *)
      rule access;
         let step = validValue(wipeStep.wget);
         Row row = wiping ? sweptBy(step) : written.row;
         for (Integer i = 0; i < 3; i = i + 1)
            if (!wiping && isFor(slot, reads[i])) row = validValue(reads[i].wget).row;
         Bool isRead = wiping ? readsBack(step) : any(isFor(slot), reads);
         if (isRead) slots[slot].request(row);
         slots[slot].write(row, wiping ? (readsBack(step) ? 0 : '1) : (writesTo(slot) ? mask : 0),
                           wiping ? replicate(0) : data);
      endrule

   function SlotReader reader(Integer i) =
      interface SlotReader;
         method Action request(Slot slot, Row row);
            reads[i].wset(Place {slot: truncate(slot), row: row});
            responders[i] <= truncate(slot);
         endmethod
         method ResidueRow response = slots[responders[i]].response;
      endinterface;

   function SlotWriter writer(Integer i) =
      interface SlotWriter;
         method Action write(Slot slot, Row row, Bit#(4) parts, ResidueRow values) =
            writes[i].wset(tuple3(Place {slot: truncate(slot), row: row}, parts, values));
      endinterface;

   interface a = reader(0);
   interface b = reader(1);
   interface x = reader(2);
   interface d = genWith(writer);
   method wipe = wipeStep.wset;
endmodule

endpackage
