// The queue that a wipe can reach. It holds one item in a register, or 2^n - 1 in a RAM.
//
// Scheduling: the methods are mutually conflict-free, and values come from registers. So room that a `deq` makes can
// be used from the next cycle. `drop` and a wipe win over `enq` and `deq`.
package Fifo;

export Fifo(..), Room, mkFifo, neverWiped;

import ConfigReg :: *;

import ClearedReg :: *;
import Maybes :: *;
import Ram :: *;
import Wipe :: *;

typedef UInt#(TLog#(TAdd#(capacity, 1))) Room#(numeric type capacity);

interface Fifo#(numeric type capacity, type item);
   method Room#(capacity) room;
   // Guarded by `room`.
   method Action enq(item next);
   method Maybe#(item) head;
   // Guarded by `head`.
   method Action deq;
   // An item takes a cycle more to become the head if it passes through a RAM.
   method Bool isEmpty;
   // Forgets the items. Only a wipe also erases them from a RAM.
   method Action drop;
endinterface

// For a queue of one that must work during a wipe. An item is erased as it leaves.
Maybe#(WipeStep) neverWiped = tagged Invalid;

module mkRegisterFifo#(Bool wiping)(Fifo#(capacity, item)) provisos (Bits#(item, itemBits));
   PulseWire entering <- mkPulseWire;
   PulseWire leaving <- mkPulseWire;
   PulseWire dropping <- mkPulseWire;

   Reg#(Bool) full <- mkConfigReg(False);
   Bool staysFull = (full ? !leaving : entering) && !dropping && !wiping;
   Reg#(Bit#(itemBits)) held <- mkClearedReg(!staysFull);

   (* fire_when_enabled, no_implicit_conditions *)
   rule follow;
      full <= staysFull;
   endrule

   method Room#(capacity) room = full ? 0 : 1;
   method Action enq(item next) if (!full);
      entering.send;
      held <= pack(next);
   endmethod
   method Maybe#(item) head = validIf(full, unpack(held));
   method Action deq if (full) = leaving.send;
   method Bool isEmpty = !full;
   method Action drop = dropping.send;
endmodule

module mkRamFifo#(Maybe#(WipeStep) wipeStep)(Fifo#(capacity, item)) provisos (Bits#(item, itemBits));
   RWire#(item) entering <- mkRWire;
   PulseWire leaving <- mkPulseWire;
   PulseWire dropping <- mkPulseWire;
   Bool clear = isValid(wipeStep) || dropping;

   Ram#(Room#(capacity), Bit#(itemBits)) items <- mkRam;
   Reg#(Room#(capacity)) written <- mkClearedReg(clear);
   Reg#(Room#(capacity)) read <- mkClearedReg(clear);
   // The RAM's output register is the head.
   Reg#(Bool) hasHead <- mkClearedReg(clear);
   Room#(capacity) free = read - written - 1;

   (* fire_when_enabled, no_implicit_conditions *)
   rule store;
      if (wipeStep matches tagged Valid .step) items.write(sweptBy(step), 0);
      else if (entering.wget matches tagged Valid .next) begin
         items.write(written, pack(next));
         written <= written + 1;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule fetchHead;
      if (wipeStep matches tagged Valid .step) items.request(sweptBy(step ^ 1));
      else if (leaving || !hasHead) begin
         hasHead <= read != written;
         if (read != written) begin
            items.request(read);
            read <= read + 1;
         end
      end
   endrule

   method Room#(capacity) room = free;
   method Action enq(item next) if (free != 0) = entering.wset(next);
   method Maybe#(item) head = validIf(hasHead, unpack(items.response));
   method Action deq if (hasHead) = leaving.send;
   method Bool isEmpty = !hasHead && read == written;
   method Action drop = dropping.send;
endmodule

module mkFifo#(Maybe#(WipeStep) wipeStep)(Fifo#(capacity, item)) provisos (Bits#(item, itemBits));
   if (2 ** valueOf(SizeOf#(Room#(capacity))) != valueOf(capacity) + 1) errorM("a FIFO's capacity must be 2^n - 1");
   (* hide *)
   Fifo#(capacity, item) _fifo <- valueOf(capacity) == 1 ? mkRegisterFifo(isValid(wipeStep)) : mkRamFifo(wipeStep);
   return _fifo;
endmodule

endpackage
