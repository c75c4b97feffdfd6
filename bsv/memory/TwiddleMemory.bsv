// The tables of twiddle factors that a program fills, for its transforms under a ring.
//
// Two layers on node m take the factors m, 2m and 2m + 1 at once. So the lower half of a table is held twice, once for
// the nodes and once for their children. The upper half holds only children.
//
// Scheduling: all methods are always ready and mutually conflict-free.
package TwiddleMemory;

export TwiddleMemory(..), TwiddlePort(..), Family(..), mkTwiddleMemory;

import ConfigReg :: *;
import Vector :: *;

import Footprint :: *;
import Moduli :: *;
import PolyLayout :: *;
import Ram :: *;
import Wipe :: *;

// The factors of a node and of its children.
typedef struct {
   Coeff own;
   Coeff left;
   Coeff right;
} Family deriving (Bits);

interface TwiddlePort;
   method Action request(TwiddleTable number, UInt#(7) node);
   // Valid from the cycle after a request until the cycle of the next one.
   method Family response;
endinterface

interface TwiddleMemory#(numeric type lanes);
   interface TwiddlePort read;
   method Action write(TwiddleTable number, Row#(lanes) row, Vector#(lanes, Coeff) factors);
endinterface

typedef Tuple2#(TwiddleTable, Bit#(TSub#(7, TLog#(lanes)))) Address#(numeric type lanes);

module mkTwiddleMemory#(Maybe#(WipeStep) wipeStep)(TwiddleMemory#(lanes));
   Ram#(Address#(lanes), Vector#(lanes, Coeff)) nodes <- mkRam;
   Vector#(2, Ram#(Address#(lanes), Vector#(lanes, Coeff))) children <- replicateM(mkRam);
   Reg#(UInt#(7)) requested <- mkConfigRegU;
   RWire#(Tuple2#(TwiddleTable, UInt#(7))) reading <- mkRWire;
   RWire#(Tuple3#(TwiddleTable, Row#(lanes), Vector#(lanes, Coeff))) writing <- mkRWire;

   Integer laneBits = valueOf(TLog#(lanes));
   Bool wiping = isValid(wipeStep);
   WipeStep step = validValue(wipeStep);
   function Lane#(lanes) columnOf(UInt#(7) index) = unpack(pack(index)[laneBits - 1:0]);

   // A wipe reads the first two words in turn, never the one that it writes.
   (* fire_when_enabled, no_implicit_conditions *)
   rule fetch (wiping || isValid(reading.wget));
      match {.number, .node} = validValue(reading.wget);
      function Address#(lanes) addressOf(UInt#(7) index) =
         wiping ? sweptBy(~step & 1) : tuple2(number, pack(index)[6:laneBits]);
      nodes.request(addressOf(node));
      for (Integer half = 0; half < 2; half = half + 1) children[half].request(addressOf(node << 1));
      requested <= wiping ? 0 : node;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule store (wiping || isValid(writing.wget));
      match {.number, .row, .factors} = validValue(writing.wget);
      Address#(lanes) address = wiping ? sweptBy(step) : tuple2(number, pack(row)[6 - laneBits:0]);
      Bool isUpper = msb(row) == 1;
      let data = wiping ? replicate(0) : factors;
      if (wiping || !isUpper) begin
         nodes.write(address, data);
         children[0].write(address, data);
      end
      if (wiping || isUpper) children[1].write(address, data);
   endrule

   interface TwiddlePort read;
      method Action request(TwiddleTable number, UInt#(7) node) = reading.wset(tuple2(number, node));

      method Family response;
         let row = children[msb(requested)].response;
         let left = columnOf(requested << 1);
         return Family {own: nodes.response[columnOf(requested)], left: row[left], right: row[left | 1]};
      endmethod
   endinterface

   method Action write(TwiddleTable number, Row#(lanes) row, Vector#(lanes, Coeff) factors) =
      writing.wset(tuple3(number, row, factors));
endmodule

endpackage
