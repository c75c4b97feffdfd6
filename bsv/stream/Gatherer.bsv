// Closes the gaps that rejection sampling leaves: takes rows in which any fields may be missing, and gives full rows.
//
// Scheduling: all methods are always ready, and values come from registers. `clear` wins over `put`.
package Gatherer;

export Gatherer(..), mkGatherer;

import Vector :: *;

import Choice :: *;
import ClearedReg :: *;
import Unpacker :: *;

interface Gatherer#(numeric type lanes);
   method Action put(Vector#(lanes, Field) fields, Vector#(lanes, Bool) accepted);
   // A row is offered for one cycle, the one after the `put` that filled it.
   method Bool hasRow;
   method Vector#(lanes, Field) row;
endinterface

// The length of a run of ones from the lowest bit, modulo the number of bits.
function UInt#(TLog#(n)) sizeOfRun(Bit#(n) run);
   UInt#(TLog#(n)) size = 0;
   for (Integer i = 0; i < valueOf(n); i = i + 1)
      if (run[i] == 1) size = fromInteger(mod(i + 1, valueOf(n)));
   return size;
endfunction

module mkGatherer#(Bool clear)(Gatherer#(lanes)) provisos (Log#(lanes, laneBits));
   RWire#(Tuple2#(Vector#(lanes, Field), Vector#(lanes, Bool))) putting <- mkRWire;

   Reg#(UInt#(laneBits)) heldCount <- mkClearedReg(clear);
   Vector#(lanes, Reg#(Field)) held <- replicateM(mkClearedReg(clear));
   Reg#(Bool) full <- mkClearedReg(clear || !isValid(putting.wget));
   Vector#(lanes, Reg#(Field)) gathered <- replicateM(mkClearedReg(clear));

   (* fire_when_enabled, no_implicit_conditions *)
   rule gather (putting.wget matches tagged Valid {.fields, .accepted});
      // The accepted fields' places, in order, and a run of as many ones. Counting them by adders would be slower.
      Vector#(lanes, Bit#(laneBits)) places = replicate('1);
      Bit#(lanes) tally = 0;
      for (Integer i = valueOf(lanes) - 1; i >= 0; i = i - 1)
         if (accepted[i]) begin
            places = shiftInAt0(places, fromInteger(i));
            tally = (tally << 1) | 1;
         end
      Bool fills = tally[~heldCount] == 1;

      // They go round the lanes, from the first empty one. A lane that gets none stays empty, whatever it takes.
      for (Integer i = 0; i < valueOf(lanes); i = i + 1) begin
         function Bit#(laneBits) placeAfter(Integer count) = places[mod(i - count, valueOf(lanes))];
         Vector#(lanes, Bit#(laneBits)) byHeldCount = genWith(placeAfter);
         UInt#(laneBits) origin = unpack(byHeldCount[heldCount]);
         Field arriving = oneOf(toList(fields), origin);
         Bool isHeld = fromInteger(i) < heldCount;
         if (fills || !isHeld) held[i] <= arriving;
         gathered[i] <= isHeld ? held[i] : arriving;
      end
      heldCount <= heldCount + sizeOfRun(tally);
      full <= fills;
   endrule

   method Action put(Vector#(lanes, Field) fields, Vector#(lanes, Bool) accepted) =
      putting.wset(tuple2(fields, accepted));
   method Bool hasRow = full;
   method Vector#(lanes, Field) row = readVReg(gathered);
endmodule

endpackage
