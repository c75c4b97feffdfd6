// Dilithium's rejection samplers, on one candidate (FIPS 204, algorithms 14 and 15).
package Rejection;

export Eta(..), etaOf, acceptsUniform, isSurelyUniform, acceptsEta, etaOffset;

import Vector :: *;

import Isa :: *;
import Moduli :: *;

typedef enum {Eta2, Eta4} Eta deriving (Bits, Eq, FShow);

function Eta etaOf(CoefficientInstruction instruction) = lsb(instruction.shift) == 1 ? Eta2 : Eta4;

function Bool acceptsUniform(Bit#(24) bytes) = !reaches(dilithiumQ, bytes[22:0]);

// A cheaper test, which fails one acceptable candidate: q - 1.
function Bool isSurelyUniform(Bit#(24) bytes) = bytes[22:13] != '1;

function Bool acceptsEta(Eta eta, Bit#(4) halfByte) = !(eta == Eta2 ? reaches(15, halfByte) : reaches(9, halfByte));

// The sample is eta less this.
function Bit#(4) etaOffset(Eta eta, Bit#(4) halfByte);
   function Bit#(4) modFive(Integer i) = fromInteger(mod(i, 5));
   Vector#(16, Bit#(4)) residues = genWith(modFive);
   return eta == Eta2 ? residues[halfByte] : halfByte;
endfunction

endpackage
