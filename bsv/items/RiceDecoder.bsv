// The codes of `decode.rice`, one a cycle.
//
// The reader's window holds a code's head, which is its sign and its low bits, and the eight bits after that. If those
// are all zero, the window moves on by eight and the code takes another cycle. The zeros after the last code pass in
// the same way.
//
// Scheduling: all methods are always ready. It never stalls.
package RiceDecoder;

export RiceDecoder(..), RiceCode(..), riceWidth, mkRiceDecoder;

import BitReader :: *;
import ClearedReg :: *;
import Maybes :: *;
import Shift :: *;

typedef 8 Lookahead;

typedef struct {
   UInt#(4) lowWidth;
   UInt#(17) bound;
} RiceCode;

function ItemWidth riceWidth(UInt#(4) lowWidth) = extend(lowWidth) + fromInteger(1 + valueOf(Lookahead));

interface RiceDecoder;
   // Whether the window reaches a bit of the input after the head, given that no more words will come.
   method Bool reachesInput;
   // Whether the window holds the one that ends a code, and how far it must move.
   method Bool endsCode;
   method ItemWidth distance(Bool isLastCode);
   // Takes the window as a part of a code.
   method Action take;
   // These are offered for one cycle, the second after the `take` that decides them.
   method Maybe#(Int#(18)) value;
   method Bool malformed;
   method Bool busy;
endinterface

// `field` is the window of the cycle before.
module mkRiceDecoder#(BitReader reader, Window field, RiceCode code, Bool restart, Bool wiping)(RiceDecoder);
   Integer lookahead = valueOf(Lookahead);
   PulseWire taking <- mkPulseWire;

   Reg#(Bool) taken <- mkClearedReg(wiping);
   Reg#(UInt#(4)) zerosTaken <- mkClearedReg(wiping);
   Reg#(Bool) continues <- mkClearedReg(wiping || restart);
   Reg#(Bool) summed <- mkClearedReg(wiping);
   Reg#(Bool) negative <- mkClearedReg(wiping);
   // It may overflow, but only after it has been found too large.
   Reg#(UInt#(19)) magnitude <- mkClearedReg(wiping);

   UInt#(3) overhang = reader.slack < 0 ? unpack(truncate(pack(-reader.slack))) : 0;
   Bit#(Lookahead) unary = truncate(reader.window) & ~lowBits(overhang);
   Bool complete = summed && !continues;

   // What `f` gives for the number of zeros before the first one. The window comes late, so it only chooses.
   function t byZeros(function t f(Integer zeros));
      t chosen = f(lookahead);
      for (Integer i = 0; i < lookahead; i = i + 1)
         if (unary[i] == 1) chosen = f(lookahead - 1 - i);
      return chosen;
   endfunction

   (* fire_when_enabled, no_implicit_conditions *)
   rule follow;
      taken <= taking;
      summed <= taken;
      if (taking) zerosTaken <= byZeros(fromInteger);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule sum (taken);
      Bit#(16) head = truncate(field >> lookahead);
      UInt#(19) low = unpack(extend(head & lowBits(code.lowWidth)));
      magnitude <= (continues ? magnitude : low) + (extend(zerosTaken) << code.lowWidth);
      if (!continues) negative <= head[code.lowWidth] == 1;
      continues <= zerosTaken == fromInteger(lookahead);
   endrule

   method Bool reachesInput = reader.slack > fromInteger(-lookahead);
   method Bool endsCode = unary != 0;

   method ItemWidth distance(Bool isLastCode);
      ItemWidth nextHead = isLastCode ? 0 : extend(code.lowWidth) + 1;
      function ItemWidth past(Integer zeros) =
         zeros == lookahead ? fromInteger(lookahead) : nextHead + fromInteger(zeros + 1);
      return byZeros(past);
   endmethod

   method Action take = taking.send;

   method Maybe#(Int#(18)) value;
      Int#(18) size = unpack(truncate(pack(magnitude)));
      return validIf(complete, negative ? -size : size);
   endmethod

   method Bool malformed = summed && (magnitude >= extend(code.bound) || (complete && negative && magnitude == 0));
   method Bool busy = taken || summed;
endmodule

endpackage
