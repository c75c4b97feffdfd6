// The Keccak sponge behind SHA3-256, SHA3-512, SHAKE and cSHAKE.
//
// Output leaves from a copy of the block, so the next block permutes while this one drains. An unbuffered sponge spares
// the copy, and permutes once the block has drained.
//
// Scheduling: all methods are always ready, and values come from registers. `restart` and `wipe` win over everything
// else in their cycle.
package Sponge;

export Sponge(..), SpongeInput(..), SpongeOutput(..), SpongeBursts(..), WordEnd(..);
export mkSponge, mkUnbufferedSponge, mkSharedOutput, paddingByte;

import BuildVector :: *;
import Vector :: *;

import Assertion :: *;
import ClearedReg :: *;
import Isa :: *;
import KeccakRound :: *;

// What follows the bytes that have just been absorbed.
typedef enum {SameWord, NextWord, EndOfInput} WordEnd deriving (Bits, Eq, FShow);

interface SpongeInput;
   method Action restart(HashFunction hash);
   method Bool canAbsorb;
   // XORs `data` into the current word. Before EndOfInput the caller's last byte must be `paddingByte`.
   method Action absorb(KeccakWord data, WordEnd wordEnd);
endinterface

interface SpongeOutput;
   method Bool ready;
   method KeccakWord word;
   method Action next;
endinterface

// The same output, several words at a time.
interface SpongeBursts#(numeric type length);
   method Bool ready;
   // Otherwise only the first word is there: a burst does not run into the next block.
   method Bool isWhole;
   method Vector#(length, KeccakWord) words;
   // Takes all of the words, or else the first.
   method Action next(Bool whole);
endinterface

// A burst has a word for each round of a cycle, so a block drains in about the time that the next one permutes.
interface Sponge#(numeric type roundsPerCycle);
   interface SpongeInput in;
   interface SpongeOutput out;
   interface SpongeBursts#(roundsPerCycle) bursts;
   method Bool permuting;
   method Action wipe;
endinterface

// The domain bits and the first bit of pad10*1.
function Bit#(8) paddingByte(HashFunction hash) =
   case (hash)
      Sha3_256, Sha3_512: 8'h06;
      Shake128, Shake256: 8'h1F;
      default: 8'h04;
   endcase;

typedef 21 LargestRate;
typedef UInt#(TLog#(LargestRate)) WordIndex;

function WordIndex lastWordOfRate(HashFunction hash) =
   case (hash)
      Sha3_512: 8;
      Shake128, Cshake128: 20;
      default: 16;
   endcase;

function Bool endsSomeRate(Integer word);
   function Bool ends(HashFunction hash) = lastWordOfRate(hash) == fromInteger(word);
   return any(ends, vec(Sha3_256, Sha3_512, Shake128, Shake256));
endfunction

