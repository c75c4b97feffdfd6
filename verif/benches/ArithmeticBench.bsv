// The arithmetic engine and the polynomial memory against the reference, at four and eight lanes and two moduli.
package ArithmeticBench;

import BuildVector :: *;
import LFSR :: *;
import StmtFSM :: *;
import Vector :: *;

import ArithmeticReference :: *;
import ArithmeticRig :: *;
import Isa :: *;
import Moduli :: *;
import PolyMemory :: *;
import Testing :: *;

// The slots in use: several in banks 0 and 1, so that operands often share a bank.
Vector#(8, Slot) slots = vec(0, 8, 56, 1, 33, 2, 19, 63);

// ML-KEM has slots of its own, since its coefficients must be below its modulus.
function Slot slotUnder(Modulus modulus, Slot slot) = modulus == Kem ? slot ^ 4 : slot;

// An instruction, and for each width the cycles from its start to the next one's, or to its last write if it ends a
// run. The memories are compared after each run.
typedef struct {
   ArithmeticInstruction instruction;
   Vector#(2, UInt#(16)) cycles;
   Bool endsRun;
} Case deriving (Bits);

function ArithmeticInstruction instruction(ArithmeticOp op, Slot d, Slot a, Slot b, Slot c, Coeff constant) =
   ArithmeticInstruction {op: op, d: d, a: a, b: b, c: c, modulus: Dilithium, constant: extend(constant),
                          ring: Fixed, twiddleTable: 0};

