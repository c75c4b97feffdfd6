// The SPI slave under a master whose clock is uneven, and which cuts or garbles most of its frames.
package SpiSlaveBench;

import ConfigReg :: *;

import AxiLite :: *;
import SpiSlave :: *;
import Stimulus :: *;
import Testing :: *;

typedef UInt#(16) Count;

Count frames = 1200;

typedef enum {Whole, Cut, Flipped, Foreign} Trouble deriving (Bits, Eq);
typedef enum {Deselected, Low, High, Ending} Step deriving (Bits, Eq);

// Slot 0 is the header's. A status counts as bits 48 to 55 of the slot before it.
typedef struct {
   Count slot;
   Count offset;
} Place deriving (Bits, Eq);

function Bit#(32) dataOf(Bit#(16) address, Count slot) = truncate(noise(UInt#(32)'(unpack({address, pack(slot)}))));

module mkSpiSlaveBench(Empty);
   Bit#(64) random <- mkNoise;
   Reg#(Count) frame <- mkConfigReg(0);
   Reg#(Step) step <- mkConfigReg(Deselected);
   Reg#(UInt#(3)) hold <- mkConfigReg(2);
   Reg#(Place) place <- mkConfigReg(Place {slot: 0, offset: 0});
   Reg#(Bit#(16)) check <- mkConfigReg('1);
   Reg#(Bool) spoiled <- mkConfigReg(False);
   Reg#(Count) allowed <- mkConfigReg(0);  // accesses since the bench began
   Reg#(Count) made <- mkConfigReg(0);
   Reg#(Count) madeEarlier <- mkConfigReg(0);
   Reg#(Bit#(32)) answer <- mkConfigReg(0);

   Bit#(64) plan = noise(frame);
   Bool isLongest = frame < 2;
   Bool writes = pack(frame)[0] == 1;
   Bool stays = plan[0] == 1 && !isLongest;
   Count words = isLongest ? 256 : 1 + unpack(extend(plan[2:1]));
   Trouble trouble = isLongest ? Whole : unpack(plan[4:3]);
   Place troubled = Place {slot: unpack(extend(plan[15:8])) % (words + 1), offset: unpack(plan[31:16]) % 56};
   Bit#(32) foreignBits = case (plan[6:5]) 0: 'h3000_0000; 1: 'h0400_0000; 2: 'h0800_0000; 3: 1; endcase;
   Bit#(32) header = {6'b000100, pack(stays), pack(writes), pack(words - 1)[7:0], plan[45:32], 2'b0}
      ^ (trouble == Foreign ? foreignBits : 0);

   function Bit#(16) addressOf(Count slot) = {plan[45:32] + (stays ? 0 : truncate(pack(slot - 1))), 2'b0};

   function Action noteAccess(Bool isWrite, Bit#(16) address) = action
      expectTrue("only what has passed its check reaches the target", made < allowed);
      expectEqual("access", tuple2(isWrite, address), tuple2(writes, addressOf(made - madeEarlier + 1)));
      made <= made + 1;
   endaction;

   SpiSlave slave <- mkSpiSlave(
      interface Target;
         method Action write(Bit#(16) address, Bit#(32) data, Bit#(4) strobes);
            noteAccess(True, address);
            expectEqual("data", tuple2(data, strobes), tuple2(dataOf(address, made - madeEarlier + 1), '1));
         endmethod
         method Action request(Bit#(16) address);
            noteAccess(False, address);
            answer <= dataOf(address, made - madeEarlier + 1);
         endmethod
         method Bit#(32) response = answer;
      endinterface);
   mkWatchdog(3_000_000);

   Bool inStatus = place.offset >= 48;
   Bool masterSends = !inStatus && (place.slot == 0 || writes);
   Bool flips = trouble == Flipped && place == troubled && masterSends;
   Bit#(32) word = place.slot == 0 ? header : dataOf(addressOf(place.slot), place.slot);
   Bit#(56) slotBits = {word, check, spoiled ? 8'h33 : 8'hA5};
   Bit#(1) due = slotBits[55 - place.offset];

   (* fire_when_enabled, no_implicit_conditions *)
   rule drive;
      Bit#(1) mosi = masterSends ? due ^ pack(flips) : random[8];
      slave.pins(step == Deselected, step == High, mosi);
   endrule

   function Action finishBit = action
      if (place.offset < 32) check <= (check << 1) ^ (msb(check) == due ? 0 : 'h1021);
      Bool slotEnds = place.offset == (place.slot == 0 || place.slot == words ? 55 : 47);
      Place next = Place {slot: place.slot + (slotEnds ? 1 : 0), offset: slotEnds ? 0 : place.offset + 1};
      place <= next;
      if (flips || (trouble == Foreign && place.offset == 31)) spoiled <= True;
      step <= next.slot > words || (trouble == Cut && place == troubled) ? Ending : Low;
   endaction;

   // Each level lasts two cycles, which is the least, or in every other pair of frames up to five.
   (* fire_when_enabled, no_implicit_conditions *)
   rule advance;
      hold <= hold != 0 ? hold - 1 : 1 + (pack(frame)[1] == 0 ? 0 : unpack(extend(random[1:0])));
      if (hold == 0) case (step)
         Deselected: begin
            expectEqual("accesses", made, allowed);
            madeEarlier <= made;
            if (frame == frames) pass; else step <= Low;
         end
         Low: begin
            if (inStatus || !spoiled && !flips) expectEqual("MISO", slave.miso, masterSends ? 0 : due);
            Bool fetches = place.slot < words && place.offset == (place.slot == 0 ? 47 : 31);
            Bool stores = place.slot != 0 && place.offset == 47;
            if (!spoiled && !flips && (writes ? stores : fetches)) allowed <= allowed + 1;
            step <= High;
         end
         High: finishBit;
         Ending: begin
            frame <= frame + 1;
            place <= Place {slot: 0, offset: 0};
            check <= '1;
            spoiled <= False;
            step <= Deselected;
         end
      endcase
   endrule
endmodule

endpackage
