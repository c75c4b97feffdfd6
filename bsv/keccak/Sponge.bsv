// The Keccak sponge behind SHA3-256, SHA3-512, SHAKE128 and SHAKE256.
//
// Output leaves from a copy of the block, so the next block permutes while this one drains.
//
// Scheduling: all methods are always ready, and values come from registers. Call `absorb` only when `canAbsorb`,
// and one `next` at a time, only when `ready`. `restart` and `wipe` win over everything else in their cycle.
package Sponge;

export Sponge(..), SpongeInput(..), SpongeOutput(..), SpongeBursts(..), LaneEnd(..);
export mkSponge, mkSharedOutput, paddingByte;

import BuildVector :: *;
import Vector :: *;

import ClearedReg :: *;
import Isa :: *;
import KeccakRound :: *;

// What follows the bytes that have just been absorbed.
typedef enum {SameLane, NextLane, EndOfInput} LaneEnd deriving (Bits, Eq, FShow);

interface SpongeInput;
   method Action restart(HashFunction hash);
   method Bool canAbsorb;
   // XORs `data` into the current lane. Before EndOfInput the caller's last byte must be `paddingByte`.
   method Action absorb(KeccakLane data, LaneEnd laneEnd);
endinterface

interface SpongeOutput;
   method Bool ready;
   method KeccakLane lane;
   method Action next;
endinterface

// The same output, several lanes at a time.
interface SpongeBursts#(numeric type length);
   method Bool ready;
   // Otherwise only the first lane is there: a burst does not run into the next block.
   method Bool isWhole;
   method Vector#(length, KeccakLane) lanes;
   // Takes all of the lanes, or else the first.
   method Action next(Bool whole);
endinterface

// A burst has a lane for each round of a cycle, so a block drains in about the time that the next one permutes.
interface Sponge#(numeric type roundsPerCycle);
   interface SpongeInput in;
   interface SpongeOutput out;
   interface SpongeBursts#(roundsPerCycle) bursts;
   method Bool permuting;
   method Action wipe;
endinterface

// The domain bits and the first bit of pad10*1.
function Bit#(8) paddingByte(HashFunction hash) = hash == Sha3_256 || hash == Sha3_512 ? 8'h06 : 8'h1F;

typedef 21 LargestRate;
typedef UInt#(TLog#(LargestRate)) LaneIndex;

function LaneIndex lastLaneOfRate(HashFunction hash) =
   case (hash)
      Sha3_512: 8;
      Shake128: 20;
      default: 16;
   endcase;

function Bool endsSomeRate(Integer lane);
   function Bool ends(HashFunction hash) = lastLaneOfRate(hash) == fromInteger(lane);
   return any(ends, vec(Sha3_256, Sha3_512, Shake128, Shake256));
endfunction