function Case timed(ArithmeticOp op, Slot d, Slot a, Slot b, Slot c, UInt#(16) narrow, UInt#(16) wide) =
   Case {instruction: instruction(op, d, a, b, c, qOf(Dilithium) - 2049), cycles: vec(narrow, wide), endsRun: False};

function Case ending(Case c) = Case {instruction: c.instruction, cycles: c.cycles, endsRun: True};

function Case under(Modulus modulus, Case c);
   let i = c.instruction;
   let own = slotUnder(modulus);
   c.instruction = instruction(i.op, own(i.d), own(i.a), own(i.b), own(i.c), truncate(i.constant) % qOf(modulus));
   c.instruction.modulus = modulus;
   return c;
endfunction

function Case kem(ArithmeticOp op, Slot d, Slot a, Slot b, Slot c, UInt#(16) narrow, UInt#(16) wide) =
   under(Kem, timed(op, d, a, b, c, narrow, wide));

typedef 58 CaseCount;
Integer wipedCases = 2;

Vector#(CaseCount, Case) cases = vec(
   // A wipe cuts these short.
   ending(timed(Ntt, 0, 8, 0, 0, 0, 0)),
   ending(kem(Mac, 1, 0, 8, 56, 0, 0)),

   ending(timed(Ntt, 1, 0, 0, 0, 268, 140)),
   ending(timed(Intt, 2, 8, 0, 0, 268, 140)),
   ending(timed(Mul, 19, 0, 33, 0, 71, 39)),

   // Each pointwise operation takes the result of the one before.
   timed(Mac, 19, 0, 1, 19, 64, 32),
   timed(Msub, 2, 19, 1, 63, 64, 32),
   timed(Scale, 8, 2, 0, 0, 64, 32),
   timed(Add, 63, 33, 8, 0, 64, 32),
   timed(ScaleAdd, 1, 56, 0, 63, 64, 32),
   ending(timed(Sub, 1, 1, 19, 0, 71, 39)),

   // Operands in one bank take a cycle for each different slot.
   timed(Mul, 1, 0, 8, 0, 128, 64),
   timed(Mac, 2, 0, 8, 56, 192, 96),
   timed(Msub, 0, 0, 0, 0, 64, 32),
   timed(Mac, 19, 0, 8, 8, 128, 64),
   timed(Mac, 63, 8, 8, 0, 128, 64),
   timed(Msub, 33, 0, 1, 33, 128, 64),
   timed(Mac, 56, 8, 0, 8, 128, 64),
   timed(Sub, 8, 33, 1, 0, 128, 64),
   timed(Add, 0, 2, 2, 0, 64, 32),
   ending(timed(ScaleAdd, 56, 0, 0, 56, 135, 71)),

   // Every order of forward, inverse and pointwise, each reading the last result.
   timed(Ntt, 0, 0, 0, 0, 256, 137),
   timed(Ntt, 8, 0, 0, 0, 256, 128),
   timed(Intt, 8, 8, 0, 0, 256, 137),
   timed(Intt, 1, 8, 0, 0, 256, 128),
   timed(Ntt, 1, 1, 0, 0, 261, 133),
   timed(Mul, 2, 1, 56, 0, 64, 36),
   timed(Ntt, 33, 2, 0, 0, 261, 133),
   timed(Add, 19, 33, 63, 0, 64, 32),
   timed(Intt, 19, 19, 0, 0, 261, 137),
   timed(Sub, 63, 56, 19, 0, 64, 32),

   // Independent transforms need no gap.
   timed(Ntt, 56, 56, 0, 0, 256, 128),
   ending(timed(Ntt, 2, 0, 0, 0, 268, 140)),

   ending(kem(Ntt, 1, 0, 0, 0, 268, 140)),
   ending(kem(Intt, 2, 8, 0, 0, 268, 140)),
   ending(kem(Mul, 19, 0, 33, 0, 140, 76)),

   // ML-KEM's products go through both columns, as transforms do. The constant 1 of an idle layer must come and go in
   // time between two scalings.
   kem(Mac, 19, 0, 1, 19, 128, 64),
   kem(Msub, 2, 19, 1, 63, 133, 69),
   kem(Scale, 8, 2, 0, 0, 64, 32),
   kem(Intt, 56, 8, 0, 0, 256, 128),
   kem(Ntt, 33, 33, 0, 0, 261, 133),
   kem(ScaleAdd, 1, 33, 0, 63, 64, 32),
   kem(Mul, 63, 1, 56, 0, 128, 73),
   kem(Ntt, 0, 63, 0, 0, 256, 128),
   kem(Msub, 19, 0, 0, 19, 128, 64),
   ending(kem(Intt, 19, 19, 0, 0, 268, 140)),

   // A product's step takes a cycle for each different slot of a bank, and one more.
   kem(Mul, 1, 0, 8, 0, 192, 96),
   kem(Mac, 2, 0, 8, 56, 256, 128),
   kem(Msub, 33, 0, 1, 33, 197, 101),
   kem(Sub, 8, 33, 1, 0, 128, 64),
   ending(kem(Add, 0, 8, 2, 0, 71, 39)),

   // A change of modulus waits for the last write.
   timed(Mac, 19, 0, 1, 2, 72, 40),
   kem(Mul, 19, 0, 1, 0, 141, 77),
   timed(Ntt, 8, 8, 0, 0, 269, 141),
   kem(Ntt, 8, 8, 0, 0, 269, 141),
   timed(Add, 56, 1, 2, 0, 72, 40),
   kem(Scale, 56, 1, 0, 0, 72, 40),
   ending(timed(Sub, 33, 1, 2, 0, 71, 39)));

Vector#(16, ArithmeticOp) randomOps =
   vec(Ntt, Intt, Mul, Mul, Mac, Mac, Mac, Msub, Msub, Msub, Add, Sub, Sub, Scale, ScaleAdd, ScaleAdd);

(* noinline *)
function Case caseAt(UInt#(8) number) = cases[number];

typedef 16 LongestRun;
Integer randomCases = 5 * valueOf(LongestRun);

(* synthesize *)
module mkEightLaneRig(Rig);
   PolyMemory#(8) memory <- mkPolyMemory;
   Rig rig <- mkRig(memory);
   return rig;
endmodule

(* synthesize *)
module mkArithmeticBench(Empty);
   mkWatchdog(1_000_000);
   Rig narrow <- mkFourLaneRig;
   Rig wide <- mkEightLaneRig;
   Vector#(2, Rig) rigs = vec(narrow, wide);
   Reference reference <- mkReference;
   LFSR#(Bit#(32)) lfsr <- mkLFSR_32;

   Vector#(LongestRun, Reg#(Case)) run <- replicateM(mkRegU);
   Reg#(UInt#(5)) runLength <- mkReg(0);
   Vector#(2, Reg#(UInt#(5))) submitted <- replicateM(mkRegU);
   Reg#(UInt#(8)) nextCase <- mkReg(0);
   Reg#(Bool) runIsComplete <- mkRegU;
   Reg#(UInt#(16)) n <- mkRegU;
   Bool wiped = nextCase <= fromInteger(wipedCases);

   // The multiplication hides that successive states are shifts of each other.
   Bit#(32) random = reverseBits(lfsr.value * 32'h9E3779B1) * 32'h85EBCA6B;
   Coeff randomCoeff = truncate(unpack(random) % UInt#(32)'(fromInteger(dilithiumQ)));

   // The coefficients in use are numbered, Dilithium's first.
   UInt#(16) coefficients = 2 * 8 * 256;
   function Modulus modulusOf(UInt#(16) number) = number < coefficients / 2 ? Dilithium : Kem;
   function Slot slotOf(UInt#(16) number) = slotUnder(modulusOf(number), slots[(number >> 8) % 8]);

   function Action append(Case c) = action
      run[runLength] <= c;
      runLength <= runLength + 1;
      reference.execute(c.instruction);
   endaction;

   function Stmt feed(Integer r) = seq
      for (submitted[r] <= 0; submitted[r] < runLength; submitted[r] <= submitted[r] + 1)
         rigs[r].submit(run[submitted[r]].instruction, run[submitted[r]].cycles[r]);
   endseq;

   Stmt launch = seq
      par
         feed(0);
         feed(1);
      endpar
      runLength <= 0;
   endseq;

   Stmt fill = seq
      n <= 0;
      while (n < coefficients) action
         Coeff value = case (random[31:29])
            0: 0;
            1: (qOf(modulusOf(n)) - 1);
            default: (randomCoeff % qOf(modulusOf(n)));
         endcase;
         lfsr.next;
         reference.set(slotOf(n), truncate(n), value);
         for (Integer r = 0; r < 2; r = r + 1) rigs[r].set(slotOf(n), truncate(n), value);
         n <= n + 1;
      endaction
   endseq;

   // A response comes two cycles after its request.
   Stmt compare = seq
      n <= 0;
      while (n < coefficients + 2) action
         for (Integer r = 0; r < 2; r = r + 1) rigs[r].request(slotOf(n), truncate(n));
         let slot = slotOf(n - 2);
         UInt#(8) index = truncate(n - 2);
         let expected = tuple3(slot, index, wiped ? 0 : reference.get(slot, index));
         if (n >= 2) begin
            expectEqual("slot, index, value at four lanes", tuple3(slot, index, narrow.response(index)), expected);
            expectEqual("slot, index, value at eight lanes", tuple3(slot, index, wide.response(index)), expected);
         end
         n <= n + 1;
      endaction
   endseq;

   Stmt wipe = seq
      n <= 0;
      while (n < 512) action
         for (Integer r = 0; r < 2; r = r + 1) begin
            rigs[r].wipe(truncate(n));
            expectEqual("idle during a wipe", rigs[r].idle, n != 0);
         end
         n <= n + 1;
      endaction
   endseq;

   function Case randomCase;
      let i = instruction(randomOps[random[31:28]], slots[random[27:25]], slots[random[24:22]], slots[random[21:19]],
                          slots[random[18:16]], randomCoeff);
      Bool isLast = runLength == fromInteger(valueOf(LongestRun) - 1);
      // The modulus changes seldom, so that most instructions overlap.
      return under(nextCase % 16 < 8 ? Dilithium : Kem, Case {instruction: i, cycles: replicate(0), endsRun: isLast});
   endfunction

   // The first runs come from `cases`, and the last ones are random.
   mkAutoFSM(seq
      while (nextCase < fromInteger(valueOf(CaseCount) + randomCases)) seq
         fill;
         runIsComplete <= False;
         while (!runIsComplete) action
            let c = nextCase < fromInteger(valueOf(CaseCount)) ? caseAt(nextCase) : randomCase;
            append(c);
            runIsComplete <= c.endsRun;
            nextCase <= nextCase + 1;
            lfsr.next;
         endaction
         launch;
         if (wiped) seq
            delay(100);
            wipe;
         endseq
         await(narrow.idle && wide.idle);
         compare;
      endseq
      pass;
   endseq);
endmodule

endpackage
