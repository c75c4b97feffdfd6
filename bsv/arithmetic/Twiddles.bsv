// The twiddle factors of FIPS 204's and FIPS 203's transforms, computed at elaboration, in one block ROM.
//
// Scheduling: the factors are read before `request`.
package Twiddles;

export Twiddles(..), Node, mkTwiddles, mkLeafTwiddles;

import Vector :: *;

import Isa :: *;
import Moduli :: *;
import Zq :: *;

// A block of coefficients that one layer splits in two: 1 is the whole polynomial, and m splits into 2m and 2m + 1.
// Node 0 is no block, and its factors are zero. ML-KEM never splits its blocks of two, the children of nodes 64 to
// 127: the forward factor of such a pair is minus the gamma of its products.
typedef UInt#(7) Node;

// Two layers on a node take three factors, one in the node's own layer and two in its children's. In the order in
// which a transform meets them they are: node, left child, right child; for the inverse: left child, right child,
// node. They are valid from the cycle after a request.
(* always_ready *)
interface Twiddles;
   method Action request(Modulus modulus, Bool inverse, Node node);
   method Coeff early;
   method Coeff middle;
   method Coeff late;
endinterface

// A primitive 512th root of unity modulo q, and a primitive 256th modulo kemQ.
Integer dilithiumZeta = 1753;
Integer kemZeta = 17;

function Integer power(Integer prime, Integer base, Integer exponent);
   Integer factor = mod(exponent, 2) == 1 ? base : 1;
   return exponent == 0 ? 1 : mod(power(prime, mod(base * base, prime), div(exponent, 2)) * factor, prime);
endfunction

function Integer reversed(Integer value, Integer bits) =
   bits == 0 ? 0 : mod(value, 2) * 2 ** (bits - 1) + reversed(div(value, 2), bits - 1);

// The butterfly's w. It is negated to suit the butterfly's signs, and the inverse's includes that layer's halving.
function Coeff factor(Modulus modulus, Bool inverse, Integer node);
   Integer prime = modulus == Kem ? kemQ : q;
   let zetaTo = power(prime, modulus == Kem ? kemZeta : dilithiumZeta);
   Integer exponent = reversed(node, modulus == Kem && node < 128 ? 7 : 8);
   Integer value = inverse ? zetaTo(512 - exponent) * div(prime + 1, 2) : zetaTo(exponent);
   return fromInteger(mod(-value, prime));
endfunction

function Tuple3#(Coeff, Coeff, Coeff) entry(Integer address);
   Modulus modulus = address >= 256 ? Kem : Dilithium;
   Bool inverse = mod(address, 256) >= 128;
   Integer node = mod(address, 128);
   let own = factor(modulus, inverse, node);
   let left = factor(modulus, inverse, 2 * node);
   let right = factor(modulus, inverse, 2 * node + 1);
   return node == 0 ? tuple3(0, 0, 0) : inverse ? tuple3(left, right, own) : tuple3(own, left, right);
endfunction

(* synthesize, no_default_reset *)
module mkTwiddles(Twiddles);
   // Packed, so that synthesis sees one ROM and not three.
   Vector#(512, Bit#(69)) rom = map(pack, genWith(entry));
   Reg#(Bit#(69)) word <- mkRegU;
   Tuple3#(Coeff, Coeff, Coeff) factors = unpack(word);

   method Action request(Modulus modulus, Bool inverse, Node node);
      word <= rom[{pack(modulus == Kem), pack(inverse), pack(node)}];
   endmethod

   method Coeff early = tpl_1(factors);
   method Coeff middle = tpl_2(factors);
   method Coeff late = tpl_3(factors);
endmodule

// The factors for a further square of butterflies. All squares work on one node, except that they share out nodes 64 to
// 127 by their low bits. So only the first needs the block ROM, and the others' few nodes fit in LUTs.
module mkLeafTwiddles#(Twiddles shared, Bit#(squareBits) square)(Twiddles);
   function Bit#(69) ownEntry(Integer address);
      Integer leaf = address * 2 ** valueOf(squareBits);
      function Bit#(69) ofSquare(Integer s) = pack(entry(128 * div(leaf, 64) + 64 + mod(leaf, 64) + s));
      Vector#(TExp#(squareBits), Bit#(69)) entries = genWith(ofSquare);
      return entries[square];
   endfunction
   Vector#(TExp#(TSub#(8, squareBits)), Bit#(69)) rom = genWith(ownEntry);
   Reg#(Bit#(69)) word <- mkRegU;
   Reg#(Bool) isLeaf <- mkRegU;
   Tuple3#(Coeff, Coeff, Coeff) factors = unpack(word);

   method Action request(Modulus modulus, Bool inverse, Node node);
      Bit#(8) leaf = {pack(modulus == Kem), pack(inverse), pack(node)[5:0]};
      Bit#(TSub#(8, squareBits)) address = leaf[7:valueOf(squareBits)];
      word <= rom[address];
      isLeaf <= msb(node) == 1;
   endmethod

   method Coeff early = isLeaf ? tpl_1(factors) : shared.early;
   method Coeff middle = isLeaf ? tpl_2(factors) : shared.middle;
   method Coeff late = isLeaf ? tpl_3(factors) : shared.late;
endmodule

endpackage
