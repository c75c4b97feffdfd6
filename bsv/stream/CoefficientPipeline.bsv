// Runs the Coefficient instructions, a row a cycle, on whichever parts of this path each of them uses:
//
//    (sponge | bytes) -> unpacker -> gatherer -+          +-> packer -> bytes
//                                              +-> lanes -+
//                        two polynomial reads -+          +-> one polynomial write, or a table of twiddles
//                                                         +-> reducer -> bytes
//
// A row is issued only when its input is there and the packer will have room, so nothing behind the issue stalls.
//
// Scheduling: all methods are always ready, and values come from registers.
package CoefficientPipeline;

export CoefficientPipeline(..), PipelineInputs(..), PipelineParts(..), PipelinePorts(..);
export coefficientFootprint, mkCoefficientPipeline, mkPipelineWithBall;

import Vector :: *;

import Assertion :: *;
import BallSampler :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import CoefficientUse :: *;
import Footprint :: *;
import Gatherer :: *;
import Isa :: *;
import Lanes :: *;
import LaneSetup :: *;
import LastBlock :: *;
import MlKem :: *;
import Moduli :: *;
import Packer :: *;
import PolyMemory :: *;
import ProgramRing :: *;
import Reducer :: *;
import Rejection :: *;
import Sponge :: *;
import SpongeUse :: *;
import StreamOperands :: *;
import Unpacker :: *;
import Wipe :: *;

interface CoefficientPipeline;
   method Action start(CoefficientInstruction instruction, StreamOperands operands);
   method Bool busy;
   // False once the sponge, the byte memory and the flags are free for a Bytes instruction.
   method Bool holdsBytes;
   method Bool awaitsSponge;
   method Footprint footprint;
   method Maybe#(Flag) raised;
endinterface

// What the stream engine gives whichever pipeline a build has.
typedef struct {
   BytePort bytes;
   SpongeOutput words;
   SpongeBursts#(burst) bursts;
   ProgramRing ring;
   Maybe#(WipeStep) wipeStep;
} PipelineInputs#(numeric type burst);

// The parts that a build synthesises on their own.
typedef struct {
   Unpacker#(lanes, burst) unpacker;
   Lanes#(lanes) lanes;
   Packer#(lanes) packer;
} PipelineParts#(numeric type lanes, numeric type burst);

typedef struct {
   StreamPorts#(lanes) polynomials;
   BytePort bytes;
   SpongeBursts#(burst) sponge;
   BallSampler#(lanes) ball;
} PipelinePorts#(numeric type lanes, numeric type burst);

