// The arithmetic engine's datapath: `lanes` butterflies in two columns, and their way from and to the lanes.
//
// In a transform the first column feeds the second, so a group goes through two layers. In pointwise work each
// butterfly takes one lane. A group's operands arrive two steps after its ticket.
//
// Scheduling: the pipeline moves only when `step` is called; the value methods are read before `step`.
package ButterflyArray;

export ButterflyArray(..), Ticket(..), mkButterflyArray, pointwiseLatency, transformLatency;

import Vector :: *;

import ArithmeticJob :: *;
import Butterfly :: *;
import DelayLine :: *;
import Passes :: *;
import PolyLayout :: *;
import Twiddles :: *;
import Zq :: *;

// Describes the group whose last operand is being requested from memory, if `valid`.
typedef struct {
   Bool valid;
   Work work;
   Bool byConstant;
   Group#(lanes) group;
} Ticket#(numeric type lanes) deriving (Bits);

interface ButterflyArray#(numeric type lanes);
   // `operands` (by port, in lane order) and `constant` belong to the ticket of two steps ago. A pointwise ticket
   // follows a transform's by more than transformLatency - pointwiseLatency steps. `abandon` drops all tickets.
   method Action step(Ticket#(lanes) ticket, Vector#(3, Vector#(lanes, Coeff)) operands, Coeff constant, Bool abandon);
   method Bool hasResults;
   method Rows#(lanes) resultRows;
   method Vector#(lanes, Coeff) results;
endinterface

// The steps from a ticket to its results.
Integer pointwiseLatency = 2 + butterflyLatency;
Integer transformLatency = 2 + 2 * butterflyLatency;

// Where a butterfly's w comes from. The first two serve transforms.
typedef enum {ForwardTwiddle, InverseTwiddle, Polynomial, Constant} FactorSource deriving (Bits, Eq);

// The settings of one column, kept in registers because each drives many multiplexers.
typedef struct {
   ButterflyMode mode;
   FactorSource factor;
} Setting deriving (Bits);

function Setting transformSetting(Bool inverse) =
   Setting {mode: inverse ? GentlemanSande : CooleyTukey, factor: inverse ? InverseTwiddle : ForwardTwiddle};

function Setting pointwiseSetting(Ticket#(lanes) t) =
   Setting {mode: t.work == Product ? MultiplyOnly : CooleyTukey, factor: t.byConstant ? Constant : Polynomial};

function Coeff resultOf(Butterfly butterfly, Bool isBottom) = isBottom ? butterfly.bottom : butterfly.top;

// Butterflies 4s to 4s + 3 make a square: it takes positions 4s to 4s + 3 through two layers, with the first two
// butterflies in the first column. Butterfly i serves lane i in pointwise work.
module mkButterflyArray(ButterflyArray#(lanes));
   Integer laneCount = valueOf(lanes);
   Vector#(lanes, Butterfly) butterflies <- replicateM(mkButterfly);
   Vector#(TDiv#(lanes, 4), Twiddles) twiddles <- replicateM(mkTwiddles);
   Vector#(TDiv#(lanes, 4), DelayLine#(Coeff)) middleTwiddle <- replicateM(mkDelayLine(butterflyLatency));
   Vector#(TDiv#(lanes, 4), DelayLine#(Coeff)) lateTwiddle <- replicateM(mkDelayLine(butterflyLatency));

   // Bit n says that a valid ticket was given n + 1 steps ago.
   Reg#(Bit#(16)) pointwiseTickets <- mkReg(0);
   Reg#(Bit#(16)) transformTickets <- mkReg(0);
   function Bool given(Bit#(16) tickets, Integer stepsAgo) = tickets[stepsAgo - 1] == 1;

   // Each ticket is at hand one step before its group reaches the first column, leaves it, and leaves the second.
   Reg#(Ticket#(lanes)) entering <- mkRegU;
   DelayLine#(Ticket#(lanes)) midway <- mkDelayLine(butterflyLatency);
   DelayLine#(Group#(lanes)) leaving <- mkDelayLine(butterflyLatency);

   Reg#(Setting) firstSetting <- mkRegU;
   Reg#(Setting) secondSetting <- mkRegU;
   Reg#(Bool) chained <- mkRegU;
   // For each position the lane that feeds it, and for each lane the position that it takes.
   Vector#(lanes, Reg#(Lane#(lanes))) inputLane <- replicateM(mkRegU);
   Vector#(lanes, Reg#(Lane#(lanes))) outputPosition <- replicateM(mkRegU);
   Reg#(Bool) outputIsPointwise <- mkRegU;
   Reg#(Bool) outputIsBottom <- mkRegU;
   Reg#(Rows#(lanes)) outputRows <- mkRegU;
   Reg#(Bool) outputValid <- mkReg(False);

   function Bool inFirstColumn(Integer butterfly) = mod(butterfly, 4) < 2;

   function Action prepareColumns = action
      Bool transform = entering.work == Transform;
      firstSetting <= transform ? transformSetting(entering.group.inverse) : pointwiseSetting(entering);
      for (Integer position = 0; position < laneCount; position = position + 1) begin
         Integer butterfly = inFirstColumn(position) ? position : position - 2;
         inputLane[position] <= transform ? laneAt(entering.group, position) : fromInteger(butterfly);
      end
      for (Integer square = 0; square < div(laneCount, 4); square = square + 1)
         twiddles[square].request(entering.group.inverse, transform ? nodeAt(entering.group, 4 * square) : 0);

      Bool continues = given(transformTickets, pointwiseLatency - 1);
      chained <= continues;
      secondSetting <= continues ? transformSetting(midway.out.group.inverse) : pointwiseSetting(entering);
   endaction;

   function Action prepareOutput = action
      Bool transform = given(transformTickets, transformLatency - 1);
      Bool isBottom = midway.out.work != Difference;
      outputIsPointwise <= !transform;
      outputIsBottom <= isBottom;
      outputRows <= transform ? groupRows(leaving.out) : wholeRow(midway.out.group.step);
      for (Integer lane = 0; lane < laneCount; lane = lane + 1) begin
         // The position at which a second-column butterfly's top output leaves.
         Integer own = lane - mod(lane, 4) + 2 * mod(lane, 2);
         outputPosition[lane] <= transform || inFirstColumn(lane) ? positionIn(leaving.out, lane)
                               : fromInteger(own) + (isBottom ? 1 : 0);
      end
   endaction;

   function Action stepSquare(Integer square, Vector#(3, Vector#(lanes, Coeff)) operands, Coeff constant) = action
      function Coeff factor(Setting setting, Coeff forward, Coeff inverse, Integer lane) =
         case (setting.factor)
            ForwardTwiddle: forward;
            InverseTwiddle: inverse;
            Polynomial: operands[wPort][lane];
            Constant: constant;
         endcase;

      let early = twiddles[square].early;
      let middle = twiddles[square].middle;
      middleTwiddle[square].shift(middle);
      lateTwiddle[square].shift(twiddles[square].late);
      let late = lateTwiddle[square].out;

      for (Integer half = 0; half < 2; half = half + 1) begin
         Integer first = 4 * square + half;
         butterflies[first].step(
            firstSetting.mode,
            operands[xPort][inputLane[first]],
            operands[yPort][inputLane[first + 2]],
            factor(firstSetting, early, half == 0 ? early : middle, first));

         Integer second = first + 2;
         butterflies[second].step(
            secondSetting.mode,
            chained ? resultOf(butterflies[4 * square], half == 1) : operands[xPort][second],
            chained ? resultOf(butterflies[4 * square + 1], half == 1) : operands[yPort][second],
            factor(secondSetting, half == 0 ? middleTwiddle[square].out : late, late, second));
      end
   endaction;

   method Action step(Ticket#(lanes) ticket, Vector#(3, Vector#(lanes, Coeff)) operands, Coeff constant, Bool abandon);
      function Bit#(16) shifted(Bit#(16) tickets, Bool ofThisKind) =
         abandon ? 0 : {tickets[14:0], pack(ticket.valid && ofThisKind)};
      pointwiseTickets <= shifted(pointwiseTickets, ticket.work != Transform);
      transformTickets <= shifted(transformTickets, ticket.work == Transform);
      outputValid <= !abandon
         && (given(pointwiseTickets, pointwiseLatency - 1) || given(transformTickets, transformLatency - 1));

      entering <= ticket;
      midway.shift(entering);
      leaving.shift(midway.out.group);
      prepareColumns;
      prepareOutput;
      for (Integer square = 0; square < div(laneCount, 4); square = square + 1) stepSquare(square, operands, constant);
   endmethod

   method Bool hasResults = outputValid;
   method Rows#(lanes) resultRows = outputRows;

   method Vector#(lanes, Coeff) results;
      function Coeff atPosition(Integer p) =
         resultOf(butterflies[p - mod(p, 4) + 2 + div(mod(p, 4), 2)], mod(p, 2) == 1);
      Vector#(lanes, Coeff) secondColumn = genWith(atPosition);
      function Coeff inLane(Integer lane) =
         inFirstColumn(lane) && outputIsPointwise ? resultOf(butterflies[lane], outputIsBottom)
                                                  : secondColumn[outputPosition[lane]];
      return genWith(inLane);
   endmethod
endmodule

endpackage
