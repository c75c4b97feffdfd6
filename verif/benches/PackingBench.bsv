// The unpacker into the packer, at each build's widths, for every field width, with and without gaps in the input.
package PackingBench;

import StmtFSM :: *;
import Vector :: *;

import Packer :: *;
import Stimulus :: *;
import Testing :: *;
import Unpacker :: *;

function Field fieldAt(UInt#(16) index, FieldWidth width);
   UInt#(16) position = index * extend(width);
   Bit#(128) around = {noise(position / 64 + 1), noise(position / 64)};
   return truncate(around >> (position % 64)) & ~('1 << width);
endfunction

module mkPackingTest#(Unpacker#(lanes, burst) unpacker, Packer#(lanes) packer)(Stmt);
   Bit#(64) random <- mkNoise;
   Reg#(FieldWidth) width <- mkReg(1);
   Reg#(UInt#(2)) round <- mkReg(0);
   Reg#(UInt#(16)) fed <- mkReg(0);
   Reg#(UInt#(16)) taken <- mkReg(0);
   Reg#(UInt#(16)) checked <- mkReg(0);
   Reg#(UInt#(16)) stored <- mkReg(0);
   Reg#(Bit#(2)) takenAgo <- mkReg(0);
   UInt#(16) lanesValue = fromInteger(valueOf(lanes));
   UInt#(16) burstLength = fromInteger(valueOf(burst));
   UInt#(16) words = 4 * extend(width);

   Action cycle = action
      if (fed < words && unpacker.hasRoom(False) && (round == 0 || random[1:0] == 0)) begin
         // A burst that is not taken whole ends in wrong words.
         Bool whole = fed + burstLength <= words && unpacker.takesBurst && random[3:2] != 0;
         function Bit#(64) word(Integer i) = whole || i == 0 ? noise(fed + fromInteger(i)) : random;
         unpacker.put(genWith(word), whole);
         fed <= fed + (whole ? burstLength : 1);
      end
      Bool takes = taken < 256 && unpacker.hasRow && packer.canReserve;
      takenAgo <= {takenAgo[0], pack(takes)};
      if (takes) begin
         unpacker.take;
         packer.reserve;
         taken <= taken + lanesValue;
      end
      if (takenAgo[1] == 1) begin
         Vector#(lanes, Field) noisy = newVector;
         for (Integer i = 0; i < valueOf(lanes); i = i + 1) begin
            expectEqual("field", unpacker.fields[i], fieldAt(checked + fromInteger(i), width));
            // The packer must drop what lies above the width.
            noisy[i] = unpacker.fields[i] | (truncate(random) << width);
         end
         packer.put(noisy);
         checked <= checked + lanesValue;
      end
      if (packer.hasWord) begin
         expectEqual("word", packer.word, noise(stored));
         stored <= stored + 1;
      end
   endaction;

   return seq
      action unpacker.wipe; packer.wipe; endaction
      for (round <= 0; round < 2; round <= round + 1)
         for (width <= 1; width <= 24; width <= width + 1) seq
            action
               unpacker.restart(width);
               packer.restart(width);
               fed <= 0; taken <= 0; checked <= 0; stored <= 0;
            endaction
            while (stored < words) cycle;
            expectEqual("fields and idleness", tuple2(checked, packer.busy), tuple2(256, False));
         endseq
   endseq;
endmodule

module mkPackingBench(Empty);
   Unpacker#(4, 1) narrowUnpacker <- mkUnpacker;
   Packer#(4) narrowPacker <- mkPacker;
   Unpacker#(8, 2) wideUnpacker <- mkUnpacker;
   Packer#(8) widePacker <- mkPacker;
   Unpacker#(4, 2) tightUnpacker <- mkUnpacker;
   Packer#(4) tightPacker <- mkPacker;
   Stmt tight <- mkPackingTest(tightUnpacker, tightPacker);
   Stmt narrow <- mkPackingTest(narrowUnpacker, narrowPacker);
   Stmt wide <- mkPackingTest(wideUnpacker, widePacker);
   mkWatchdog(45000);
   mkAutoFSM(seq narrow; wide; tight; pass; endseq);
endmodule

endpackage
