// The arithmetic engine's datapath: a square of butterflies for every four lanes, and the way from and to the lanes.
//
// Square s takes positions 4s to 4s + 3 of a group: through two layers in a transform, and as two pairs in successive
// steps in pairwise work. In pointwise work its butterfly i serves lane 4s + i. A group's operands arrive two steps
// after its ticket.
//
// Scheduling: the pipeline moves only when `step` is called; the value methods are read before `step`.
package ButterflyArray;

export ButterflyArray(..), ArithmeticParts(..), Ticket(..), mkButterflyArray;
export ChainedLatency, pointwiseLatency, chainedLatency;

import ConfigReg :: *;
import Vector :: *;

import ArithmeticJob :: *;
import Assertion :: *;
import Butterfly :: *;
import DelayLine :: *;
import Isa :: *;
import Maybes :: *;
import Modular :: *;
import Moduli :: *;
import Passes :: *;
import PolyLayout :: *;
import ProgramRing :: *;
import Square :: *;
import Twiddles :: *;

// Describes the group whose last operand is being requested from memory, if `valid`. In pairwise work another ticket
// follows in the next step, for the same operands' second pairs.
typedef struct {
   Bool valid;
   Work work;
   Bool byConstant;
   Bool pairwise;
   Bool secondPair;
   Span span;
   Group#(lanes) group;
} Ticket#(numeric type lanes) deriving (Bits);

interface ButterflyArray#(numeric type lanes);
   // `operands` (by port, in lane order) and `constant` belong to the ticket of two steps ago. `abandon` drops all
   // tickets.
   method Action step(ActiveModulus modulus, Ticket#(lanes) ticket, Vector#(3, Vector#(lanes, Coeff)) operands,
                      Coeff constant, Bool abandon);
   method Bool hasResults;
   method Rows#(lanes) resultRows;
   // A pairwise ticket has results for half of the lanes.
   method Vector#(lanes, Maybe#(Coeff)) results;
endinterface

// The parts that a build synthesises on their own.
typedef struct {
   Twiddles twiddles;
   Vector#(lanes, Butterfly) butterflies;
} ArithmeticParts#(numeric type lanes);

// The steps from a ticket to its results.
typedef TAdd#(2, TMul#(2, ButterflyLatency)) ChainedLatency;
Integer chainedLatency = valueOf(ChainedLatency);
Integer pointwiseLatency = 2 + butterflyLatency;

// Bit n says that a valid ticket was given n + 1 steps ago.
typedef Bit#(TMax#(16, ChainedLatency)) Tickets;

