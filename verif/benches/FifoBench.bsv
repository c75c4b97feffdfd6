// The FIFO in a register and in a RAM, filled and emptied at random: order, room, dropping and wiping.
package FifoBench;

import StmtFSM :: *;

import Fifo :: *;
import Maybes :: *;
import Stimulus :: *;
import Testing :: *;
import Wipe :: *;

typedef UInt#(16) Item;

module mkFifoTest#(Fifo#(capacity, Item) fifo)(Stmt);
   Bit#(64) random <- mkNoise;
   Reg#(UInt#(13)) cycle <- mkReg(0);
   Reg#(Item) sent <- mkReg(1);
   Reg#(Item) due <- mkReg(1);
   Reg#(Bool) wasFull <- mkReg(False);

   return seq
      while (cycle < 4000) action
         cycle <= cycle + 1;
         // Stretches that fill it alternate with stretches that empty it.
         Bool fills = cycle % 128 < 64;
         Bool enters = fifo.room != 0 && (random[1:0] == 0) != fills;
         Bool leaves = isValid(fifo.head) && (random[3:2] == 0) == fills;
         Bool drops = cycle % 501 == 500;
         expectEqual("empty", fifo.isEmpty, sent == due);
         if (fifo.head matches tagged Valid .item) expectEqual("head", item, due);
         if (fifo.room == 0) begin
            expectTrue("it is full only at its capacity", sent - due >= fromInteger(valueOf(capacity)));
            wasFull <= True;
         end
         if (enters) fifo.enq(sent);
         if (leaves) fifo.deq;
         if (drops) fifo.drop;
         Item next = enters ? sent + 1 : sent;
         sent <= next;
         due <= drops ? next : leaves ? due + 1 : due;
      endaction
      expectTrue("it was full, and items went through", wasFull && due > 500);
      if (fifo.room != 0) fifo.enq(sent);
   endseq;
endmodule

module mkFifoBench(Empty);
   RWire#(WipeStep) wiping <- mkRWire;
   Fifo#(1, Item) single <- mkFifo(wiping.wget);
   Fifo#(7, Item) deep <- mkFifo(wiping.wget);
   Stmt singleTest <- mkFifoTest(single);
   Stmt deepTest <- mkFifoTest(deep);
   Reg#(Maybe#(WipeStep)) step <- mkReg(tagged Valid 0);

   rule wipe (step matches tagged Valid .n);
      wiping.wset(n);
      step <= validIf(n != maxBound, n + 1);
   endrule

   mkWatchdog(20000);
   mkAutoFSM(seq
      await(!isValid(step));
      singleTest;
      deepTest;
      action await(!isValid(step)); step <= tagged Valid 0; endaction
      await(!isValid(step));
      expectEqual("after a wipe", tuple4(single.room, single.isEmpty, deep.room, deep.isEmpty),
         tuple4(1, True, 7, True));
      pass;
   endseq);
endmodule

endpackage
