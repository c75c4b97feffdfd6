// The addresses that an Items instruction reads, one a cycle.
//
// Scheduling: all methods are always ready. `restart` wins over `step`.
package Walk;

export Walk(..), Order(..), Extent, mkWalk;

import ByteMemory :: *;
import ClearedReg :: *;

// A number of bytes within an operand.
typedef UInt#(15) Extent;

// `Cyclic` steps modulo the length. `BitReversed` needs a length that is a power of two, and no stride.
typedef enum {Onward, Cyclic, BitReversed} Order deriving (Bits, Eq);

interface Walk;
   method Action restart(Order order, ByteAddress start, Extent length, Extent stride);
   method ByteAddress address;
   // Whether the next step passes the end.
   method Bool wraps;
   method Action step;
endinterface

typedef struct {
   Order order;
   ByteAddress start;
   Extent length;
   Extent stride;
} Route deriving (Bits);

module mkWalk#(Bool wiping)(Walk);
   RWire#(Route) restarting <- mkRWire;
   PulseWire stepping <- mkPulseWire;

   Reg#(Route) route <- mkClearedReg(wiping);
   Reg#(Extent) offset <- mkClearedReg(wiping || isValid(restarting.wget));

   UInt#(16) ahead = extend(offset) + extend(route.stride);
   UInt#(17) beyond = extend(ahead) - extend(route.length);
   Bool passesEnd = msb(beyond) == 0;

   (* fire_when_enabled, no_implicit_conditions *)
   rule configure (restarting.wget matches tagged Valid .chosen);
      route <= chosen;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule move (stepping);
      // Counting with the bits reversed is adding half of the length, with carries that run downwards.
      Bit#(15) mirrored = reverseBits(pack(offset)) + reverseBits(pack(route.length >> 1));
      if (route.order == BitReversed) offset <= unpack(reverseBits(mirrored));
      else offset <= route.order == Cyclic && passesEnd ? truncate(beyond) : truncate(ahead);
   endrule

   method Action restart(Order order, ByteAddress start, Extent length, Extent stride) =
      restarting.wset(Route {order: order, start: start, length: length, stride: stride});
   method ByteAddress address = route.start + truncate(UInt#(32)'(extend(offset)));
   method Bool wraps = passesEnd;
   method Action step = stepping.send;
endmodule

endpackage
