// SampleInBall (FIPS 204, algorithm 29). It shuffles in a small RAM of its own, which is zero between runs, and then
// gives the polynomial a row a cycle as two-bit signed values.
//
// Scheduling: all methods are always ready, and values come from registers.
package BallSampler;

export BallSampler(..), Trit, mkBallSampler;

import Vector :: *;

import Assertion :: *;
import ByteMemory :: *;
import ClearedReg :: *;
import PolyMemory :: *;
import Ram :: *;
import Sponge :: *;
import Wipe :: *;

typedef Int#(2) Trit;

interface BallSampler#(numeric type lanes);
   // Tau is 1 to 64, taken modulo 64.
   method Action start(UInt#(6) tau);
   // A row is offered for one cycle.
   method Bool hasRow;
   method Vector#(lanes, Trit) row;
endinterface

typedef enum {Idle, TakeSigns, Draw, PlaceSign, LastMove, Emit} Phase deriving (Bits, Eq);
typedef UInt#(8) Index;

module mkBallSampler#(SpongeOutput sponge, Maybe#(WipeStep) wipeStep)(BallSampler#(lanes));
   Integer laneBits = valueOf(TLog#(lanes));
   Bool wiping = isValid(wipeStep);
   RWire#(UInt#(6)) starting <- mkRWire;

   Vector#(lanes, Ram#(Row#(lanes), Trit)) columns <- replicateM(mkRam);
   Reg#(Phase) phase <- mkClearedReg(wiping);
   Reg#(Word) signs <- mkClearedReg(wiping);
   Reg#(UInt#(6)) signsUsed <- mkClearedReg(wiping);
   Reg#(ByteOffset) nextByte <- mkClearedReg(wiping);
   // Not a Maybe, whose payload bsc would fill with the sponge's last output: it drives the RAM's address lines.
   Reg#(Bool) hasCandidate <- mkClearedReg(wiping);
   Reg#(Index) drawn <- mkClearedReg(wiping);
   // c[i] = c[j], then c[j] = the next sign. The sign is written first, and the move shares a cycle with the next draw.
   Reg#(Index) i <- mkClearedReg(wiping);
   Reg#(Index) j <- mkClearedReg(wiping);
   Reg#(Maybe#(Index)) moveTo <- mkClearedReg(wiping);
   Reg#(Row#(lanes)) nextRow <- mkClearedReg(wiping);
   Reg#(Bool) emitted <- mkClearedReg(wiping);

   function Row#(lanes) rowOf(Index index) = unpack(pack(index)[7:laneBits]);
   function UInt#(TLog#(lanes)) laneOf(Index index) = unpack(pack(index)[laneBits - 1:0]);
   function Trit responseOf(Ram#(Row#(lanes), Trit) column) = column.response;

   Bool draws = phase == Draw && hasCandidate && moveTo != tagged Valid drawn;
   Bool accepts = draws && drawn <= i;

   mkAssertion("the ball sampler starts only when it is idle", isValid(starting.wget) && !wiping, phase == Idle);

   (* fire_when_enabled, no_implicit_conditions *)
   rule takeBytes;
      Bool wantsByte = (phase == Draw || phase == PlaceSign) && (draws || !hasCandidate);
      if (phase == Emit) drawn <= 0;
      else if (phase == TakeSigns) begin
         signs <= sponge.word;
         nextByte <= 0;
         hasCandidate <= False;
      end
      else if (wantsByte) begin
         hasCandidate <= sponge.ready;
         if (sponge.ready) begin
            drawn <= unpack(byteOf(sponge.word, nextByte));
            nextByte <= nextByte + 1;
         end
      end
      if (sponge.ready && (phase == TakeSigns || (wantsByte && nextByte == 7))) sponge.next;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule shuffle;
      moveTo <= phase == PlaceSign && i != j ? tagged Valid i : tagged Invalid;
      emitted <= phase == Emit;
      case (phase)
         Idle:
            if (starting.wget matches tagged Valid .tau) begin
               i <= unpack({2'b11, pack(0 - tau)});
               signsUsed <= 0;
               phase <= TakeSigns;
            end
         TakeSigns: if (sponge.ready) phase <= Draw;
         Draw:
            if (accepts) begin
               j <= drawn;
               phase <= PlaceSign;
            end
         PlaceSign: begin
            i <= i + 1;
            signsUsed <= signsUsed + 1;
            phase <= i == maxBound ? LastMove : Draw;
         end
         LastMove: phase <= Emit;
         Emit: begin
            nextRow <= nextRow + 1;
            if (nextRow == maxBound) phase <= Idle;
         end
      endcase
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule accessColumns;
      Row#(lanes) wiped = sweptBy(validValue(wipeStep));
      Index target = fromMaybe(j, moveTo);
      Trit value = isValid(moveTo) ? columns[laneOf(j)].response : (signs[signsUsed] == 1 ? -1 : 1);
      for (Integer lane = 0; lane < valueOf(lanes); lane = lane + 1) begin
         if (wiping) columns[lane].request(wiped ^ 1);
         else if (phase == Emit) columns[lane].request(nextRow);
         else if (accepts && laneOf(drawn) == fromInteger(lane)) columns[lane].request(rowOf(drawn));

         if (wiping || emitted) columns[lane].write(wiping ? wiped : nextRow - 1, 0);
         else if ((phase == PlaceSign || isValid(moveTo)) && laneOf(target) == fromInteger(lane))
            columns[lane].write(rowOf(target), value);
      end
   endrule

   method Action start(UInt#(6) tau) = starting.wset(tau);
   method Bool hasRow = emitted;
   method Vector#(lanes, Trit) row = map(responseOf, columns);
endmodule

endpackage
