// The byte mover on a byte memory and a message queue: copy, cmov, xor and compare at every pair of alignments,
// and messages of every short length into a sponge that stalls at random.
package ByteMoverBench;

import ConfigReg :: *;
import StmtFSM :: *;

import ByteMemory :: *;
import ByteMover :: *;
import Fifo :: *;
import Isa :: *;
import MessageQueue :: *;
import Sponge :: *;
import Stimulus :: *;
import StreamOperands :: *;
import Testing :: *;
import Wipe :: *;

function Bit#(8) sourceByte(ByteAddress address) = byteOf(noise(wordOf(address)), offsetOf(address));

ByteAddress targetArea = 64;

module mkByteMoverBench(Empty);
   Maybe#(WipeStep) wipeStep <- mkStartingWipe;
   Bit#(64) random <- mkNoise;
   ByteMemory#(2) memory <- mkByteMemory;
   BytePort port = memory.ports[1];
   MessageQueue queue <- mkFifo(wipeStep);

   // In place of the sponge: the words that it is given must be the message, then the padding byte.
   Reg#(UInt#(15)) length <- mkConfigReg(0);
   Reg#(Word) word <- mkConfigReg(0);
   Reg#(WordAddress) wordsDone <- mkConfigReg(0);
   Reg#(UInt#(15)) messagesDone <- mkConfigReg(0);
   SpongeInput spongeIn =
      interface SpongeInput;
         method Action restart(HashFunction hash) = noAction;
         method Bool canAbsorb = random[1:0] != 0;
         method Action absorb(Word data, WordEnd wordEnd);
            Word padded = (noise(wordsDone) & ~('1 << (length % 8 * 8))) | (64'h1F << (length % 8 * 8));
            if (wordEnd != SameWord) expectEqual("word", word ^ data, wordEnd == NextWord ? noise(wordsDone) : padded);
            if (wordEnd == EndOfInput) expectEqual("whole words", extend(wordsDone), length / 8);
            word <= wordEnd == SameWord ? word ^ data : 0;
            if (wordEnd != SameWord) wordsDone <= wordEnd == NextWord ? wordsDone + 1 : 0;
            if (wordEnd == EndOfInput) messagesDone <= messagesDone + 1;
         endmethod
      endinterface;
   SpongeOutput spongeOut =
      interface SpongeOutput;
         method Bool ready = False;
         method Word word = 0;
         method Action next = noAction;
      endinterface;
   ByteMover mover <- mkByteMover(
      MoverPorts {memory: memory.ports[0], spongeIn: spongeIn, spongeOut: spongeOut, message: queue},
      isValid(wipeStep));

   Reg#(UInt#(7)) offsets <- mkReg(0);
   Reg#(ByteAddress) at <- mkReg(0);
   Reg#(Bool) differed <- mkReg(False);
   ByteAddress source = extend(offsets % 8);
   ByteAddress target = targetArea + extend(offsets / 8);

   rule wipe (wipeStep matches tagged Valid .step);
      memory.wipe(step, 0);
   endrule

   function Action launch(BytesOp op, Bool flagIsSet);
      BytesInstruction instruction = unpack(0);
      instruction.op = op;
      instruction.hash = Shake256;
      StreamOperands operands = unpack(0);
      if (op == Copy || op == Cmov || op == Compare || op == Xor) begin
         operands.source = source;
         operands.target = target;
         instruction.length = length;
      end
      return mover.start(instruction, operands, flagIsSet);
   endfunction

   function Stmt run(BytesOp op, Bool flagIsSet) = seq
      action launch(op, flagIsSet); differed <= False; endaction
      while (mover.busy) differed <= differed || isValid(mover.raised);
   endseq;

   function Stmt expectTarget(Bool copied) = seq
      for (at <= targetArea; at < targetArea + 32; at <= at + 1) seq
         port.request(wordOf(at));
         expectEqual("byte of the target", byteOf(port.response, offsetOf(at)),
            copied && at >= target && extend(at - target) < length ? sourceByte(at - target + source) : 0);
      endseq
   endseq;

   Bit#(32) piece = truncate(noise(wordOf(at)) >> (at % 8 * 8));
   Bool lastPiece = length - extend(at) < 4;

   mkWatchdog(1000000);
   mkAutoFSM(seq
      await(!isValid(wipeStep));
      for (at <= 0; at < targetArea; at <= at + 8) port.write(wordOf(at), '1, noise(wordOf(at)));
      for (offsets <= 0; offsets < 64; offsets <= offsets + 1)
         for (length <= 0; length < 20; length <= length + 1) seq
            for (at <= targetArea; at < targetArea + 32; at <= at + 8) port.write(wordOf(at), '1, 0);
            run(Cmov, False);
            expectTarget(False);
            run(length % 2 == 0 ? Copy : Cmov, length % 2 == 1);
            expectTarget(True);
            run(Compare, False);
            expectEqual("equal bytes differ", differed, False);
            run(Xor, True);
            expectTarget(False);
            run(Xor, False);
            expectTarget(True);
            // The last byte counts, and the one after it does not.
            at <= truncate(length) - (random[0] == 1 && length > 0 ? 1 : 0);
            writeByte(port, target + at, sourceByte(source + at) ^ (1 << random[3:1]));
            run(Compare, False);
            expectEqual("changed bytes differ", differed, extend(at) < length);
         endseq

      for (length <= 0; length < 400; length <= length + 7) seq
         run(Begin, False);
         launch(AbsorbMessage, False);
         for (at <= 0; extend(at) <= length; at <= at + 4) action
            await(random[4] == 1);
            queue.enq(MessagePiece {last: lastPiece,
               data: lastPiece ? {6'b0, pack(length)[1:0], piece[23:0]} : piece});
         endaction
         await(!mover.busy);
         run(Finish, False);
         expectEqual("messages ended", messagesDone, length / 7 + 1);
      endseq
      pass;
   endseq);
endmodule

endpackage