module mkEitherSponge#(Bool buffered)(Sponge#(roundsPerCycle))
   provisos (Mul#(roundsPerCycle, cyclesPerPermutation, RoundCount));
   PulseWire wiping <- mkPulseWire;
   RWire#(HashFunction) restarting <- mkRWire;
   Wire#(KeccakWord) absorbedData <- mkDWire(?);
   RWire#(WordEnd) absorbing <- mkRWire;
   PulseWire wordTaken <- mkPulseWire;
   RWire#(Bool) burstTaken <- mkRWire;
   Bool clear = wiping || isValid(restarting.wget);

   Reg#(HashFunction) hash <- mkClearedReg(wiping);
   Vector#(25, Reg#(KeccakWord)) state <- replicateM(mkClearedReg(clear));
   Reg#(UInt#(TLog#(cyclesPerPermutation))) cycle <- mkClearedReg(clear);
   Reg#(Bool) running <- mkClearedReg(clear);
   Reg#(Bool) squeezing <- mkClearedReg(clear);
   Reg#(WordIndex) inputWord <- mkClearedReg(clear);

   Vector#(LargestRate, Reg#(KeccakWord)) block = take(state);
   if (buffered) block <- replicateM(mkClearedReg(wiping));
   Reg#(Bool) blockFull <- mkClearedReg(clear);
   Reg#(WordIndex) outputWord <- mkClearedReg(clear);

   WordIndex lastWord = lastWordOfRate(hash);
   WordIndex lastOfBurst = fromInteger(valueOf(roundsPerCycle) - 1);
   Bool refill = squeezing && !running && !blockFull;
   Bool endsPermutation = cycle == fromInteger(valueOf(cyclesPerPermutation) - 1);
   Bool hasBurst = lastOfBurst == 0 || outputWord <= lastWord - lastOfBurst;

   mkAssertion("the sponge absorbs only when it can", isValid(absorbing.wget) && !clear, !running && !squeezing);
   mkAssertion("only output that is ready leaves the sponge, for one reader",
      (wordTaken || isValid(burstTaken.wget)) && !clear,
      blockFull && wordTaken != isValid(burstTaken.wget) && (hasBurst || burstTaken.wget != tagged Valid True));

   function KeccakState permuted;
      KeccakState result = readVReg(state);
      Vector#(cyclesPerPermutation, Vector#(roundsPerCycle, KeccakWord)) constants = unpack(pack(roundConstants));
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
         Bool takesData = i < valueOf(LargestRate) && isValid(absorbing.wget) && inputWord == fromInteger(i);
         Bool takesLastBit = endsSomeRate(i) && ending && lastWord == fromInteger(i);
         KeccakWord absorbed = state[i] ^ absorbedData;
         if (endsSomeRate(i))
            absorbed = state[i] ^ (takesData ? absorbedData : 0) ^ {pack(takesLastBit), 63'b0};
         if (running || refill || takesData || takesLastBit)
            state[i] <= running || squeezing || i >= valueOf(LargestRate) ? next[i] : absorbed;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule sequencePermutations;
      if (running || refill) begin
         cycle <= endsPermutation ? 0 : cycle + 1;
         running <= !endsPermutation;
      end
      else if (absorbing.wget matches tagged Valid .wordEnd &&& wordEnd != SameWord) begin
         Bool blockEnds = wordEnd == EndOfInput || inputWord == lastWord;
         inputWord <= blockEnds ? 0 : inputWord + 1;
         running <= blockEnds;
         squeezing <= wordEnd == EndOfInput;
      end
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule giveOutput;
      Bool fills = buffered ? refill : squeezing && endsPermutation;
      if (fills) begin
         if (buffered) writeVReg(block, take(readVReg(state)));
         blockFull <= True;
      end
      else if (wordTaken || isValid(burstTaken.wget)) begin
         Bool whole = burstTaken.wget == tagged Valid True;
         Bool empties = whole ? outputWord == lastWord - lastOfBurst : outputWord == lastWord;
         outputWord <= empties ? 0 : (whole ? outputWord + lastOfBurst + 1 : outputWord + 1);
         blockFull <= !empties;
      end
   endrule

   interface SpongeInput in;
      method Action restart(HashFunction chosen) = restarting.wset(chosen);
      method Bool canAbsorb = !running;
      method Action absorb(KeccakWord data, WordEnd wordEnd);
         absorbedData <= data;
         absorbing.wset(wordEnd);
      endmethod
   endinterface

   interface SpongeOutput out;
      method Bool ready = blockFull;
      method KeccakWord word = block[outputWord];
      method Action next = wordTaken.send;
   endinterface

   interface SpongeBursts bursts;
      method Bool ready = blockFull;
      method Bool isWhole = hasBurst;
      method Vector#(roundsPerCycle, KeccakWord) words;
         function KeccakWord ahead(Integer n);
            function KeccakWord after(Integer word) = block[min(word + n, valueOf(LargestRate) - 1)];
            Vector#(LargestRate, KeccakWord) shifted = genWith(after);
            return shifted[outputWord];
         endfunction
         return genWith(ahead);
      endmethod
      method Action next(Bool whole) = burstTaken.wset(whole);
   endinterface

   method Bool permuting = running;
   method Action wipe = wiping.send;
endmodule

module mkSponge(Sponge#(roundsPerCycle)) provisos (Mul#(roundsPerCycle, cyclesPerPermutation, RoundCount));
   (* hide *)
   let _sponge <- mkEitherSponge(True);
   return _sponge;
endmodule

module mkUnbufferedSponge(Sponge#(roundsPerCycle)) provisos (Mul#(roundsPerCycle, cyclesPerPermutation, RoundCount));
   (* hide *)
   let _sponge <- mkEitherSponge(False);
   return _sponge;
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
         method KeccakWord word = shared.word;
         method Action next = taken.send;
      endinterface);
endmodule

endpackage
