// The Keccak sponge behind SHA3-256, SHA3-512, SHAKE and cSHAKE.
//
// Output leaves from a copy of the block, so the next block permutes while this one drains. An unbuffered sponge spares
// the copy, and permutes once the block has drained.
//
// Scheduling: all methods are always ready, and values come from registers. `restart` and `wipe` win over everything
// else in their cycle, except that a restart spares a block that is held.
package Sponge;

export Sponge(..), SpongeInput(..), SpongeOutput(..), SpongeBursts(..), WordEnd(..), LargestRate, LargestBlock;
export mkSponge, mkUnbufferedSponge, mkSharedOutput, paddingByte;

import BuildVector :: *;
import Vector :: *;

import Assertion :: *;
import Choice :: *;
import ClearedReg :: *;
import Isa :: *;
import KeccakRound :: *;
import Maybes :: *;

// In words: that of SHAKE128.
typedef 21 LargestRate;
typedef Vector#(LargestRate, KeccakWord) LargestBlock;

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
   // A buffered block of the largest rate, until its first word has been taken.
   method Maybe#(LargestBlock) untouched;
   // While this is called in every cycle, such a block outlasts a restart, for the bursts' reader alone.
   method Action hold;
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
   PulseWire holding <- mkPulseWire;
   Bool clear = wiping || isValid(restarting.wget);

   Reg#(HashFunction) hash <- mkClearedReg(wiping);
   // Padding can change a word's top bit alone. With an enable of its own, that bit costs the others no logic.
   Vector#(25, Reg#(Bit#(1))) stateTops <- replicateM(mkClearedReg(clear));
   Vector#(25, Reg#(Bit#(63))) stateRests <- replicateM(mkClearedReg(clear));
   function KeccakWord stateWord(Integer i) = {stateTops[i], stateRests[i]};
   KeccakState state = genWith(stateWord);
   Reg#(UInt#(TLog#(cyclesPerPermutation))) cycle <- mkClearedReg(clear);
   Reg#(Bool) running <- mkClearedReg(clear);
   Reg#(Bool) squeezing <- mkClearedReg(clear);
   Reg#(WordIndex) inputWord <- mkClearedReg(clear);

   Vector#(LargestRate, Reg#(KeccakWord)) copy = newVector;
   if (buffered) copy <- replicateM(mkClearedReg(wiping));
   LargestBlock block = buffered ? readVReg(copy) : take(state);
   // The block is that of the hash before this one.
   Reg#(Bool) outlasting <- mkClearedReg(wiping || !holding);
   Bool dropsBlock = wiping || (!holding && (isValid(restarting.wget) || outlasting));
   Reg#(Bool) blockFull <- mkClearedReg(dropsBlock);
   Reg#(WordIndex) outputWord <- mkClearedReg(dropsBlock);

   WordIndex lastWord = lastWordOfRate(hash);
   WordIndex lastOfLargest = fromInteger(valueOf(LargestRate) - 1);
   WordIndex lastOfBlock = outlasting ? lastOfLargest : lastWord;
   WordIndex lastOfBurst = fromInteger(valueOf(roundsPerCycle) - 1);
   Bool endsPermutation = cycle == fromInteger(valueOf(cyclesPerPermutation) - 1);
   // The last round writes the copy too, so it waits until that is free. Without a copy, the first round waits.
   Bool awaitsReader = (blockFull || outlasting) && (endsPermutation || !buffered);
   Bool permutes = squeezing ? !awaitsReader : running;
   Bool fills = squeezing && permutes && endsPermutation;
   Bool hasBurst = lastOfBurst == 0 || outputWord <= lastOfBlock - lastOfBurst;

   mkAssertion("the sponge absorbs only when it can", isValid(absorbing.wget) && !clear, !running && !squeezing);
   mkAssertion("only output that is ready leaves the sponge, for one reader",
      (wordTaken || isValid(burstTaken.wget)) && !clear,
      blockFull && wordTaken != isValid(burstTaken.wget) && (hasBurst || burstTaken.wget != tagged Valid True));

   function KeccakWord wordAhead(Integer n);
      function KeccakWord after(Integer word) = block[min(word + n, valueOf(LargestRate) - 1)];
      LargestBlock shifted = genWith(after);
      return oneOf(toList(shifted), outputWord);
   endfunction

   function KeccakState permuted;
      KeccakState result = state;
      Vector#(cyclesPerPermutation, Vector#(roundsPerCycle, KeccakWord)) constants = unpack(pack(roundConstants));
      for (Integer i = 0; i < valueOf(roundsPerCycle); i = i + 1)
         result = keccakRound(result, transpose(constants)[i][cycle]);
      return result;
   endfunction

   (* fire_when_enabled, no_implicit_conditions *)
   rule chooseHash (restarting.wget matches tagged Valid .chosen);
      hash <= chosen;
      outlasting <= True;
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
         if (endsSomeRate(i)) absorbed[63] = (takesData ? msb(absorbed) : stateTops[i]) ^ pack(takesLastBit);
         if (i < valueOf(LargestRate) && !running && !squeezing) next[i] = absorbed;
         if (permutes || takesData) stateRests[i] <= truncate(next[i]);
         if (permutes || takesData || takesLastBit) stateTops[i] <= msb(next[i]);
      end
      if (buffered && fills) writeVReg(copy, take(next));
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule sequencePermutations;
      if (permutes) begin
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
      if (fills) blockFull <= True;
      else if (wordTaken || isValid(burstTaken.wget)) begin
         Bool whole = burstTaken.wget == tagged Valid True;
         Bool empties = whole ? outputWord == lastOfBlock - lastOfBurst : outputWord == lastOfBlock;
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
      method Bool ready = blockFull && !outlasting;
      method KeccakWord word = wordAhead(0);
      method Action next = wordTaken.send;
   endinterface

   interface SpongeBursts bursts;
      method Bool ready = blockFull;
      method Bool isWhole = hasBurst;
      method Vector#(roundsPerCycle, KeccakWord) words = genWith(wordAhead);
      method Action next(Bool whole) = burstTaken.wset(whole);
      method Maybe#(LargestBlock) untouched =
         validIf(buffered && blockFull && outputWord == 0 && lastWord == lastOfLargest, block);
      method Action hold = holding.send;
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
