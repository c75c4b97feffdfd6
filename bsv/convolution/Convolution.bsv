// Takes the multipliers through a product of length 64, and adds it to the accumulator at every point.
//
// The result is made in 16 blocks of four rows. A block takes 64 steps, and in step t its row 4k + i gains row 4k + t
// of A times row i - t of B. Rows count modulo 128, and the upper 64 are the negated lower ones. As t just goes on from
// one block to the next, B's rows stream without a break. Between blocks, eight cycles exchange the four sums with the
// accumulator's single port. If A and B are one slot, its port serves them in turn, at half the speed.
//
// Scheduling: all methods are always ready, and values come from registers.
package Convolution;

export Convolution(..), ConvolutionPorts(..), mkConvolution;

import Vector :: *;

import ClearedReg :: *;
import Isa :: *;
import PointProducts :: *;
import Ram :: *;
import SlotMemory :: *;

interface Convolution;
   method Action start;
   method Bool busy;
endinterface

typedef struct {
   SlotReader a;
   SlotReader b;
   Ram#(Row, Values#(points, bits)) accumulator;
   PointProducts#(points, bits) multipliers;
} ConvolutionPorts#(numeric type points, numeric type bits);

// What the sums do, two cycles after the rows for it were asked for. The first exchange has nothing to store.
typedef enum {Rest, Multiply, Fetch, Load, Exchange} Work deriving (Bits, Eq);

UInt#(6) firstOfExchange = fromInteger(64 - 8);

// `job` holds from the cycle after `start`.
module mkConvolution#(ConvolutionPorts#(points, bits) ports, ArithmeticInstruction job, Bool wiping)(Convolution);
   PulseWire starting <- mkPulseWire;

   Reg#(Bool) issuing <- mkClearedReg(wiping);
   // An exchange follows its block, so the first is that of block -1.
   Reg#(Int#(5)) block <- mkClearedReg(wiping);
   Reg#(Bool) exchanging <- mkClearedReg(wiping);
   Reg#(UInt#(6)) step <- mkClearedReg(wiping);
   Reg#(Bool) hasReadA <- mkClearedReg(wiping);

   // Whether a row arrives, and whether it is to be negated.
   Reg#(Bool) arrivesA <- mkClearedReg(wiping);
   Reg#(Bool) arrivesB <- mkClearedReg(wiping);
   Reg#(Bool) negatesA <- mkClearedReg(wiping);
   Reg#(Bool) negatesB <- mkClearedReg(wiping);
   Vector#(2, Reg#(Work)) work <- replicateM(mkClearedReg(wiping));
   Reg#(Row) storedRow <- mkClearedReg(wiping);

   UInt#(7) t = unpack({lsb(block), pack(step)});
   UInt#(7) rowOfA = (unpack(extend(pack(block))) << 2) + t;
   UInt#(7) rowOfB = 0 - t;
   Bool readsA = issuing && !exchanging && !hasReadA;
   Bool advances = issuing && !(readsA && job.a == job.b);
   // The first exchange also brings in the rows of B that the first step needs.
   Bool readsB = advances && (!exchanging || block < 0);

   (* fire_when_enabled, no_implicit_conditions *)
   rule count;
      if (starting) begin
         issuing <= True;
         block <= -1;
         exchanging <= True;
         step <= firstOfExchange;
      end
      else if (advances && step != maxBound) step <= step + 1;
      else if (advances) begin
         issuing <= !exchanging || block != maxBound;
         if (exchanging) block <= block + 1;
         exchanging <= !exchanging;
         step <= exchanging ? 0 : firstOfExchange;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule issue;
      if (readsA) ports.a.request(job.a, truncate(rowOfA));
      if (readsB) ports.b.request(job.b, truncate(rowOfB));
      hasReadA <= readsA && !advances;
      arrivesA <= readsA;
      arrivesB <= readsB;
      negatesA <= msb(rowOfA) == 1;
      negatesB <= msb(rowOfB) == 1;
      work[0] <= !advances ? Rest : !exchanging ? Multiply : lsb(step) == 0 ? Fetch : block < 0 ? Load : Exchange;
      work[1] <= work[0];
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule evaluate;
      if (arrivesA || wiping) ports.multipliers.putWide(ports.a.response, negatesA);
      if (arrivesB || wiping) ports.multipliers.putNarrow(map(truncate, ports.b.response), negatesB);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule accumulate;
      Bool passesOn = work[1] == Load || work[1] == Exchange || wiping;
      if (passesOn || work[1] == Multiply)
         ports.multipliers.step(!passesOn, job.op == ConvolveAdd ? ports.accumulator.response : replicate(0));
      if (work[1] == Fetch) ports.accumulator.request(storedRow + 4);
      if (work[1] == Exchange) ports.accumulator.write(storedRow, ports.multipliers.first);
      if (starting) storedRow <= 0 - 4;
      else if (passesOn) storedRow <= storedRow + 1;
   endrule

   method Action start = starting.send;
   method Bool busy = issuing || work[0] != Rest || work[1] != Rest;
endmodule

endpackage
