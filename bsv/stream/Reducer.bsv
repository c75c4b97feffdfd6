// One number for a whole polynomial: the sum of its coefficients, the sum of their squares, or the greatest of them.
// It takes a row a cycle into a tree, and never stalls.
//
// Scheduling: all methods are always ready, and values come from registers.
package Reducer;

export Reducer(..), Reduction(..), reduces, reductionOf, mkReducer;

import Vector :: *;

import Adder :: *;
import ClearedReg :: *;
import Isa :: *;
import Moduli :: *;

typedef enum {OfValues, OfSquares, Greatest} Reduction deriving (Bits, Eq);

function Bool reduces(CoefficientOp op) = hasRings && (op == Total || op == TotalSquares || op == Maximum);
function Reduction reductionOf(CoefficientOp op) = op == Maximum ? Greatest : (op == Total ? OfValues : OfSquares);

interface Reducer#(numeric type lanes);
   method Action put(Vector#(lanes, Coeff) row, Bool last);
   // The result is offered for one cycle. A sum stops at 2^32 - 1.
   method Bool hasResult;
   method Bit#(32) result;
   method Bool busy;
endinterface

module mkReductionTree#(Reduction chosen, Bool restart, Bool wiping)(Reducer#(lanes));
   Integer leaves = valueOf(lanes);
   RWire#(Vector#(lanes, Coeff)) putting <- mkRWire;
   Wire#(Bool) ending <- mkDWire(False);

   Reg#(Reduction) reduction <- mkClearedReg(wiping);
   // Node 0 accumulates node 1, and any other node n joins 2n and 2n + 1. Without a row, the leaves are zero.
   Vector#(lanes, Reg#(Bit#(32))) inner <- replicateM(mkClearedReg(wiping || restart));
   Vector#(lanes, Reg#(Bit#(32))) terms <- replicateM(mkClearedReg(wiping || !isValid(putting.wget)));
   Vector#(lanes, Reg#(Bool)) carried <- replicateM(mkClearedReg(wiping || restart));
   Reg#(Bool) squareOverflowed <- mkClearedReg(wiping || restart);
   Vector#(TAdd#(TLog#(lanes), 2), Reg#(Bool)) endedAgo <- replicateM(mkClearedReg(wiping));
   let nodes = readVReg(append(inner, terms));

   (* fire_when_enabled, no_implicit_conditions *)
   rule follow;
      reduction <= chosen;
      writeVReg(endedAgo, shiftInAt0(readVReg(endedAgo), ending));
   endrule

   // A factor of 16 bits keeps each product within one DSP block.
   (* fire_when_enabled, no_implicit_conditions *)
   rule multiply (putting.wget matches tagged Valid .row);
      function Bit#(32) term(Coeff x);
         UInt#(16) factor = reduction == OfSquares ? truncate(x) : 1;
         return pack(unsignedMul(x, factor))[31:0];
      endfunction
      function Bool isLarge(Coeff x) = x >> 16 != 0;
      writeVReg(terms, map(term, row));
      if (reduction == OfSquares && any(isLarge, row)) squareOverflowed <= True;
   endrule

   // One adder gives the sum, or by a difference's carry the greater.
   for (Integer n = 0; n < leaves; n = n + 1)
      (* fire_when_enabled, no_implicit_conditions *)
      rule joinPair;
         Bit#(32) left = nodes[2 * n];
         Bit#(32) right = nodes[2 * n + 1];
         Bit#(33) sum = addOnto(extend(left), extend(reduction == Greatest ? ~right : right));
         Bool carries = msb(sum) == 1;
         inner[n] <= reduction == Greatest ? (carries ? left : right) : truncate(sum);
         if (carries && reduction != Greatest) carried[n] <= True;
      endrule

   method Action put(Vector#(lanes, Coeff) row, Bool isLast);
      putting.wset(row);
      ending <= isLast;
   endmethod

   method Bool hasResult = last(readVReg(endedAgo));
   method Bit#(32) result = squareOverflowed || any(id, readVReg(carried)) ? '1 : inner[0];
   method Bool busy = any(id, readVReg(endedAgo));
endmodule

// Without rings it is never busy.
module mkReducer#(Reduction reduction, Bool restart, Bool wiping)(Reducer#(lanes));
   Reducer#(lanes) reducer = interface Reducer;
      method Action put(Vector#(lanes, Coeff) row, Bool isLast) = noAction;
      method Bool hasResult = False;
      method Bit#(32) result = 0;
      method Bool busy = False;
   endinterface;
   if (hasRings) reducer <- mkReductionTree(reduction, restart, wiping);
   return reducer;
endmodule

endpackage
