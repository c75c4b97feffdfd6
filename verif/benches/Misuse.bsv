// Breaks the one precondition that is named on the command line, as `+name`. With no name it prints PASS.
package Misuse;

import BuildVector :: *;
import StmtFSM :: *;
import Vector :: *;

import ArithmeticEngine :: *;
import ArithmeticJob :: *;
import BallSampler :: *;
import ButterflyArray :: *;
import ByteMemory :: *;
import ByteMover :: *;
import CoefficientPipeline :: *;
import Controller :: *;
import Convolver :: *;
import HintDecoder :: *;
import HintEncoder :: *;
import Isa :: *;
import Lanes :: *;
import Moduli :: *;
import Packer :: *;
import PolyMemory :: *;
import ProgramMemory :: *;
import ProgramRing :: *;
import Ram :: *;
import RegisterMap :: *;
import SerialPipeline :: *;
import SlotMemory :: *;
import Splittings :: *;
import Sponge :: *;
import Stimulus :: *;
import StreamEngine :: *;
import Testing :: *;
import Unpacker :: *;
import Wipe :: *;

// Does `misuse` in every cycle after the wipe, if it has been asked for.
module mkCase#(Bool wiping, String name, Action misuse)(Empty);
   Reg#(Bool) chosen <- mkReg(False);

   rule choose;
      let asked <- $test$plusargs(name);
      chosen <= asked;
   endrule

   rule offend (chosen && !wiping);
      misuse;
   endrule
endmodule

