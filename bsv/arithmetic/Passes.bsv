// The order in which the arithmetic engine visits coefficients.
//
// A pass visits every coefficient once, a group of `lanes` in each step. A transform is four passes. Each does the
// two layers on one base-4 digit of the index: from the top digit down, or for the inverse from the bottom up.
// ML-KEM's transform is the same, with the layer on bit 0 idle. Other work is one pass in the order of digit 0, which
// is row by row.
//
// A group is the coefficients whose indices differ only in a window of log2(lanes) adjacent bits that holds the digit.
// The steps count upwards through the other bits, but bit 0 comes last. Then each pass of a transform needs what the
// one before wrote late enough to follow it without a gap.
package Passes;

export Digit, Step, Group(..), groupRows, laneAt, positionIn, nodeAt, passGap;

import List :: *;
import Vector :: *;

import PolyLayout :: *;
import Twiddles :: *;

typedef UInt#(2) Digit;
typedef Row#(lanes) Step#(numeric type lanes);

typedef struct {
   Bool inverse;
   Digit digit;
   Step#(lanes) step;
} Group#(numeric type lanes) deriving (Bits);

function Integer windowStart(Integer lanes, Integer digit) = max(0, 2 * digit + 2 - log2(lanes));

// Makes the choice of digit a multiplexer between four cases that are worked out at elaboration.
function t byDigit(Digit digit, function t f(Integer digit));
   Vector#(4, t) cases = genWith(f);
   return cases[digit];
endfunction

function Index window(Group#(lanes) group);
   function Index mask(Integer digit) = fromInteger(valueOf(lanes) - 1) << windowStart(valueOf(lanes), digit);
   return byDigit(group.digit, mask);
endfunction

// The bits of an index that the bits of a step stand for, from its lowest.
function List#(Integer) steppedBits(Integer lanes, Integer digit);
   Integer start = windowStart(lanes, digit);
   function Bool isOutside(Integer i) = i < start || i >= start + log2(lanes);
   return List::filter(isOutside, List::rotate(upto(0, 7)));
endfunction

// The group's lowest index.
function Index base(Group#(lanes) group);
   function Index spread(Integer digit);
      let bits = steppedBits(valueOf(lanes), digit);
      Index index = 0;
      for (Integer i = 0; i < List::length(bits); i = i + 1) index[bits[i]] = pack(group.step)[i];
      return index;
   endfunction
   return byDigit(group.digit, spread);
endfunction

// The index bit that a bit of a position stands for. Positions number a group's coefficients as the butterflies take
// them: the first layer pairs those that differ in bit 1, the second those that differ in bit 0, and the higher bits
// tell independent sets of four apart.
function Integer indexBit(Integer lanes, Bool inverse, Integer digit, Integer positionBit);
   Integer other = windowStart(lanes, digit) + positionBit - 2;
   return positionBit < 2 ? 2 * digit + (inverse ? 1 - positionBit : positionBit)
        : other < 2 * digit ? other : other + 2;
endfunction

function Index indexAt(Group#(lanes) group, Integer position);
   function Index offset(Bool inverse, Integer digit);
      Bit#(TLog#(lanes)) bits = fromInteger(position);
      Index index = 0;
      for (Integer i = 0; i < valueOf(TLog#(lanes)); i = i + 1)
         index[indexBit(valueOf(lanes), inverse, digit, i)] = bits[i];
      return index;
   endfunction
   return base(group) | (group.inverse ? byDigit(group.digit, offset(True)) : byDigit(group.digit, offset(False)));
endfunction

function Rows#(lanes) groupRows(Group#(lanes) group) = rowsOfGroup(base(group), window(group));

// The lane that holds a position.
function Lane#(lanes) laneAt(Group#(lanes) group, Integer position) = laneOf(indexAt(group, position));

// The position that a lane holds.
function Lane#(lanes) positionIn(Group#(lanes) group, Integer lane);
   Integer laneBits = valueOf(TLog#(lanes));
   Lane#(lanes) baseLane = laneOf(base(group));
   let offset = pack(baseLane ^ fromInteger(lane));
   function Lane#(lanes) position(Bool inverse, Integer digit);
      Bit#(TLog#(lanes)) bits = 0;
      for (Integer i = 0; i < laneBits; i = i + 1)
         bits[i] = offset[mod(indexBit(valueOf(lanes), inverse, digit, i), laneBits)];
      return unpack(bits);
   endfunction
   return group.inverse ? byDigit(group.digit, position(True)) : byDigit(group.digit, position(False));
endfunction

// The node whose two layers a position goes through.
function Node nodeAt(Group#(lanes) group, Integer position);
   Bit#(9) leaf = {1'b1, indexAt(group, position)};
   function Node ancestor(Integer digit) = unpack(truncate(leaf >> (2 * digit + 2)));
   return byDigit(group.digit, ancestor);
endfunction

// The idle cycles needed between two passes if the second reads what the first writes, `latency` cycles after its
// own reads.
function Integer passGap(Integer lanes, Integer latency, Integer writingDigit, Integer readingDigit);
   // What an index bit adds to the step in which a pass visits a coefficient.
   function Integer weight(Integer digit, Integer place);
      let bits = steppedBits(lanes, digit);
      Integer added = 0;
      for (Integer i = 0; i < List::length(bits); i = i + 1) if (bits[i] == place) added = 2 ** i;
      return added;
   endfunction
   // The most steps by which a coefficient can come earlier in the second pass than in the first.
   Integer lead = 0;
   for (Integer i = 0; i < 8; i = i + 1) lead = lead + max(0, weight(writingDigit, i) - weight(readingDigit, i));
   return max(0, lead + latency + 1 - div(256, lanes));
endfunction

endpackage
