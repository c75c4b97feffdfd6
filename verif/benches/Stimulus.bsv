// What benches feed a unit: data that can be made again from its position, and the wipe that gives it its first state.
package Stimulus;

export noise, mkNoise, mkStartingWipe;

import ConfigReg :: *;

import Wipe :: *;

function Bit#(64) noise(UInt#(n) position) provisos (Add#(n, spare, 64));
   Bit#(64) x = (extend(pack(position)) + 1) * 64'h9E3779B97F4A7C15;
   x = (x ^ (x >> 29)) * 64'hD1342543DE82EF95;
   return x ^ (x >> 32);
endfunction

// A new value in every cycle.
module mkNoise(Bit#(64));
   Reg#(UInt#(32)) cycle <- mkConfigReg(0);

   (* fire_when_enabled, no_implicit_conditions *)
   rule count;
      cycle <= cycle + 1;
   endrule

   return noise(cycle);
endmodule

// The wipe that follows a reset in the core.
module mkStartingWipe(Maybe#(WipeStep));
   Reg#(Maybe#(WipeStep)) step <- mkConfigReg(tagged Valid 0);

   (* fire_when_enabled, no_implicit_conditions *)
   rule count (step matches tagged Valid .n);
      step <= n == maxBound ? tagged Invalid : tagged Valid (n + 1);
   endrule

   return step;
endmodule

endpackage
