// The coefficient pipeline on real memories, with a sponge that stalls at random: every width from bytes to a slot and
// back, two operands in one bank and in two, rejections, and the flag.
package CoefficientPipelineBench;

import ConfigReg :: *;
import StmtFSM :: *;
import Vector :: *;

import BallSampler :: *;
import ByteMemory :: *;
import CoefficientPipeline :: *;
import Footprint :: *;
import Isa :: *;
import Maybes :: *;
import Moduli :: *;
import PolyLayout :: *;
import PolyMemory :: *;
import Sponge :: *;
import StandInLanes :: *;
import Stimulus :: *;
import StreamOperands :: *;
import Testing :: *;
import Wipe :: *;

WordAddress outputArea = 256;

// Field `index` of the stream of words that both the byte memory and the sponge hold.
function Coeff fieldOf(UInt#(16) index, UInt#(5) width);
   UInt#(16) first = index * extend(width);
   Bit#(128) words = {noise(first / 64 + 1), noise(first / 64)};
   return unpack(truncate((words >> first % 64) & ~('1 << width)));
endfunction

function CoefficientInstruction unpacking(Slot d, UInt#(5) width, Bool fromSponge);
   CoefficientInstruction i = unpack(0);
   i.op = Unpack;
   i.store = True;
   i.d = d;
   i.inBits = width;
   i.sponge = fromSponge;
   return i;
endfunction

function CoefficientInstruction packing(Combine combine, Slot a, Slot b, UInt#(5) width);
   CoefficientInstruction i = unpack(0);
   i.op = Pack;
   i.combine = combine;
   i.a = a;
   i.b = b;
   i.outBits = width;
   return i;
endfunction

function CoefficientInstruction checking(Coeff sought);
   CoefficientInstruction i = unpacking(3, 20, False);
   i.constant = truncate(sought);
   i.flag = 2;
   return i;
endfunction

function CoefficientInstruction sampling;
   CoefficientInstruction i = unpacking(3, 12, True);
   i.op = SampleUniform;
   i.modulus = Kem;
   return i;
endfunction

module mkCoefficientPipelineBench(Empty);
   Maybe#(WipeStep) wipeStep <- mkStartingWipe;
   Bit#(64) random <- mkNoise;
   ByteMemory#(2) bytes <- mkByteMemory;
   PolyMemory#(4) polynomials <- mkPolyMemory;
   let parts <- mkStandInParts;
   Reg#(UInt#(16)) squeezed <- mkConfigReg(0);
   PulseWire squeezing <- mkPulseWire;
   PulseWire rewinding <- mkPulseWire;
   CoefficientPipeline pipeline <- mkCoefficientPipeline(parts, PipelinePorts {
      polynomials: polynomials.stream,
      bytes: bytes.ports[0],
      sponge: interface SpongeBursts;
         method Bool ready = random[1:0] != 0;
         method Bool isWhole = True;
         method words = replicate(noise(squeezed));
         method Action next(Bool whole) = squeezing.send;
         method untouched = tagged Invalid;
         method Action hold = noAction;
      endinterface,
      ball: interface BallSampler;
         method Action start(UInt#(6) tau) = noAction;
         method Bool hasRow = False;
         method row = replicate(0);
      endinterface}, unpack(0), isValid(wipeStep));
   BytePort port = bytes.ports[1];

   rule wipe (wipeStep matches tagged Valid .step);
      bytes.wipe(step, 0);
      polynomials.wipe(step);
   endrule

   rule followSponge;
      squeezed <= rewinding ? 0 : squeezed + (squeezing ? 1 : 0);
   endrule

   Reg#(UInt#(5)) width <- mkReg(0);
   Reg#(UInt#(16)) n <- mkReg(0);
   Reg#(UInt#(16)) drawn <- mkReg(0);
   Reg#(UInt#(16)) cycles <- mkReg(0);
   Reg#(Maybe#(Flag)) raised <- mkReg(tagged Invalid);
   UInt#(16) wordCount = 4 * extend(width);

   function Stmt run(CoefficientInstruction i) = seq
      action
         pipeline.start(i, StreamOperands {source: 0, target: extend(outputArea) << 3, constant: extend(i.constant)});
         rewinding.send;
         cycles <= 0;
         raised <= tagged Invalid;
      endaction
      while (pipeline.busy) action
         if (cycles == 0) expectEqual("footprint", pipeline.footprint.writes, validIf(i.store, i.d));
         cycles <= cycles + 1;
         if (isValid(pipeline.raised)) raised <= pipeline.raised;
      endaction
   endseq;

   // The word after the output must stay zero, since the widths only grow.
   function Stmt expectOutput(Bool isTheStream) = seq
      for (n <= 0; n <= wordCount; n <= n + 1) seq
         port.request(outputArea + truncate(n));
         expectEqual("word", tuple3(width, n, port.response),
            tuple3(width, n, isTheStream && n < wordCount ? noise(n) : 0));
      endseq
   endseq;

   function Stmt readRow(Slot slot) = seq
      polynomials.arithmetic.request(replicate(tagged Valid slot), wholeRow(truncate(n / 4)));
      noAction;
   endseq;
   Coeff coefficient = polynomials.arithmetic.responses[0][Lane#(4)'(laneOf(truncate(pack(n))))];

   mkWatchdog(100000);
   mkAutoFSM(seq
      await(!isValid(wipeStep));
      for (n <= 0; n < 100; n <= n + 1) port.write(truncate(n), '1, noise(n));
      for (width <= 1; width <= 23; width <= width + 1) seq
         run(unpacking(1, width, False));
         run(unpacking(width % 2 == 0 ? 9 : 2, width, True));
         expectEqual("words squeezed", squeezed, wordCount);
         for (n <= 0; n < 256; n <= n + 17) seq
            readRow(1);
            expectEqual("coefficient", coefficient, fieldOf(n, width));
         endseq
         run(packing(Single, 1, 0, width));
         expectOutput(True);
         expectTrue("a row or a word a cycle", cycles < max(64, wordCount) + 16);
         // Equal operands cancel. Slots 1 and 9 share a bank.
         run(packing(Sum, 1, width % 2 == 0 ? 9 : 2, width));
         expectOutput(False);
         expectEqual("a shared bank is read in turns", cycles > 128, width % 2 == 0);
      endseq

      run(checking(fieldOf(255, 20)));
      expectEqual("flag from the last row", raised, tagged Valid 2);
      run(checking(1 << 20));
      expectEqual("no flag", raised, tagged Invalid);

      run(sampling);
      for (n <= 0; n < 256; n <= n + 1) seq
         while (fieldOf(drawn, 12) >= fromInteger(kemQ)) drawn <= drawn + 1;
         readRow(3);
         expectEqual("sample", coefficient, fieldOf(drawn, 12));
         drawn <= drawn + 1;
      endseq
      expectTrue("some draws were rejected", drawn > 280);
      pass;
   endseq);
endmodule

endpackage
