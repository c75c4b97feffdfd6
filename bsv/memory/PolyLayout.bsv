// Where a polynomial's coefficients lie in a bank of `lanes` RAMs.
//
// Coefficient i is in row i / lanes, in the lane given by the XOR of i's log2(lanes)-bit digits. So coefficients
// whose indices differ only within any log2(lanes) adjacent bits are in different lanes and can be reached in one
// cycle. That covers both a row and the operands of a transform's butterflies in every pass.
package PolyLayout;

export Index, Lane, Row, Rows(..), laneOf, rowInLane, wholeRow, rowsOfGroup, skewOf, skew;

import Vector :: *;

typedef Bit#(8) Index;
typedef UInt#(TLog#(lanes)) Lane#(numeric type lanes);
typedef UInt#(TLog#(TDiv#(256, lanes))) Row#(numeric type lanes);

// A row for each lane. Each row bit depends on only one bit of the lane's number, so the rows of the first and the
// last lane give all the others.
typedef struct {
   Row#(lanes) first;
   Row#(lanes) last;
} Rows#(numeric type lanes) deriving (Bits);

function Lane#(lanes) laneOf(Index index);
   Integer laneBits = valueOf(TLog#(lanes));
   Bit#(TLog#(lanes)) lane = 0;
   for (Integer i = 0; i < 8; i = i + 1) lane[mod(i, laneBits)] = lane[mod(i, laneBits)] ^ index[i];
   return unpack(lane);
endfunction

function Row#(lanes) rowInLane(Rows#(lanes) rows, Integer lane);
   Bit#(TLog#(lanes)) number = fromInteger(lane);
   Bit#(SizeOf#(Row#(lanes))) row = pack(rows.first);
   for (Integer i = 0; i < valueOf(SizeOf#(Row#(lanes))); i = i + 1)
      if (number[mod(i, valueOf(TLog#(lanes)))] == 1) row[i] = pack(rows.last)[i];
   return unpack(row);
endfunction

function Rows#(lanes) wholeRow(Row#(lanes) row) = Rows {first: row, last: row};

// The rows of the coefficients that agree with `base` outside `window`, a mask of log2(lanes) adjacent bits that
// are zero in `base`.
function Rows#(lanes) rowsOfGroup(Index base, Index window);
   Integer laneBits = valueOf(TLog#(lanes));
   Lane#(lanes) baseLane = laneOf(base);
   Index toFirstLane = 0;
   for (Integer i = 0; i < 8; i = i + 1) toFirstLane[i] = pack(baseLane)[mod(i, laneBits)];

   function Row#(lanes) rowOf(Index index) = unpack(index[7:laneBits]);
   return Rows {first: rowOf(base | (window & toFirstLane)), last: rowOf(base | (window & ~toFirstLane))};
endfunction

// The lane of a row's first coefficient.
function Lane#(lanes) skewOf(Row#(lanes) row);
   Index index = pack(row)[valueOf(SizeOf#(Row#(lanes))) - 1:0];
   return laneOf(index << valueOf(TLog#(lanes)));
endfunction

// Turns a row from natural order to lane order, or back.
function Vector#(lanes, t) skew(Lane#(lanes) amount, Vector#(lanes, t) values);
   function t element(Integer i);
      function t candidate(Integer a);
         Lane#(lanes) partner = fromInteger(i) ^ fromInteger(a);
         return values[partner];
      endfunction
      Vector#(lanes, t) candidates = genWith(candidate);
      return candidates[amount];
   endfunction
   return genWith(element);
endfunction

endpackage