module mkSponge(Sponge#(roundsPerCycle)) provisos (Mul#(roundsPerCycle, cyclesPerPermutation, RoundCount));
   PulseWire wiping <- mkPulseWire;
   RWire#(HashFunction) restarting <- mkRWire;
   Wire#(KeccakLane) absorbedData <- mkDWire(?);
   RWire#(LaneEnd) absorbing <- mkRWire;
   PulseWire laneTaken <- mkPulseWire;
   RWire#(Bool) burstTaken <- mkRWire;
   Bool clear = wiping || isValid(restarting.wget);

   Reg#(HashFunction) hash <- mkClearedReg(wiping);
   Vector#(25, Reg#(KeccakLane)) state <- replicateM(mkClearedReg(clear));
   Reg#(UInt#(TLog#(cyclesPerPermutation))) cycle <- mkClearedReg(clear);
   Reg#(Bool) running <- mkClearedReg(clear);
   Reg#(Bool) squeezing <- mkClearedReg(clear);
   Reg#(LaneIndex) inputLane <- mkClearedReg(clear);

   Vector#(LargestRate, Reg#(KeccakLane)) block <- replicateM(mkClearedReg(wiping));
   Reg#(Bool) blockFull <- mkClearedReg(clear);
   Reg#(LaneIndex) outputLane <- mkClearedReg(clear);

   LaneIndex lastLane = lastLaneOfRate(hash);
   LaneIndex lastOfBurst = fromInteger(valueOf(roundsPerCycle) - 1);
   Bool refill = squeezing && !running && !blockFull;

   function KeccakState permuted;
      KeccakState result = readVReg(state);
      Vector#(cyclesPerPermutation, Vector#(roundsPerCycle, KeccakLane)) constants = unpack(pack(roundConstants));
      for (Integer i = 0; i < valueOf(roundsPerCycle); i = i + 1)
         result = keccakRound(result, transpose(constants)[i][cycle]);
      return result;
   endfunction

   (* fire_when_enabled, no_implicit_conditions *)
   rule chooseHash (restarting.wget matches tagged Valid .chosen);
      hash <= chosen;
   endrule

   // Both sources of the state share a rule so that one register-driven choice serves all 1,600 bits.
   (* fire_when_enabled, no_implicit_conditions *)
   rule updateState;
      KeccakState next = permuted;
      Bool ending = absorbing.wget == tagged Valid EndOfInput;
      for (Integer i = 0; i < 25; i = i + 1) begin
         Bool takesData = i < valueOf(LargestRate) && isValid(absorbing.wget) && inputLane == fromInteger(i);
         Bool takesLastBit = endsSomeRate(i) && ending && lastLane == fromInteger(i);
         KeccakLane absorbed = state[i] ^ absorbedData;
         if (endsSomeRate(i))
            absorbed = state[i] ^ (takesData ? absorbedData : 0) ^ {pack(takesLastBit), 63'b0};
         if (running || refill || takesData || takesLastBit)
            state[i] <= running || squeezing || i >= valueOf(LargestRate) ? next[i] : absorbed;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule sequencePermutations;
      if (running || refill) begin
         Bool last = cycle == fromInteger(valueOf(cyclesPerPermutation) - 1);
         cycle <= last ? 0 : cycle + 1;
         running <= !last;
      end
      else if (absorbing.wget matches tagged Valid .laneEnd &&& laneEnd != SameLane) begin
         Bool blockEnds = laneEnd == EndOfInput || inputLane == lastLane;
         inputLane <= blockEnds ? 0 : inputLane + 1;
         running <= blockEnds;
         squeezing <= laneEnd == EndOfInput;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule giveOutput;
      if (refill) begin
         writeVReg(block, take(readVReg(state)));
         blockFull <= True;
      end
      else if (laneTaken || isValid(burstTaken.wget)) begin
         Bool whole = burstTaken.wget == tagged Valid True;
         Bool empties = whole ? outputLane == lastLane - lastOfBurst : outputLane == lastLane;
         outputLane <= empties ? 0 : (whole ? outputLane + lastOfBurst + 1 : outputLane + 1);
         blockFull <= !empties;
      end
   endrule

   interface SpongeInput in;
      method Action restart(HashFunction chosen) = restarting.wset(chosen);
      method Bool canAbsorb = !running;
      method Action absorb(KeccakLane data, LaneEnd laneEnd);
         absorbedData <= data;
         absorbing.wset(laneEnd);
      endmethod
   endinterface

   interface SpongeOutput out;
      method Bool ready = blockFull;
      method KeccakLane lane = block[outputLane];
      method Action next = laneTaken.send;
   endinterface

   interface SpongeBursts bursts;
      method Bool ready = blockFull;
      method Bool isWhole = lastOfBurst == 0 || outputLane <= lastLane - lastOfBurst;
      method Vector#(roundsPerCycle, KeccakLane) lanes;
         function KeccakLane ahead(Integer n);
            function KeccakLane after(Integer lane) = block[min(lane + n, valueOf(LargestRate) - 1)];
            Vector#(LargestRate, KeccakLane) shifted = genWith(after);
            return shifted[outputLane];
         endfunction
         return genWith(ahead);
      endmethod
      method Action next(Bool whole) = burstTaken.wset(whole);
   endinterface

   method Bool permuting = running;
   method Action wipe = wiping.send;
endmodule

// Copies of one output, for readers that take turns.
module mkSharedOutput#(SpongeOutput shared)(Vector#(n, SpongeOutput));
   PulseWire taken <- mkPulseWireOR;

   (* fire_when_enabled, no_implicit_conditions *)
   rule forward (taken);
      shared.next;
   endrule

   return replicate(
      interface SpongeOutput;
         method Bool ready = shared.ready;
         method KeccakLane lane = shared.lane;
         method Action next = taken.send;
      endinterface);
endmodule

endpackage
