// The lanes' functions under a ring, and the reducer behind them, against their definitions. It needs a build with
// rings. Half of the values lie next to 0, q / 2 or q.
package RingLanesBench;

import BuildVector :: *;
import StmtFSM :: *;
import Vector :: *;

import Isa :: *;
import LaneFunction :: *;
import LaneSetup :: *;
import Moduli :: *;
import Reducer :: *;
import Stimulus :: *;
import Testing :: *;

typedef Int#(32) Number;

function Number number(UInt#(n) x) provisos (Add#(n, spare, 32)) = unpack(extend(pack(x)));
function UInt#(n) narrowed(Number x) provisos (Add#(n, spare, 32)) = unpack(truncate(pack(x)));
function Number residue(Number x, Number m) = (x % m + m) % m;
function Number weight(Number x) = number(countOnes(pack(x)));

Vector#(6, Number) moduli = vec(3, 12289, 32768, 8058881, 16760833, 16777215);
Vector#(16, CoefficientOp) operations = vec(
   Move, Pack, PackOffset, Unpack, UnpackSigned, UnpackOffset, SampleBinomial, Twiddles,
   Fill, Absolute, Shift, ShiftSigned, And, Total, TotalSquares, Maximum);

// The signed value v.
function Number defined(LaneJob job, Number a, Number b, Number f);
   CoefficientInstruction i = job.instruction;
   Number q = number(job.q);
   Number x = residue(i.combine == Sum ? a + b : (i.combine == Difference ? a - b : a), q);
   Number centred = x > q / 2 ? x - q : x;
   Number constant = number(job.constant);
   Number half = 1 << i.inBits / 2;
   return case (i.op)
      Pack, Total: x;
      Unpack, Twiddles: (f >= q ? f - q : f);
      UnpackSigned: (2 * f >= 1 << i.inBits ? f - (1 << i.inBits) : f);
      UnpackOffset: ((1 << i.shift) - f);
      SampleBinomial: (weight(f % half) - weight(f / half));
      Fill: (constant >= q ? constant - q : constant);
      Absolute, TotalSquares, Maximum: abs(centred);
      Shift: (x >> i.shift);
      ShiftSigned: ((centred + constant) >> i.shift);
      And: (a & b);
      default: centred;
   endcase;
endfunction

(* noinline *)
function Result computedUnderRing(LaneJob job, Coeff a, Coeff b, Bit#(24) f);
   Setup setup = setupFor(job);
   return conclude(setup, subtract(setup, prepare(setup, combined(setup, a, b), f)));
endfunction

module mkRingLanesBench(Empty);
   let wipeStep <- mkStartingWipe;
   Bool wiping = isValid(wipeStep);
   Reg#(UInt#(32)) step <- mkReg(0);
   function Number below(Integer which, Number limit) =
      number(UInt#(31)'(unpack(truncate(noise(step * 16 + fromInteger(which)))))) % limit;

   Action checkLane = action
      Number q = moduli[below(0, 6)];
      function Number edgy(Integer which, Number limit) =
         below(which, 2) == 0 ? below(which + 1, limit)
                              : residue(below(which, 3) * q / 2 + below(which + 1, 4) - 2, limit);
      CoefficientInstruction i = unpack(0);
      i.op = operations[below(1, 16)];
      i.ring = Whole;
      i.combine = i.op == Fill ? None : (i.op == And ? Sum : unpack(pack(narrowed(1 + below(2, 3)))));
      i.inBits = narrowed(i.op == SampleBinomial ? 2 + 2 * below(3, 12) : min(24, 1 + below(3, 32)));
      i.shift = narrowed(below(4, i.op == Shift || i.op == ShiftSigned ? 24 : 23));
      Number a = edgy(5, q);
      Number b = edgy(7, q);
      Number f = edgy(9, 1 << i.inBits);
      Number constant = edgy(11, 1 << (i.op == Fill ? 24 : 23));
      LaneJob job = LaneJob {instruction: i, constant: narrowed(constant), q: narrowed(q)};
      Number v = defined(job, a, b, f);
      Bool checks = pack(i.op) <= pack(UnpackOffset);
      Number bound = min(max(abs(v) + below(13, 2), 1), (1 << 24) - 1);
      if (checks) job.constant = narrowed(bound);

      Result result = computedUnderRing(job, narrowed(a), narrowed(b), truncate(pack(f)));
      Bool packs = i.op == Pack || i.op == PackOffset || i.op == SampleBinomial;
      Bool isSpecified = abs(v) < q || i.op == Unpack || i.op == Fill;
      Bool right = number(result.coefficient) == (v < 0 ? v + q : v)
         && (!packs || result.field == truncate(pack(i.op == PackOffset ? (1 << i.shift) - v : v)))
         && (!checks || result.tooLarge == (abs(v) >= bound || (i.op == Unpack && f >= q)));
      if (isSpecified && !right)
         fail(fshow(i) + $format(" mod %0d with %0d on %0d, %0d and %0d: got %0d, %0d and %b for v = %0d",
            q, job.constant, a, b, f, result.coefficient, result.field, result.tooLarge, v));
      step <= step + 1;
   endaction;

   Reg#(UInt#(8)) round <- mkReg(0);
   Reg#(UInt#(7)) rows <- mkReg(0);
   Reg#(UInt#(64)) expected <- mkReg(0);
   PulseWire restarting <- mkPulseWire;
   Reduction reduction = unpack(truncate(pack(round % 3)));
   Reducer#(4) reducer <- mkReducer(reduction, restarting, wiping);

   // The values grow from round to round. In odd rounds all but one are zero.
   Action putRow = action
      function Coeff value(Integer lane) =
         round % 2 == 1 && rows * 4 + fromInteger(lane) != truncate(round % 64) ? 0
                                                                                : narrowed(below(lane, 2 << round / 6));
      function UInt#(64) taking(UInt#(64) sum, Coeff x) =
         reduction == Greatest ? max(sum, extend(x)) : sum + extend(x) * (reduction == OfSquares ? extend(x) : 1);
      Vector#(4, Coeff) row = genWith(value);
      reducer.put(row, rows == 15);
      expected <= foldl(taking, expected, row);
      rows <= rows + 1;
      step <= step + 1;
   endaction;

   mkWatchdog(100000);
   mkAutoFSM(seq
      await(!wiping);
      while (step < 30000) checkLane;
      for (round <= 0; round < 6 * 24; round <= round + 1) seq
         action restarting.send; rows <= 0; expected <= 0; endaction
         while (rows < 16) putRow;
         action
            await(reducer.hasResult);
            expectEqual("reduction", tuple2(round, reducer.result),
               tuple2(round, truncate(pack(min(expected, (1 << 32) - 1)))));
         endaction
      endseq
      pass;
   endseq);
endmodule

endpackage