module mkCoefficientPipeline#(PipelineParts#(lanes, burst) parts, PipelinePorts#(lanes, burst) ports,
                              ProgramRing ring, Bool wiping)(CoefficientPipeline);
   let unpacker = parts.unpacker;
   let lanes = parts.lanes;
   let packer = parts.packer;
   RWire#(Tuple2#(CoefficientInstruction, StreamOperands)) starting <- mkRWire;

   Reg#(CoefficientInstruction) job <- mkClearedReg(wiping);
   Reg#(WordAddress) source <- mkClearedReg(wiping);
   Reg#(WordAddress) target <- mkClearedReg(wiping);
   Reg#(UInt#(SizeOf#(WholeField))) constant <- mkClearedReg(wiping);
   Reg#(UInt#(7)) wordsWanted <- mkClearedReg(wiping);
   // The instruction started in the cycle before.
   Reg#(Bool) fresh <- mkClearedReg(wiping);
   Reg#(Bool) checks <- mkClearedReg(wiping);
   Reg#(Bool) sharesBank <- mkClearedReg(wiping);
   // Each of these holds from the start until its stage has seen the last row.
   Reg#(Bool) issuing <- mkClearedReg(wiping);
   Reg#(Bool) gathering <- mkClearedReg(wiping);
   Reg#(Bool) storing <- mkClearedReg(wiping);
   // While zeros fill the rest of a slot.
   Reg#(Bool) padding <- mkClearedReg(wiping || !hasRings);
   Reducer#(lanes) reducer <- mkReducer(reductionOf(job.op), fresh, wiping);

   Bool idle = !storing && !packer.busy && !reducer.busy;
   Reg#(UInt#(7)) wordsFed <- mkClearedReg(wiping || idle);
   Reg#(UInt#(7)) wordsStored <- mkClearedReg(wiping || idle);
   Reg#(Row#(lanes)) rowsIssued <- mkClearedReg(wiping || idle);
   Reg#(Row#(lanes)) rowsGathered <- mkClearedReg(wiping || idle);
   Reg#(Row#(lanes)) rowsStored <- mkClearedReg(wiping || idle);
   Reg#(Bool) wordOnItsWay <- mkClearedReg(wiping);
   Reg#(Bool) firstOperandRead <- mkClearedReg(wiping || idle);
   // The sampler needs no block after the one that it is draining, so the next hash may begin.
   Reg#(Bool) hasLastBlock <- mkClearedReg(wiping || idle);
   Vector#(2, Reg#(Bool)) issuedAgo <- replicateM(mkClearedReg(wiping));
   Gatherer#(lanes) gatherer <- mkGatherer(wiping || idle);

   Row#(lanes) lastRow = maxBound >> halvingsOf(job);
   Bool rejects = isRejectionSampler(job.op);
   Bool wantsWords = issuing && (rejects || wordsFed != wordsWanted);
   // Two operands in one bank are read in turn.
   Bool readsFirstAlone = issuing && sharesBank && !firstOperandRead;
   Bool issues = issuing && !readsFirstAlone && unpacker.hasRow && packer.canReserve;
   Bool gathers = gathering && (gatherer.hasRow || ports.ball.hasRow);
   Bool pads = hasRings && padding;
   Bool lastResult = lanes.hasRow && rowsStored == lastRow;
   Bool startsPadding = lastResult && job.store && lastRow != maxBound;

   mkAssertion("the coefficient pipeline starts only when it is idle", isValid(starting.wget) && !wiping, idle);

   (* fire_when_enabled, no_implicit_conditions *)
   rule followProgress;
      fresh <= isValid(starting.wget);
      if (starting.wget matches tagged Valid {.instruction, .operands}) begin
         source <= wordOf(operands.source);
         target <= wordOf(operands.target);
         job <= instruction;
         UInt#(SizeOf#(WholeField)) value = truncate(operands.constant);
         constant <= value;
         wordsWanted <= (extend(instruction.inBits) << 2) >> halvingsOf(instruction);
         checks <= value != 0 && takesBound(instruction.op);
         sharesBank <= readsTwo(instruction) && bankOf(instruction.a) == bankOf(instruction.b);
         issuing <= instruction.op != SampleBall;
         gathering <= True;
         storing <= True;
         unpacker.restart(instruction.inBits);
         packer.restart(instruction.outBits);
      end
      else begin
         Bool lastGathered = gathers && rowsGathered == lastRow;
         Bool lastIssued = rejects ? lastGathered : issues && rowsIssued == lastRow;
         if (lastIssued) issuing <= False;
         if (lastGathered) gathering <= False;
         Bool lastStored = pads ? rowsStored == maxBound : lastResult && !startsPadding;
         if (lastStored) storing <= False;
         padding <= (pads || startsPadding) && !lastStored;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule configure (fresh);
      lanes.configure(LaneJob {instruction: job, constant: constant, q: qInForce(ring, job.ring, job.modulus)});
      if (job.op == SampleBall) ports.ball.start(truncate(constant));
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule feed;
      Bool wanted = wantsWords && unpacker.hasRoom(wordOnItsWay);
      Bool squeezes = wanted && readsSponge(job) && ports.sponge.ready;
      Bool reads = wanted && !readsSponge(job);
      // A block may have ended in the middle of a burst. Only a part of a slot can take fewer than four words.
      UInt#(7) burstLength = fromInteger(valueOf(burst));
      Bool fits = rejects || (wordsFed <= wordsWanted - burstLength && !(hasRings && wordsWanted < burstLength));
      Bool whole = valueOf(burst) > 1 && squeezes && ports.sponge.isWhole && unpacker.takesBurst && fits;
      if (squeezes) ports.sponge.next(whole);
      if (reads) ports.bytes.request(source + extend(wordsFed));
      if (squeezes || reads) wordsFed <= wordsFed + (whole ? burstLength : 1);
      wordOnItsWay <= reads;
      let words = ports.sponge.words;
      if (wordOnItsWay) words[0] = ports.bytes.response;
      if (squeezes || wordOnItsWay) unpacker.put(words, whole);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule holdLastBlock;
      UInt#(8) gathered = unpack(pack(rowsGathered)[valueOf(SizeOf#(Row#(lanes))) - 1:0]) << valueOf(TLog#(lanes));
      if (isLastBlock(job, ports.sponge.untouched, wordsFed, gathered)) hasLastBlock <= True;
      if (hasLastBlock && gathering) ports.sponge.hold;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule issue;
      writeVReg(issuedAgo, shiftInAt0(readVReg(issuedAgo), issues));
      if (readsFirstAlone || issues) firstOperandRead <= readsFirstAlone;
      Bool readsFirst = sharesBank ? readsFirstAlone : issues && job.combine != None;
      if (readsFirst) ports.polynomials.read[0].request(job.a, rowsIssued);
      if (issues) begin
         if (readsTwo(job)) ports.polynomials.read[1].request(job.b, rowsIssued);
         unpacker.take;
         packer.reserve;
         rowsIssued <= rowsIssued + 1;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule sift (issuedAgo[1]);
      function Bool accepts(Field field) =
         case (job.op)
            SampleUniform: (job.modulus == Kem ? isReduced(truncate(field)) : acceptsUniform(field));
            SampleEta: acceptsEta(etaOf(job), truncate(field));
            default: True;
         endcase;
      gatherer.put(unpacker.fields, map(accepts, unpacker.fields));
      lanes.putOperands(ports.polynomials.read[0].response, ports.polynomials.read[1].response);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule compute (gathers);
      // The lanes ignore the upper bits of the ball's fields.
      function Field withTrit(Field field, Trit trit) = ports.ball.hasRow ? {field[23:2], pack(trit)} : field;
      lanes.putFields(zipWith(withTrit, gatherer.row, ports.ball.row));
      rowsGathered <= rowsGathered + 1;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule storeRow (lanes.hasRow || pads);
      if (job.store) ports.polynomials.write.write(job.d, rowsStored, lanes.coefficients);
      if (hasRings && job.op == Twiddles)
         ports.polynomials.writeTwiddles(truncate(job.d), rowsStored, lanes.coefficients);
      if (job.outBits != 0 && !pads) packer.put(lanes.fields);
      if (reduces(job.op) && !pads) reducer.put(lanes.coefficients, lastResult);
      rowsStored <= rowsStored + 1;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule storeWord (packer.hasWord || reducer.hasResult);
      Word word = {packer.word[63:32], reducer.hasResult ? reducer.result : packer.word[31:0]};
      ports.bytes.write(target + extend(wordsStored), reducer.hasResult ? 'h0F : '1, word);
      wordsStored <= wordsStored + 1;
   endrule

   // Lanes that have been wiped give the zeros for the padding.
   (* fire_when_enabled, no_implicit_conditions *)
   rule wipeParts;
      if (wiping) unpacker.wipe;
      if (wiping || startsPadding) lanes.wipe;
      if (wiping) packer.wipe;
   endrule

   method Action start(CoefficientInstruction instruction, StreamOperands operands) =
      starting.wset(tuple2(instruction, operands));
   method Bool busy = !idle;
   method Bool holdsBytes =
      !idle && (((wantsWords || (rejects && gathering)) && !hasLastBlock)
                || wordOnItsWay || job.outBits != 0 || checks || reduces(job.op));
   method Bool awaitsSponge =
      readsSponge(job) && !ports.sponge.ready && (job.op == SampleBall ? gathering : issuing && !unpacker.hasRow);

   method Footprint footprint;
      Footprint whole = coefficientFootprint(job);
      return Footprint {reads: issuing ? whole.reads : noFootprint.reads,
                        writes: storing ? whole.writes : tagged Invalid,
                        twiddles: storing ? whole.twiddles : noFootprint.twiddles};
   endmethod

   method Maybe#(Flag) raised = checks && lanes.hasRow && lanes.tooLarge ? tagged Valid job.flag : tagged Invalid;
endmodule

module mkPipelineWithBall#(PipelineParts#(lanes, burst) parts, StreamPorts#(lanes) polynomials,
                           PipelineInputs#(burst) inputs)(CoefficientPipeline);
   BallSampler#(lanes) ball <- mkBallSampler(inputs.words, inputs.wipeStep);
   let ports = PipelinePorts {polynomials: polynomials, bytes: inputs.bytes, sponge: inputs.bursts, ball: ball};
   CoefficientPipeline pipeline <- mkCoefficientPipeline(parts, ports, inputs.ring, isValid(inputs.wipeStep));
   return pipeline;
endmodule

endpackage
