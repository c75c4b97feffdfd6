// The digests of the approved programs. The list only grows, until it is locked, and only a reset empties it.
//
// Scheduling: all methods are always ready, and values come from registers.
package ApprovedList;

export ApprovedList(..), DigestWords, ListWords, mkApprovedList;

import ConfigReg :: *;

import Assertion :: *;
import ByteMemory :: *;
import Ram :: *;
import VaultMap :: *;
import Wipe :: *;

typedef 4 DigestWords;
typedef UInt#(TLog#(TAdd#(TMul#(VaultApprovals, DigestWords), 1))) ListWords;

interface ApprovedList;
   method Bool isLocked;
   method Bool hasRoom;
   // Of whole digests.
   method ListWords length;
   method Action append(Bit#(32) half);
   method Action lock;

   method Action request(ListWords index);
   method Word response;
endinterface

// `sweep` is that of the wipe after a reset.
module mkApprovedList#(Maybe#(WipeStep) sweep)(ApprovedList);
   MaskedRam#(WipeStep, 2, Word) digests <- mkMaskedRam;
   Reg#(UInt#(TAdd#(SizeOf#(ListWords), 1))) halves <- mkConfigReg(0);
   Reg#(Bool) locked <- mkConfigReg(False);
   RWire#(Bit#(32)) appending <- mkRWire;
   RWire#(WipeStep) reading <- mkRWire;

   Bool takesMore = !locked && halves < fromInteger(2 * valueOf(DigestWords) * valueOf(VaultApprovals));
   mkAssertion("the list grows only while it is open", isValid(appending.wget), takesMore && !isValid(sweep));

   (* fire_when_enabled, no_implicit_conditions *)
   rule store;
      if (sweep matches tagged Valid .step) digests.write(step, '1, 0);
      else digests.write(truncate(halves >> 1), isValid(appending.wget) ? 1 << lsb(halves) : 0,
                         repeated(validValue(appending.wget)));
      if (isValid(appending.wget)) halves <= halves + 1;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule fetch (isValid(sweep) || isValid(reading.wget));
      digests.request(sweep matches tagged Valid .step ? step ^ 1 : validValue(reading.wget));
   endrule

   method Bool isLocked = locked;
   method Bool hasRoom = takesMore;
   method ListWords length = truncate(halves >> 1) & ~fromInteger(valueOf(DigestWords) - 1);
   method append = appending.wset;
   method Action lock = locked._write(True);
   method Action request(ListWords index) = reading.wset(truncate(index));
   method response = digests.response;
endmodule

endpackage
