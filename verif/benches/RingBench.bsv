// The arithmetic engine under a ring against the reference, with random tables, at every degree, and back to back with
// the fixed moduli. It needs a build with rings.
package RingBench;

import BuildVector :: *;
import StmtFSM :: *;
import Vector :: *;

import ArithmeticReference :: *;
import ArithmeticRig :: *;
import Footprint :: *;
import Isa :: *;
import Moduli :: *;
import ProgramRing :: *;
import Stimulus :: *;
import Testing :: *;

// One for each round. The spans take turns, and an even modulus has no inverse transform.
Vector#(4, Integer) moduli = vec(12289, 2 ** 24 - 1, 3, 2 ** 16);
Vector#(3, RingSpan) spans = vec(Whole, Half, Quarter);

// Slots 0 to 3 are the ring's.
Slot unreducedSlot = 4;
Slot kemSlot = 5;
Slot dilithiumSlot = 6;
UInt#(16) coefficients = 7 * 256;

// An instruction, and the cycles from its start to the next one's, or to the last write.
typedef Tuple2#(ArithmeticInstruction, UInt#(16)) Case;
typedef 12 CaseCount;

function Vector#(CaseCount, Case) casesOf(UInt#(3) round, Coeff q, Vector#(2, TwiddleTable) tables);
   function ArithmeticInstruction fixed(Modulus modulus, ArithmeticOp op, Slot d) =
      ArithmeticInstruction {op: op, d: d, a: d, b: d, c: d, modulus: modulus, constant: 0,
                             ring: Fixed, twiddleTable: 0};
   function ArithmeticInstruction pointwise(ArithmeticOp op, Slot d, Slot a, Coeff factor) =
      ArithmeticInstruction {op: op, d: d, a: a, b: 2, c: 3, modulus: Dilithium, constant: extend(factor),
                             ring: spans[round % 3], twiddleTable: 0};
   function ArithmeticInstruction transform(ArithmeticOp op, Slot d, Slot a, Integer turn);
      let i = pointwise(q % 2 == 1 ? op : Ntt, d, a, 0);
      i.ring = spans[(round + fromInteger(turn)) % 3];
      i.twiddleTable = tables[mod(turn, 2)];
      return i;
   endfunction

   // An idle layer's constant 1 must come and go in time between two scalings.
   return vec(
      tuple2(pointwise(Scale, 0, unreducedSlot, q - 1), 64),
      tuple2(transform(Ntt, 1, 0, 0), 259),
      tuple2(transform(Ntt, 1, 1, 1), 256),
      tuple2(transform(Intt, 2, 3, 2), 264),
      tuple2(pointwise(ScaleAdd, 3, 2, maxBound), 75),
      tuple2(fixed(Dilithium, Ntt, dilithiumSlot), 275),
      tuple2(pointwise(Msub, 0, 1, 0), 75),
      tuple2(fixed(Kem, Mac, kemSlot), 128),
      tuple2(fixed(Kem, Intt, kemSlot), 275),
      tuple2(pointwise(Sub, 1, 0, 0), 64),
      tuple2(transform(Intt, 0, 1, 1), 275),
      tuple2(fixed(Dilithium, Mul, dilithiumSlot), 74));
endfunction

(* synthesize *)
module mkRingBench(Empty);
   mkWatchdog(300_000);
   Rig rig <- mkFourLaneRig;
   Reference reference <- mkReference;
   Bit#(64) random <- mkNoise;
   Reg#(UInt#(3)) round <- mkRegU;
   Reg#(UInt#(16)) n <- mkRegU;

   Divisor divisor = map(divisorOf, moduli)[round];
   Vector#(2, TwiddleTable) tables = vec(extend(round), ~extend(round));
   Case current = casesOf(round, divisor.q, tables)[n];
   function Slot slotOf(UInt#(16) number) = truncate(number >> 8);

   function Coeff below(UInt#(32) limit) =
      truncate(random[63:61] == 0 ? 0 : random[63:61] == 1 ? limit - 1 : unpack(random[31:0]) % limit);

   function Stmt repeated(UInt#(16) count, Action body) = seq
      n <= 0;
      while (n < count) action
         body;
         n <= n + 1;
      endaction
   endseq;

   Action fillSlots = action
      let slot = slotOf(n);
      let value = below(slot == unreducedSlot ? 1 << 24 : slot == kemSlot ? fromInteger(kemQ)
                        : slot == dilithiumSlot ? fromInteger(dilithiumQ) : extend(divisor.q));
      reference.set(slot, truncate(n), value);
      rig.set(slot, truncate(n), value);
   endaction;

   Action fillTables = action
      let value = below(extend(divisor.q));
      reference.setTwiddle(tables[n >> 8], truncate(n), value);
      rig.setTwiddle(tables[n >> 8], truncate(n), value);
   endaction;

   // A response comes two cycles after its request.
   Action compare = action
      rig.request(slotOf(n), truncate(n));
      let slot = slotOf(n - 2);
      UInt#(8) index = truncate(n - 2);
      if (n >= 2)
         expectEqual("q, slot, index, value", tuple4(divisor.q, slot, index, rig.response(index)),
                     tuple4(divisor.q, slot, index, reference.get(slot, index)));
   endaction;

   mkAutoFSM(seq
      repeated(512, rig.wipe(truncate(n)));
      for (round <= 0; round < 4; round <= round + 1) seq
         rig.setRing(replicate(divisor));
         reference.setRing(divisor.q);
         repeated(coefficients, fillSlots);
         repeated(2 * 256, fillTables);
         repeated(fromInteger(valueOf(CaseCount)), reference.execute(tpl_1(current)));
         repeated(fromInteger(valueOf(CaseCount)), rig.submit(tpl_1(current), tpl_2(current)));
         await(rig.idle);
         repeated(coefficients + 2, compare);
      endseq
      pass;
   endseq);
endmodule

endpackage
