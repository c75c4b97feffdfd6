// What an instruction needs of the polynomial memory, and when two instructions may not run together.
package Footprint;

export Footprint(..), SlotUse(..), TwiddleTable, TableUse, noFootprint, usesTable, slotsOf, conflicts, Bank, bankOf;

import Vector :: *;

import Config :: *;
import Isa :: *;
import Maybes :: *;

typedef UInt#(TLog#(BankCount)) Bank;

function Bank bankOf(Slot slot) = truncate(slot);

typedef UInt#(TLog#(TableCount)) TwiddleTable;

// The stream engine only writes tables of twiddles, and the arithmetic engine only reads them.
typedef Vector#(WithRings, Maybe#(TwiddleTable)) TableUse;

function TableUse usesTable(Bool uses, TwiddleTable number) = replicate(validIf(uses, number));

typedef struct {
   Vector#(3, Maybe#(Slot)) reads;
   Maybe#(Slot) writes;
   TableUse twiddles;
} Footprint deriving (Bits, Eq, FShow);

Footprint noFootprint =
   Footprint {reads: replicate(tagged Invalid), writes: tagged Invalid, twiddles: usesTable(False, 0)};

// The part of a footprint that every build has.
typedef struct {
   Vector#(3, Maybe#(Slot)) reads;
   Maybe#(Slot) writes;
} SlotUse deriving (Bits);

function SlotUse slotsOf(Footprint f) = SlotUse {reads: f.reads, writes: f.writes};

// Between the two engines: one writes a slot or a table that the other uses, or both need the same port of a bank,
// which has one for reads and one for writes.
function Bool conflicts(Footprint x, Footprint y);
   function Bool same(Maybe#(UInt#(n)) s, Maybe#(UInt#(n)) t) =
      isValid(s) && isValid(t) && validValue(s) == validValue(t);
   function Bool sameBank(Maybe#(Slot) s, Maybe#(Slot) t) =
      isValid(s) && isValid(t) && bankOf(validValue(s)) == bankOf(validValue(t));
   function Bool sharesReadPort(Maybe#(Slot) s) = any(sameBank(s), y.reads);

   return any(same(x.writes), y.reads) || any(same(y.writes), x.reads)
       || any(sharesReadPort, x.reads) || sameBank(x.writes, y.writes)
       || any(id, zipWith(same, x.twiddles, y.twiddles));
endfunction

endpackage