module [Module] mkMisuse(Empty);
   Maybe#(WipeStep) wipeStep <- mkStartingWipe;
   Bool wiping = isValid(wipeStep);
   Bit#(64) random <- mkNoise;
   let mkCaseOf = mkCase(wiping);

   Ram#(Bit#(4), Bit#(4)) ram <- mkRam;
   mkCaseOf("ram", action ram.request(1); ram.write(1, 0); endaction);

   MaskedRam#(Bit#(4), 1, Bit#(4)) onePort <- mkSinglePortRam;
   PulseWire collides <- mkPulseWire;
   mkCaseOf("one-port", collides.send);
   rule useOnePort;
      onePort.request(1);
      onePort.write(2, pack(collides), 3);
   endrule

   SlotMemory slots <- mkSlotMemory;
   mkCaseOf("slot", action slots.a.request(1, 0); slots.x.request(1, 2); endaction);

   ByteMemory#(4) bytes <- mkByteMemory;
   mkCaseOf("bytes-read", action bytes.ports[0].request(0); bytes.ports[1].request(1); endaction);
   mkCaseOf("bytes-write", action bytes.ports[2].write(2, 1, 0); bytes.ports[3].write(3, 1, 0); endaction);

   ProgramMemory programs <- mkProgramMemory;
   mkCaseOf("programs", action programs.reader.request(0); programs.write(2, 0, 0); endaction);

   PolyMemory#(4) polynomials <- mkPolyMemory;
   mkCaseOf("bank-read", action
      polynomials.stream.read[0].request(0, 0);
      polynomials.arithmetic.request(vec(tagged Valid 8, tagged Invalid, tagged Invalid), unpack(0));
   endaction);
   mkCaseOf("bank-write", action
      polynomials.stream.write.write(1, 0, replicate(0));
      polynomials.arithmetic.write(9, unpack(0), replicate(tagged Valid 0));
   endaction);

   Sponge#(2) sponge <- mkSponge;
   mkCaseOf("sponge-absorb", sponge.in.absorb(0, EndOfInput));
   mkCaseOf("sponge-next", sponge.out.next);
   Sponge#(2) bursting <- mkSponge;
   Reg#(Bool) padded <- mkReg(False);
   mkCaseOf("sponge-burst", action
      padded <= True;
      if (!padded) bursting.in.absorb(0, EndOfInput);
      if (bursting.bursts.ready) bursting.bursts.next(True);
   endaction);

   Unpacker#(4, 1) unpacker <- mkUnpacker;
   Packer#(4) packer <- mkPacker;
   Lanes#(1) lanes <- mkLanes;
   mkCaseOf("unpacker-put", unpacker.put(replicate(0), False));
   mkCaseOf("unpacker-take", unpacker.take);
   mkCaseOf("packer-reserve", packer.reserve);
   mkCaseOf("packer-put", packer.put(replicate(0)));
   mkCaseOf("lanes", action lanes.configure(unpack(0)); lanes.putFields(replicate(0)); endaction);

   // These need none of their parts to find that they are started twice.
   ByteMover mover <- mkByteMover(?, wiping);
   CoefficientPipeline pipeline <- mkCoefficientPipeline(PipelineParts#(4, 1)'(?), ?, ?, wiping);
   BallSampler#(4) ball <- mkBallSampler(?, wipeStep);
   HintUnit encoder <- mkHintEncoder(?, wiping);
   HintUnit decoder <- mkHintDecoder(?, wiping);
   StreamEngine stream <- mkStreamEngine(Sponge#(1)'(?), ?, mkSerialPipeline(?));
   CoefficientPipeline serial <- mkSerialPipeline(
      ?, PipelineInputs {bytes: ?, words: ?, bursts: SpongeBursts#(1)'(?), ring: ?, wipeStep: wipeStep});
   Splitting#(1, 13) onePoint = Splitting {wide: vec(replicate(1)), narrow: vec(replicate(1)), interpolated: ?};
   Convolver convolver <- mkConvolver(onePoint, ?);
   ArithmeticEngine arithmetic <- mkArithmeticEngine(ArithmeticParts#(4)'(?), ?);
   mkCaseOf("mover", mover.start(unpack(0), unpack(0), False));
   mkCaseOf("pipeline", pipeline.start(unpack(0), unpack(0)));
   mkCaseOf("serial", serial.start(unpack(0), unpack(0)));
   mkCaseOf("convolver", convolver.engine.start(unpack(0)));
   mkCaseOf("ball", ball.start(1));
   mkCaseOf("encoder", encoder.start(unpack(0), unpack(0)));
   mkCaseOf("decoder", decoder.start(unpack(0), unpack(0)));
   mkCaseOf("arithmetic", arithmetic.start(unpack(0)));
   Reg#(Bool) second <- mkReg(False);
   mkCaseOf("stream", action
      second <= True;
      stream.start(StreamJob {word: extend({pack(second ? Hints : Coefficient), 5'd1}), operands: unpack(0)});
   endaction);

   ButterflyArray#(4) array <- mkButterflyArray(?);
   ButterflyArray#(4) switched <- mkButterflyArray(?);
   function Ticket#(4) ticket(Work work) =
      Ticket {valid: True, work: work, byConstant: False, pairwise: False, secondPair: False, span: unpack(0),
              group: unpack(0)};
   function ActiveModulus fixed(Modulus modulus) = ActiveModulus {fixed: modulus, divisor: ?};
   mkCaseOf("catching-up", array.step(fixed(Dilithium), ticket(random[0] == 1 ? Transform : Product), ?, 0, False));
   mkCaseOf("modulus", switched.step(fixed(random[0] == 1 ? Kem : Dilithium), ticket(Product), ?, 0, False));

   Controller controller <- mkController(?);
   mkCaseOf("command", controller.command(Abort));
   Controller running <- mkController(?);
   mkCaseOf("host", action
      if (running.takes(WipeWork)) running.command(WipeWork);
      else running.bytes.request(0);
   endaction);

   rule configure;
      stream.configure(unpack(0));
      controller.configure(unpack(0));
      running.configure(unpack(0));
      arithmetic.configure(unpack(0));
      convolver.engine.configure(unpack(0));
   endrule

   rule wipe (wipeStep matches tagged Valid .step);
      sponge.wipe;
      bursting.wipe;
      stream.wipe(step, 0);
      arithmetic.wipe;
      convolver.wipeMemory(step);
      if (step == maxBound) begin
         unpacker.restart(24);
         packer.restart(24);
      end
      else begin
         unpacker.wipe;
         packer.wipe;
      end
   endrule

   mkAutoFSM(seq await(!wiping); delay(100); pass; endseq);
endmodule

endpackage
