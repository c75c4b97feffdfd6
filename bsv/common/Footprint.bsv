// What an instruction needs of the polynomial memory, and when two instructions may not run together.
package Footprint;

export Footprint(..), noFootprint, conflicts, Bank, bankOf;

import Vector :: *;

import Isa :: *;

typedef UInt#(TLog#(BankCount)) Bank;

function Bank bankOf(Slot slot) = truncate(slot);

typedef struct {
   Vector#(3, Maybe#(Slot)) reads;
   Maybe#(Slot) writes;
} Footprint deriving (Bits, Eq, FShow);

Footprint noFootprint = Footprint {reads: replicate(tagged Invalid), writes: tagged Invalid};

// One writes a slot that the other uses, or both need the same port: a bank has one for reads and one for writes.
function Bool conflicts(Footprint x, Footprint y);
   function Bool sameSlot(Maybe#(Slot) s, Maybe#(Slot) t) =
      isValid(s) && isValid(t) && validValue(s) == validValue(t);
   function Bool sameBank(Maybe#(Slot) s, Maybe#(Slot) t) =
      isValid(s) && isValid(t) && bankOf(validValue(s)) == bankOf(validValue(t));
   function Bool sharesReadPort(Maybe#(Slot) s) = any(sameBank(s), y.reads);

   return any(sameSlot(x.writes), y.reads) || any(sameSlot(y.writes), x.reads)
       || any(sharesReadPort, x.reads) || sameBank(x.writes, y.writes);
endfunction

endpackage
