// One round of Keccak-f[1600], with its tables computed from their definitions in FIPS 202.
package KeccakRound;

export KeccakWord, KeccakState, RoundCount, roundConstants, keccakRound;

import Vector :: *;

// FIPS 202 calls it a lane.
typedef Bit#(64) KeccakWord;
// Word (x, y) is element x + 5y.
typedef Vector#(25, KeccakWord) KeccakState;
typedef 24 RoundCount;

function Integer at(Integer x, Integer y) = mod(x, 5) + 5 * mod(y, 5);

function KeccakWord rotateLeft(KeccakWord word, Integer distance) = (word << distance) | (word >> (64 - distance));

// Algorithm 2: the offsets are triangular numbers along a walk that visits every word but the first.
function Vector#(25, Integer) rhoOffsets;
   Vector#(25, Integer) offsets = replicate(0);
   Integer x = 1;
   Integer y = 0;
   for (Integer t = 0; t < 24; t = t + 1) begin
      offsets[at(x, y)] = mod(div((t + 1) * (t + 2), 2), 64);
      Integer nextY = mod(2 * x + 3 * y, 5);
      x = y;
      y = nextY;
   end
   return offsets;
endfunction

// Algorithms 5 and 6: seven outputs of an LFSR a round, placed at bits 2^j - 1.
function Vector#(RoundCount, KeccakWord) roundConstants;
   Vector#(RoundCount, KeccakWord) constants = replicate(0);
   Bit#(8) lfsr = 1;
   for (Integer round = 0; round < valueOf(RoundCount); round = round + 1)
      for (Integer j = 0; j < 7; j = j + 1) begin
         constants[round][2 ** j - 1] = lfsr[0];
         lfsr = (lfsr << 1) ^ (lfsr[7] == 1 ? 8'h71 : 0);
      end
   return constants;
endfunction

function KeccakState theta(KeccakState a);
   function KeccakWord column(Integer x) = a[at(x, 0)] ^ a[at(x, 1)] ^ a[at(x, 2)] ^ a[at(x, 3)] ^ a[at(x, 4)];
   function KeccakWord mixed(Integer i) = a[i] ^ (column(i + 4) ^ rotateLeft(column(i + 1), 1));
   return genWith(mixed);
endfunction

function KeccakState rhoAndPi(KeccakState a);
   let offsets = rhoOffsets;
   KeccakState b = newVector;
   for (Integer x = 0; x < 5; x = x + 1)
      for (Integer y = 0; y < 5; y = y + 1)
         b[at(y, 2 * x + 3 * y)] = rotateLeft(a[at(x, y)], offsets[at(x, y)]);
   return b;
endfunction

function KeccakState chi(KeccakState a);
   function KeccakWord mixed(Integer i) = a[i] ^ (~a[at(i + 1, div(i, 5))] & a[at(i + 2, div(i, 5))]);
   return genWith(mixed);
endfunction

function KeccakState keccakRound(KeccakState a, KeccakWord roundConstant);
   KeccakState b = chi(rhoAndPi(theta(a)));
   b[0] = b[0] ^ roundConstant;
   return b;
endfunction

endpackage
