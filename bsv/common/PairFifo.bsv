// A queue of two in registers, which passes an item in every cycle. An item is erased as it leaves.
//
// Scheduling: as Fifo.
package PairFifo;

export PairFifo(..), mkPairFifo;

import ConfigReg :: *;
import Vector :: *;

import Fifo :: *;

interface PairFifo#(type item);
   method Bool hasRoom;
   // Guarded by `hasRoom`.
   method Action enq(item next);
   method Maybe#(item) head;
   // Guarded by `head`.
   method Action deq;
endinterface

module mkPairFifo(PairFifo#(item)) provisos (Bits#(item, itemBits));
   Vector#(2, Fifo#(1, item)) halves <- replicateM(mkFifo(neverWiped));
   Reg#(Bit#(1)) written <- mkConfigReg(0);
   Reg#(Bit#(1)) read <- mkConfigReg(0);

   method Bool hasRoom = halves[written].isEmpty;
   method Action enq(item next);
      halves[written].enq(next);
      written <= ~written;
   endmethod
   method Maybe#(item) head = halves[read].head;
   method Action deq;
      halves[read].deq;
      read <= ~read;
   endmethod
endmodule

endpackage
