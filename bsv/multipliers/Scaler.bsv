// The interface by which the multipliers of this folder nest in one another.
package Scaler;

export Scaler(..);

// Multiplies a, of n bits, by b, of m. The module takes a as a parameter and keeps no copy, so that nesting costs no
// registers: a must hold still from the cycle after `start` for as long as the scaler is busy.
interface Scaler#(numeric type n, numeric type m);
   // Waits until the scaler is not busy.
   method Action start(Bit#(m) b);
   // True from the cycle after `start`, for a number of cycles that does not depend on a or b.
   method Bool busy;
   // a * b, from then until the next `start`.
   method Bit#(TAdd#(n, m)) product;
endinterface

endpackage
