// The twiddle factors of FIPS 204's transform, computed at elaboration, in one block ROM.
//
// Scheduling: the factors are read before `request`.
package Twiddles;

export Twiddles(..), Node, mkTwiddles;

import Vector :: *;

import Zq :: *;

// A block of coefficients that one layer splits in two: 1 is the whole polynomial, and m splits into 2m and 2m + 1.
// Node 0 is no block, and its factors are zero.
typedef UInt#(7) Node;

// Two layers on a node take three factors, one in the node's own layer and two in its children's. In the order in
// which a transform meets them they are: node, left child, right child; for the inverse: left child, right child,
// node. They are valid from the cycle after a request.
(* always_ready *)
interface Twiddles;
   method Action request(Bool inverse, Node node);
   method Coeff early;
   method Coeff middle;
   method Coeff late;
endinterface

// A primitive 512th root of unity.
Integer zeta = 1753;

function Integer power(Integer base, Integer exponent) =
   exponent == 0 ? 1 : mod(power(mod(base * base, q), div(exponent, 2)) * (mod(exponent, 2) == 1 ? base : 1), q);

function Integer reversed(Integer value, Integer bits) =
   bits == 0 ? 0 : mod(value, 2) * 2 ** (bits - 1) + reversed(div(value, 2), bits - 1);

// The butterfly's w. It is negated to suit the butterfly's signs, and the inverse's includes that layer's halving.
function Coeff factor(Bool inverse, Integer node);
   Integer exponent = reversed(node, 8);
   Integer value = inverse ? power(zeta, 512 - exponent) * div(q + 1, 2) : power(zeta, exponent);
   return fromInteger(mod(-value, q));
endfunction

function Tuple3#(Coeff, Coeff, Coeff) entry(Integer address);
   Bool inverse = address >= 128;
   Integer node = mod(address, 128);
   let own = factor(inverse, node);
   let left = factor(inverse, 2 * node);
   let right = factor(inverse, 2 * node + 1);
   return node == 0 ? tuple3(0, 0, 0) : inverse ? tuple3(left, right, own) : tuple3(own, left, right);
endfunction

(* synthesize, no_default_reset *)
module mkTwiddles(Twiddles);
   // Packed, so that synthesis sees one ROM and not three.
   Vector#(256, Bit#(69)) rom = map(pack, genWith(entry));
   Reg#(Bit#(69)) word <- mkRegU;
   Tuple3#(Coeff, Coeff, Coeff) factors = unpack(word);

   method Action request(Bool inverse, Node node);
      word <= rom[{pack(inverse), pack(node)}];
   endmethod

   method Coeff early = tpl_1(factors);
   method Coeff middle = tpl_2(factors);
   method Coeff late = tpl_3(factors);
endmodule

endpackage
