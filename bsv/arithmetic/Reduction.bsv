// The part of a multiplier that follows the product. A build has one kind, for all of its moduli.
//
// Scheduling: the pipeline moves only when `step` is called; `residue` is read before `step`.
package Reduction;

export Reduction(..), Product;

import Moduli :: *;
import ProgramRing :: *;

typedef Bit#(TMul#(2, CoeffBits)) Product;

interface Reduction;
   // `near` is the DSP block's share of p, which is at hand sooner.
   method Action step(ActiveModulus modulus, Product p, Product near);
   method Coeff residue;
endinterface

endpackage
