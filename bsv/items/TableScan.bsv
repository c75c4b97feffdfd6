// The comparisons of `sample.table`: a word of the table a cycle, whatever the field and the entries hold.
//
// Scheduling: all methods are always ready. It never stalls.
package TableScan;

export TableScan(..), mkTableScan;

import Vector :: *;

import BitReader :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import Maybes :: *;

// A table has at most 512 entries.
typedef Int#(11) Sample;

interface TableScan;
   // Says that a word of the table has been requested, and whether it is the last.
   method Action expectWord(Bool last);
   // Between a field's first word and its last.
   method Bool isMidway;
   // Offered for one cycle, the third after the last word's request.
   method Maybe#(Int#(11)) sample;
   method Bool busy;
endinterface

typedef struct {
   Bool valid;
   Bool last;
} Tag deriving (Bits);

// `field` and `response` are read in the cycle after each request. Entries have 32 bits if `wide`, and otherwise 16.
module mkTableScan#(Window field, Word response, Bool wide, Bool wiping)(TableScan);
   RWire#(Bool) requested <- mkRWire;

   Reg#(Bool) midway <- mkClearedReg(wiping);
   Vector#(3, Reg#(Tag)) tags <- replicateM(mkClearedReg(wiping));
   Reg#(Vector#(4, UInt#(16))) entries <- mkClearedReg(wiping);
   Reg#(Vector#(2, UInt#(16))) drawn <- mkClearedReg(wiping);
   Vector#(2, Reg#(Bool)) negative <- replicateM(mkClearedReg(wiping));
   Reg#(Vector#(4, Bool)) below <- mkClearedReg(wiping);
   Reg#(Sample) sum <- mkClearedReg(wiping || tags[2].last);

   Int#(4) found = unpack(extend(pack(countElem(True, below))));
   Sample total = sum + extend(negative[1] ? -found : found);

   (* fire_when_enabled, no_implicit_conditions *)
   rule follow;
      Tag tag = Tag {valid: isValid(requested.wget), last: fromMaybe(False, requested.wget)};
      writeVReg(tags, shiftInAt0(readVReg(tags), tag));
      midway <= tag.valid && !tag.last;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule load (tags[0].valid);
      entries <= unpack(response);
      drawn <= unpack({wide ? field[32:17] : field[16:1], field[16:1]});
      negative[0] <= field[0] == 1;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule compare (tags[1].valid);
      Vector#(4, Bool) less = zipWith(\< , entries, append(drawn, drawn));
      for (Integer low = 0; low < 4; low = low + 2)
         if (wide) less[low] = less[low] && entries[low + 1] == drawn[1];
      below <= less;
      negative[1] <= negative[0];
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule count (tags[2].valid);
      sum <= total;
   endrule

   method Action expectWord(Bool last) = requested.wset(last);
   method Bool isMidway = midway;
   method Maybe#(Sample) sample = validIf(tags[2].last, total);
   method Bool busy = tags[0].valid || tags[1].valid || tags[2].valid;
endmodule

endpackage
