// The twiddle factors of every ring's transform, computed at elaboration, in one block ROM; or those of a program.
//
// Scheduling: the factors are read before `request`.
package Twiddles;

export Twiddles(..), Node, mkTwiddles, mkLeafTwiddles, mkRingTwiddles;

import Vector :: *;

import Moduli :: *;
import TwiddleMemory :: *;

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

typedef Tuple3#(Coeff, Coeff, Coeff) Factors;
// Packed, so that synthesis sees one ROM and not three.
typedef Bit#(SizeOf#(Factors)) Entry;

function Integer reversed(Integer value, Integer bits) =
   bits == 0 ? 0 : mod(value, 2) * 2 ** (bits - 1) + reversed(div(value, 2), bits - 1);

// The butterfly's w. It is negated to suit the butterfly's signs, and the inverse's includes that layer's halving.
function Coeff factor(Ring ring, Bool inverse, Integer node);
   let rootTo = powerMod(ring.q, ring.root);
   Integer exponent = reversed(node, node < 128 ? ring.layers : 8);
   Integer value = inverse ? rootTo(512 - exponent) * div(ring.q + 1, 2) : rootTo(exponent);
   return fromInteger(mod(-value, ring.q));
endfunction

function Factors inOrder(Bool inverse, Family f) =
   inverse ? tuple3(f.left, f.right, f.own) : tuple3(f.own, f.left, f.right);

// The address is the modulus, the direction and the node.
function Entry entry(Integer address);
   Bool inverse = mod(address, 256) >= 128;
   Integer node = mod(address, 128);
   let factorOf = factor(ringOf(unpack(fromInteger(div(address, 256)))), inverse);
   let family = Family {own: factorOf(node), left: factorOf(2 * node), right: factorOf(2 * node + 1)};
   return node == 0 ? 0 : pack(inOrder(inverse, family));
endfunction

module mkTwiddles(Twiddles);
   Vector#(TExp#(TAdd#(SizeOf#(Modulus), 8)), Entry) rom = genWith(entry);
   Reg#(Entry) word <- mkRegU;
   Factors factors = unpack(word);

   method Action request(Modulus modulus, Bool inverse, Node node);
      word <= rom[{pack(modulus), pack(inverse), pack(node)}];
   endmethod

   method Coeff early = tpl_1(factors);
   method Coeff middle = tpl_2(factors);
   method Coeff late = tpl_3(factors);
endmodule

typedef TAdd#(SizeOf#(Modulus), 7) LeafBits;

// The factors for a further square of butterflies. All squares work on one node, except that they share out nodes 64 to
// 127 by their low bits. So only the first needs the block ROM, and the others' few nodes fit in LUTs.
module mkLeafTwiddles#(Twiddles shared, Bit#(squareBits) square)(Twiddles);
   function Entry ownEntry(Integer address);
      Integer leaf = address * 2 ** valueOf(squareBits);
      function Entry ofSquare(Integer s) = entry(128 * div(leaf, 64) + 64 + mod(leaf, 64) + s);
      Vector#(TExp#(squareBits), Entry) entries = genWith(ofSquare);
      return entries[square];
   endfunction
   Vector#(TExp#(TSub#(LeafBits, squareBits)), Entry) rom = genWith(ownEntry);
   Reg#(Entry) word <- mkRegU;
   Reg#(Bool) isLeaf <- mkRegU;
   Factors factors = unpack(word);

   method Action request(Modulus modulus, Bool inverse, Node node);
      Bit#(LeafBits) leaf = {pack(modulus), pack(inverse), pack(node)[5:0]};
      Bit#(TSub#(LeafBits, squareBits)) address = leaf[valueOf(LeafBits) - 1:valueOf(squareBits)];
      word <= rom[address];
      isLeaf <= msb(node) == 1;
   endmethod

   method Coeff early = isLeaf ? tpl_1(factors) : shared.early;
   method Coeff middle = isLeaf ? tpl_2(factors) : shared.middle;
   method Coeff late = isLeaf ? tpl_3(factors) : shared.late;
endmodule

// Under a ring, the factors are `family`, which was asked of the twiddle memory a step before `request`. The source
// that is not in use gives zeros.
module mkRingTwiddles#(Twiddles rom, Bool underRing, Family family)(Twiddles);
   Reg#(Factors) factors <- mkRegU;

   method Action request(Modulus modulus, Bool inverse, Node node);
      rom.request(modulus, inverse, underRing ? 0 : node);
      factors <= underRing ? inOrder(inverse, family) : unpack(0);
   endmethod

   method Coeff early = rom.early | tpl_1(factors);
   method Coeff middle = rom.middle | tpl_2(factors);
   method Coeff late = rom.late | tpl_3(factors);
endmodule

endpackage
