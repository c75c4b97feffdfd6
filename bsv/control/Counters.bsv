// The counters of a run.
package Counters;

export Counts(..), Events, Totals, mkCounters;

import Vector :: *;

import ClearedReg :: *;

typedef struct {
   t cycles;
   t streamBusy;
   t arithmeticBusy;
   t stalls;
   t messageWait;
   t attempts;
} Counts#(type t) deriving (Bits);

typedef Counts#(Bool) Events;
typedef Counts#(UInt#(32)) Totals;

// Counts the cycles in which each event holds, modulo 2^32.
module mkCounters#(Events events, Bool clear)(Totals);
   Vector#(SizeOf#(Events), Reg#(UInt#(32))) totals <- replicateM(mkClearedReg(clear));

   for (Integer i = 0; i < valueOf(SizeOf#(Events)); i = i + 1)
      (* fire_when_enabled, no_implicit_conditions *)
      rule count (pack(events)[i] == 1);
         totals[i] <= totals[i] + 1;
      endrule

   return unpack(pack(readVReg(totals)));
endmodule

endpackage
