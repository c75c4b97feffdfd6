// Closes the gaps that rejection sampling leaves: takes rows in which any fields may be missing, and gives full rows.
//
// Scheduling: all methods are always ready, and values come from registers. `clear` wins over `put`.
package Gatherer;

export Gatherer(..), mkGatherer;

import Vector :: *;

import ClearedReg :: *;
import Unpacker :: *;

interface Gatherer#(numeric type lanes);
   method Action put(Vector#(lanes, Field) fields, Vector#(lanes, Bool) accepted);
   // A row is offered for one cycle, the one after the `put` that filled it.
   method Bool hasRow;
   method Vector#(lanes, Field) row;
endinterface

module mkGatherer#(Bool clear)(Gatherer#(lanes)) provisos (Log#(lanes, laneBits));
   RWire#(Tuple2#(Vector#(lanes, Field), Vector#(lanes, Bool))) putting <- mkRWire;

   Reg#(UInt#(laneBits)) heldCount <- mkClearedReg(clear);
   Vector#(lanes, Reg#(Field)) held <- replicateM(mkClearedReg(clear));
   Reg#(Bool) full <- mkClearedReg(clear || !isValid(putting.wget));
   Vector#(lanes, Reg#(Field)) gathered <- replicateM(mkClearedReg(clear));

   (* fire_when_enabled, no_implicit_conditions *)
   rule gather (putting.wget matches tagged Valid {.fields, .accepted});
      // Accepted fields go round the lanes, from the first empty one.
      Vector#(lanes, Maybe#(UInt#(laneBits))) origins = replicate(tagged Invalid);
      UInt#(TAdd#(laneBits, 1)) count = extend(heldCount);
      for (Integer i = 0; i < valueOf(lanes); i = i + 1) begin
         UInt#(laneBits) lane = truncate(count);
         if (accepted[i]) origins[lane] = tagged Valid fromInteger(i);
         count = count + (accepted[i] ? 1 : 0);
      end

      for (Integer i = 0; i < valueOf(lanes); i = i + 1) begin
         Field arriving = fields[validValue(origins[i])];
         if (isValid(origins[i])) held[i] <= arriving;
         gathered[i] <= fromInteger(i) < heldCount ? held[i] : arriving;
      end
      heldCount <= truncate(count);
      full <= msb(count) == 1;
   endrule

   method Action put(Vector#(lanes, Field) fields, Vector#(lanes, Bool) accepted) =
      putting.wset(tuple2(fields, accepted));
   method Bool hasRow = full;
   method Vector#(lanes, Field) row = readVReg(gathered);
endmodule

endpackage