function Bool isChained(Ticket#(lanes) t) = t.work == Transform || t.pairwise;

// ML-KEM leaves out the layer on bit 0 of the index. A ring of degree 128 leaves out that on bit 7, and one of degree
// 64 that on bit 6 too.
function Setting chainedSetting(Modulus modulus, Bool firstColumn, Ticket#(lanes) t);
   Bool onEvenBit = firstColumn == t.group.inverse;
   Bool isIdle = (modulus == Kem && t.group.digit == 0 && onEvenBit)
      || (t.group.digit == 3 && (spanOf(t.span) == Quarter || (spanOf(t.span) == Half && !onEvenBit)));
   return t.pairwise ? pairwiseSetting(firstColumn, t.work) : isIdle ? idleSetting : layerSetting(t.group.inverse);
endfunction

function Bool inFirstColumn(Integer butterfly) = mod(butterfly, 4) < 2;

// The lane that feeds a position. Positions 0 and 1 of a square are its first column's x, and 2 and 3 their y.
function Lane#(lanes) inputLaneOf(Ticket#(lanes) t, Integer position);
   Integer butterfly = inFirstColumn(position) ? position : position - 2;
   return t.pairwise ? (t.secondPair ? laneAt(t.group, butterfly + 2) : laneAt(t.group, butterfly))
        : t.work == Transform ? laneAt(t.group, position) : fromInteger(butterfly);
endfunction

// The position at which a lane's result leaves. Positions 0 to 3 of a square are the top and bottom results of its
// butterfly 2, and those of its butterfly 3.
function Lane#(lanes) outputPositionOf(Ticket#(lanes) t, Integer lane);
   let position = positionIn(t.group, lane);
   Lane#(lanes) ofProduct = (position & 1) != 0 ? 1 : t.secondPair == (t.work == Difference) ? 3 : 2;
   return t.pairwise ? (position & ~3) | ofProduct : position;
endfunction

module mkButterflyArray#(ArithmeticParts#(lanes) parts)(ButterflyArray#(lanes));
   Integer laneCount = valueOf(lanes);
   Integer squareCount = div(laneCount, 4);
   Vector#(TDiv#(lanes, 4), Twiddles) factors = replicate(parts.twiddles);
   for (Integer s = 1; s < squareCount; s = s + 1)
      factors[s] <- mkLeafTwiddles(parts.twiddles, Bit#(TLog#(TDiv#(lanes, 4)))'(fromInteger(s)));
   function Butterfly inSquare(Integer square, Integer butterfly) = parts.butterflies[4 * square + butterfly];
   function Vector#(4, Butterfly) ofSquare(Integer square) = genWith(inSquare(square));
   Vector#(TDiv#(lanes, 4), Square) squares <- zipWithM(mkSquare, factors, genWith(ofSquare));

   Reg#(Tickets) pointwiseTickets <- mkConfigReg(0);
   Reg#(Tickets) chainedTickets <- mkConfigReg(0);
   function Bool given(Tickets tickets, Integer stepsAgo) = tickets[stepsAgo - 1] == 1;

   // Each ticket is at hand one step before its group reaches the first column, leaves it, and leaves the second.
   Reg#(Ticket#(lanes)) entering <- mkRegU;
   DelayLine#(Ticket#(lanes)) midway <- mkDelayLine(butterflyLatency);
   DelayLine#(Ticket#(lanes)) leaving <- mkDelayLine(butterflyLatency);

   // These are worked out a step ahead, because each drives many multiplexers.
   Reg#(Setting) firstSetting <- mkRegU;
   Reg#(Setting) secondSetting <- mkRegU;
   Reg#(Bool) chained <- mkRegU;
   Vector#(lanes, Reg#(Lane#(lanes))) inputLane <- replicateM(mkRegU);
   Vector#(lanes, Reg#(Lane#(lanes))) outputPosition <- replicateM(mkRegU);
   Vector#(lanes, Reg#(Bool)) outputIsKept <- replicateM(mkRegU);
   Reg#(Bool) outputIsPointwise <- mkRegU;
   Reg#(Bool) outputIsBottom <- mkRegU;
   Reg#(Rows#(lanes)) outputRows <- mkRegU;
   Reg#(Bool) outputValid <- mkReg(False);

   // Only the assertions read these.
   RWire#(Tuple2#(ActiveModulus, Ticket#(lanes))) stepping <- mkRWire;
   Reg#(ActiveModulus) lastModulus <- mkConfigRegU;
   match {.nextModulus, .nextTicket} = validValue(stepping.wget);
   function Bool givenWithin(Tickets tickets, Integer steps) = (tickets & ~('1 << steps)) != 0;

   mkAssertion("pointwise work does not catch up with chained work in the butterflies",
      isValid(stepping.wget) && nextTicket.valid && !isChained(nextTicket),
      !givenWithin(chainedTickets, chainedLatency - pointwiseLatency));
   mkAssertion("the butterflies' modulus changes only while they are empty",
      isValid(stepping.wget) && pack(nextModulus) != pack(lastModulus),
      !givenWithin(pointwiseTickets, pointwiseLatency - 1) && !givenWithin(chainedTickets, chainedLatency - 1));

   function Action prepareColumns(Modulus modulus) = action
      let pointwise = pointwiseSetting(entering.work, entering.byConstant);
      firstSetting <= isChained(entering) ? chainedSetting(modulus, True, entering) : pointwise;
      writeVReg(inputLane, genWith(inputLaneOf(entering)));
      for (Integer s = 0; s < squareCount; s = s + 1)
         squares[s].prepare(modulus, entering.group.inverse, isChained(entering) ? nodeAt(entering.group, 4 * s) : 0);

      Bool continues = given(chainedTickets, pointwiseLatency - 1);
      chained <= continues;
      secondSetting <= continues ? chainedSetting(modulus, False, midway.out) : pointwise;
   endaction;

   function Action prepareOutput = action
      Bool wasChained = given(chainedTickets, chainedLatency - 1);
      Bool isBottom = midway.out.work != Difference;
      outputIsPointwise <= !wasChained;
      outputIsBottom <= isBottom;
      outputRows <= wasChained ? groupRows(leaving.out.group) : wholeRow(midway.out.group.step);
      for (Integer lane = 0; lane < laneCount; lane = lane + 1) begin
         // The position at which a second-column butterfly's top output leaves.
         Integer own = lane - mod(lane, 4) + 2 * mod(lane, 2);
         outputPosition[lane] <= wasChained || inFirstColumn(lane) ? outputPositionOf(leaving.out, lane)
                               : fromInteger(own) + (isBottom ? 1 : 0);
         Bool inSecondPair = (positionIn(leaving.out.group, lane) & 2) != 0;
         outputIsKept[lane] <= !(wasChained && leaving.out.pairwise) || inSecondPair == leaving.out.secondPair;
      end
   endaction;

   method Action step(ActiveModulus modulus, Ticket#(lanes) ticket, Vector#(3, Vector#(lanes, Coeff)) operands,
                      Coeff constant, Bool abandon);
      function Tickets shifted(Tickets tickets, Bool ofThisKind) =
         abandon ? 0 : {truncate(tickets), pack(ticket.valid && ofThisKind)};
      pointwiseTickets <= shifted(pointwiseTickets, !isChained(ticket));
      chainedTickets <= shifted(chainedTickets, isChained(ticket));
      outputValid <= !abandon
         && (given(pointwiseTickets, pointwiseLatency - 1) || given(chainedTickets, chainedLatency - 1));

      if (!abandon) stepping.wset(tuple2(modulus, ticket));
      lastModulus <= modulus;
      entering <= ticket;
      midway.shift(entering);
      leaving.shift(midway.out);
      prepareColumns(modulus.fixed);
      prepareOutput;

      // Only ML-KEM takes a polynomial's w from another lane.
      function Operands operandsOf(Integer square, Integer butterfly);
         Integer lane = 4 * square + butterfly;
         let x = operands[xPort];
         let y = operands[yPort];
         let w = operands[wPort];
         return inFirstColumn(lane) ? Operands {x: x[inputLane[lane]], y: y[inputLane[lane + 2]],
                                                w: withLowBits(w[lane], truncate(w[inputLane[lane]]))}
                                    : Operands {x: x[lane], y: y[lane], w: w[lane]};
      endfunction
      for (Integer s = 0; s < squareCount; s = s + 1)
         squares[s].step(modulus, firstSetting, secondSetting, chained, genWith(operandsOf(s)), constant);
   endmethod

   method Bool hasResults = outputValid;
   method Rows#(lanes) resultRows = outputRows;

   method Vector#(lanes, Maybe#(Coeff)) results;
      function Coeff atPosition(Integer p) = squares[div(p, 4)].result(2 + div(mod(p, 4), 2), mod(p, 2) == 1);
      Vector#(lanes, Coeff) secondColumn = genWith(atPosition);
      function Coeff inLane(Integer lane) =
         inFirstColumn(lane) && outputIsPointwise ? squares[div(lane, 4)].result(mod(lane, 4), outputIsBottom)
                                                  : secondColumn[outputPosition[lane]];
      return zipWith(validIf, readVReg(outputIsKept), genWith(inLane));
   endmethod
endmodule

endpackage
