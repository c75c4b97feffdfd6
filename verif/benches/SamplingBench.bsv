// The gatherer, SampleInBall and the test for a last block, on crafted streams with long runs of rejections.
package SamplingBench;

import ConfigReg :: *;
import RegFile :: *;
import StmtFSM :: *;
import Vector :: *;

import BallSampler :: *;
import Gatherer :: *;
import Isa :: *;
import LastBlock :: *;
import Moduli :: *;
import Sponge :: *;
import Stimulus :: *;
import Testing :: *;
import Unpacker :: *;
import Wipe :: *;

// Accepted fields count upwards, so the rows must too. One stretch in four has none.
module mkGathererTest#(Gatherer#(lanes) gatherer)(Stmt);
   Reg#(UInt#(16)) step <- mkReg(0);
   Reg#(Field) sent <- mkReg(0);
   Reg#(Field) received <- mkReg(0);

   return seq
      while (step < 2000) action
         step <= step + 1;
         Vector#(lanes, Bool) accepted =
            step % 256 < 64 || step == 1999 ? replicate(False) : unpack(noise(step)[valueOf(lanes) - 1:0]);
         Vector#(lanes, Field) fields = replicate('1);
         Field next = sent;
         for (Integer i = 0; i < valueOf(lanes); i = i + 1)
            if (accepted[i]) begin
               fields[i] = next;
               next = next + 1;
            end
         gatherer.put(fields, accepted);
         sent <= next;
         if (gatherer.hasRow) begin
            for (Integer i = 0; i < valueOf(lanes); i = i + 1)
               expectEqual("field", gatherer.row[i], received + fromInteger(i));
            received <= received + fromInteger(valueOf(lanes));
         end
      endaction
      expectEqual("fields given", received, sent - sent % fromInteger(valueOf(lanes)));
   endseq;
endmodule

// Even trials draw from the top 64 indices, where draws repeat and hit i itself. Every trial starts with 160 bytes of
// FF, which all but the last step reject.
function Bit#(64) streamWord(UInt#(8) trial, UInt#(16) word) =
   word >= 1 && word <= 20 ? '1 : noise(UInt#(24)'(unpack({pack(trial), pack(word)})))
      | (trial % 2 == 0 ? 64'hC0C0C0C0C0C0C0C0 : 0);

module mkBallTest#(Maybe#(WipeStep) wipeStep)(Stmt);
   Bit#(64) random <- mkNoise;
   Reg#(UInt#(8)) trial <- mkConfigReg(0);
   Reg#(UInt#(16)) wordsTaken <- mkConfigReg(0);
   PulseWire taken <- mkPulseWire;
   PulseWire rewinding <- mkPulseWire;
   BallSampler#(4) ball <- mkBallSampler(
      interface SpongeOutput;
         method Bool ready = random[2:0] != 0;
         method Bit#(64) word = streamWord(trial, wordsTaken);
         method Action next = taken.send;
      endinterface, wipeStep);

   RegFile#(UInt#(8), Trit) expected <- mkRegFileFull;
   Reg#(UInt#(9)) i <- mkReg(0);
   Reg#(UInt#(16)) position <- mkReg(0);
   UInt#(9) tau = 1 + 9 * extend(trial % 8);
   UInt#(8) drawn = unpack(truncate(streamWord(trial, position / 8) >> (8 * (position % 8))));

   rule follow;
      wordsTaken <= rewinding ? 0 : wordsTaken + (taken ? 1 : 0);
   endrule

   return seq
      for (trial <= 0; trial < 24; trial <= trial + 1) seq
         for (i <= 0; i < 256; i <= i + 1) expected.upd(truncate(i), 0);
         position <= 8;
         for (i <= 256 - tau; i < 256; i <= i + 1) seq
            while (extend(drawn) > i) position <= position + 1;
            expected.upd(truncate(i), expected.sub(drawn));
            expected.upd(drawn, streamWord(trial, 0)[i + tau - 256] == 1 ? -1 : 1);
            position <= position + 1;
         endseq
         action rewinding.send; i <= 0; endaction
         ball.start(truncate(tau));
         while (i < 256)
            if (ball.hasRow) action
               for (Integer lane = 0; lane < 4; lane = lane + 1)
                  expectEqual("coefficient of c", ball.row[lane], expected.sub(truncate(i) + fromInteger(lane)));
               i <= i + 4;
            endaction
            else noAction;
      endseq
   endseq;
endmodule

// No real seed has enough rejections to show a block that is wrongly taken for the last.
module mkLastBlockTest(Stmt);
   Reg#(UInt#(6)) spoilt <- mkReg(0);
   CoefficientInstruction job = unpack(0);
   job.op = SampleUniform;
   job.sponge = True;
   job.inBits = 24;
   function Field candidate(Integer i) = fromInteger(i) == spoilt ? fromInteger(dilithiumQ) : 'hFFDFFF;
   Vector#(56, Field) candidates = genWith(candidate);
   function Bool isLast(UInt#(7) wordsFed, UInt#(6) rows) =
      isLastBlock(job, tagged Valid unpack(pack(candidates)), wordsFed, 4 * extend(rows));

   return seq
      for (spoilt <= 0; spoilt < 56; spoilt <= spoilt + 1) expectTrue("a rejection leaves doubt", !isLast(84, 50));
      expectTrue("56 good candidates complete 200", isLast(84, 50));
      expectTrue("they do not complete 196", !isLast(84, 49));
      expectTrue("candidates that straddle the block's words are not judged", !isLast(83, 50));
   endseq;
endmodule

module mkSamplingBench(Empty);
   Maybe#(WipeStep) wipeStep <- mkStartingWipe;
   Gatherer#(4) narrow <- mkGatherer(isValid(wipeStep));
   Gatherer#(8) wide <- mkGatherer(isValid(wipeStep));
   Stmt narrowTest <- mkGathererTest(narrow);
   Stmt wideTest <- mkGathererTest(wide);
   Stmt ballTest <- mkBallTest(wipeStep);
   Stmt lastBlockTest <- mkLastBlockTest;
   mkWatchdog(100000);
   mkAutoFSM(seq await(!isValid(wipeStep)); narrowTest; wideTest; ballTest; lastBlockTest; pass; endseq);
endmodule

endpackage
