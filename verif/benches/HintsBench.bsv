// The hint encoder and decoder on a byte memory: round trips with every number of hints, and every one-byte change
// of a list, which the decoder must take exactly when the list is still the encoding of some bitmap.
package HintsBench;

import StmtFSM :: *;
import Vector :: *;

import ByteMemory :: *;
import HintDecoder :: *;
import HintEncoder :: *;
import Isa :: *;
import Stimulus :: *;
import StreamOperands :: *;
import Testing :: *;
import Wipe :: *;

// Five indices and three counts fill one word.
Integer omega = 5;
Integer rows = 3;
WordAddress listWord = 100;

function Bool isWellFormed(Word list);
   Vector#(8, UInt#(8)) bytes = unpack(list);
   Vector#(3, UInt#(8)) counts = takeTail(bytes);
   Bool right = counts[0] <= counts[1] && counts[1] <= counts[2] && counts[2] <= fromInteger(omega);
   for (Integer i = 0; i < omega; i = i + 1)
      if (fromInteger(i) >= counts[2]) right = right && bytes[i] == 0;
      else if (i > 0 && !elem(fromInteger(i), counts)) right = right && bytes[i] > bytes[i - 1];
   return right;
endfunction

// Indices 3, 15 and 255 in row 0, none in row 1, and 0 in row 2.
Word sample = 64'h04_03_03_00_00_FF_0F_03;

module mkHintsBench(Empty);
   Maybe#(WipeStep) wipeStep <- mkStartingWipe;
   ByteMemory#(3) memory <- mkByteMemory;
   HintUnit encoder <- mkHintEncoder(memory.ports[0], isValid(wipeStep));
   HintUnit decoder <- mkHintDecoder(memory.ports[1], isValid(wipeStep));
   BytePort port = memory.ports[2];

   Reg#(Bool) failed <- mkReg(False);
   Reg#(UInt#(12)) trial <- mkReg(0);
   Reg#(WordAddress) word <- mkReg(0);
   Reg#(UInt#(12)) taken <- mkReg(0);

   rule wipe (wipeStep matches tagged Valid .step);
      memory.wipe(step, 0);
   endrule

   function Stmt run(HintUnit unit) = seq
      action
         unit.start(
            HintsInstruction {op: ?, bitmap: ?, list: ?, rows: fromInteger(rows), omega: fromInteger(omega), flag: 2},
            StreamOperands {source: 0, target: extend(listWord) * 8, constant: ?});
         failed <= False;
      endaction
      while (unit.busy) failed <= failed || unit.raised == tagged Valid 2;
   endseq;

   Word changed = sample ^ (extend(pack(trial)[7:0]) << (8 * (trial >> 8)));
   // One hint in each of `trial` words, from the last.
   Word bitmapWord = extend(11 - word) < trial ? 1 << noise(trial + extend(word))[5:0] : 0;

   mkWatchdog(600000);
   mkAutoFSM(seq
      await(!isValid(wipeStep));
      port.write(listWord, '1, sample);
      run(decoder);
      port.request(0);
      expectEqual("first word of the bitmap", port.response, 64'h8008);

      for (trial <= 0; trial < 2048; trial <= trial + 1) seq
         port.write(listWord, '1, changed);
         run(decoder);
         expectEqual("list and verdict", tuple2(changed, failed), tuple2(changed, !isWellFormed(changed)));
         if (!failed) seq
            port.write(listWord, '1, '1);
            run(encoder);
            port.request(listWord);
            expectEqual("list encoded again", tuple2(port.response, failed), tuple2(changed, False));
            taken <= taken + 1;
         endseq
      endseq
      expectTrue("some changed lists are well formed", taken > 500);

      for (trial <= 0; trial <= 12; trial <= trial + 1) seq
         for (word <= 0; word < 12; word <= word + 1) port.write(word, '1, bitmapWord);
         run(encoder);
         expectEqual("too many hints", failed, trial > fromInteger(omega));
         port.request(listWord + 1);
         expectEqual("the word after the list", port.response, 0);
      endseq
      pass;
   endseq);
endmodule

endpackage
