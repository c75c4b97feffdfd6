// The stream engine: a message through the queue and the sponge, the flags, which instructions overlap, an overflow of
// the queue, and what a wipe spares.
package StreamEngineBench;

import ConfigReg :: *;
import StmtFSM :: *;
import Vector :: *;

import ByteMemory :: *;
import CoefficientPipeline :: *;
import Footprint :: *;
import Isa :: *;
import Maybes :: *;
import MessageQueue :: *;
import PolyMemory :: *;
import Sponge :: *;
import StandInLanes :: *;
import StreamEngine :: *;
import Testing :: *;
import Wipe :: *;

function InstructionWord at(Integer position, UInt#(16) value) = extend(pack(value)) << position;
function InstructionWord opcode(Format format, Bit#(5) op) = extend({pack(format), op});

// With SHA3-256, and flag 1.
function StreamJob bytesJob(BytesOp op, UInt#(16) source, UInt#(16) target, UInt#(16) length) = StreamJob {
   word: opcode(Bytes, extend(pack(op))) | at(8, source) | at(22, target) | at(36, length) | at(51, 1),
   operands: unpack(0)};

// To slot 0, from 4-bit fields.
StreamJob unpackJob = StreamJob {
   word: opcode(Coefficient, pack(Unpack)) | at(28, 1) | at(54, 4), operands: unpack(0)};

// One row and one index, whose count at address 1 is too large. It raises flag 3.
StreamJob decodeJob = StreamJob {
   word: opcode(Hints, extend(pack(HintDecode))) | at(8, 100) | at(33, 1) | at(37, 1) | at(45, 3),
   operands: unpack(0)};

(* synthesize *)
module mkEngineSponge(Sponge#(1));
   let _sponge <- mkSponge;
   return _sponge;
endmodule

module [Module] mkStreamEngineBench(Empty);
   let sponge <- mkEngineSponge;
   let bytes <- mkByteMemory;
   let pipeline <- mkStandInParts;
   Reg#(UInt#(8)) rowsStored <- mkConfigReg(0);
   StreamEngine engine <- mkStreamEngine(sponge, bytes, mkPipelineWithBall(pipeline,
      interface StreamPorts;
         interface read = ?;
         interface PolyWritePort write;
            method Action write(slot, row, data) = rowsStored._write(rowsStored + 1);
         endinterface
         method Action writeTwiddles(number, row, factors) = noAction;
      endinterface));
   Reg#(Maybe#(WipeStep)) wipeStep <- mkConfigReg(tagged Valid 0);
   Reg#(KeptWords) keep <- mkConfigReg(0);

   rule wipe (wipeStep matches tagged Valid .step);
      engine.wipe(step, keep);
      wipeStep <= validIf(step != maxBound, step + 1);
   endrule

   rule configure;
      engine.configure(unpack(0));
   endrule

   function Action start(StreamJob job) = action
      await(engine.canStart(formatOf(job.word)));
      engine.start(job);
   endaction;

   function Stmt run(StreamJob job) = seq start(job); await(!engine.busy); endseq;

   function Stmt expectWord(WordAddress address, Word value) = seq
      engine.host.request(address);
      expectEqual("word", tuple2(address, engine.host.response), tuple2(address, value));
   endseq;

   function Action expectFlags(Bit#(FlagCount) flags) = expectEqual("flags", pack(engine.flags), flags);

   Action putPiece = engine.message.put(MessagePiece {last: False, data: 'hA3A3A3A3});

   mkWatchdog(5000);
   mkAutoFSM(seq
      await(!isValid(wipeStep));
      // NIST's example: 200 bytes of A3. The engine starves after the first half.
      repeat (25) putPiece;
      start(bytesJob(Begin, 0, 0, 0));
      start(bytesJob(AbsorbMessage, 0, 0, 0));
      await(engine.hungry);
      expectEqual("room in a starved queue", tuple2(engine.message.room, engine.canStart(Bytes)), tuple2(63, False));
      repeat (25) putPiece;
      engine.message.put(MessagePiece {last: True, data: 0});
      start(bytesJob(Finish, 0, 0, 0));
      run(bytesJob(Squeeze, 0, 0, 32));
      expectWord(0, 'h0703C2C5DE8AF379);
      expectWord(3, 'h8717E39DBDA15FC6);

      run(bytesJob(Compare, 64, 72, 8));
      expectFlags('b0000);
      run(bytesJob(Compare, 0, 8, 8));
      run(decodeJob);
      expectFlags('b1010);
      engine.assignFlag(1, False);
      expectFlags('b1000);

      // Only a Bytes instruction may start while the last rows are stored.
      start(unpackJob);
      await(engine.canStart(Bytes));
      expectEqual("overlap", tuple4(engine.busy, engine.canStart(Hints), engine.canStart(Coefficient),
         engine.footprint.writes), tuple4(True, False, False, tagged Valid 0));
      run(bytesJob(Copy, 0, 32, 32));
      expectEqual("rows stored", rowsStored, 64);
      expectWord(7, 'h8717E39DBDA15FC6);

      // One piece more waits at the head.
      repeat (64) putPiece;
      expectEqual("a full queue", tuple2(engine.message.room, engine.message.overflowed), tuple2(0, False));
      putPiece;
      engine.endRun;
      expectFlags('b0000);
      expectEqual("after the run", tuple2(engine.message.room, engine.message.overflowed), tuple2(63, True));

      keep <= 1;
      action await(!isValid(wipeStep)); wipeStep <= tagged Valid 0; endaction
      await(!isValid(wipeStep));
      expectEqual("overflow after a wipe", engine.message.overflowed, False);
      expectWord(0, 'h0703C2C5DE8AF379);
      expectWord(1, 0);
      expectWord(7, 0);
      pass;
   endseq);
endmodule

endpackage
