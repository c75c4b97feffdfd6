// The reduction of a 24-bit product modulo ML-KEM's prime, by folds. Each replaces five high bits by their residue from
// a table, which fits in the LUTs of the adder.
package KemReduction;

export kemFirstFold, kemRemainder;

import Vector :: *;

import Adder :: *;
import Moduli :: *;

function Bit#(n) fold(Bit#(n) low, Bit#(5) high, function Integer residue(Integer high));
   Vector#(32, Bit#(n)) residues = map(fromInteger, genWith(residue));
   return addOnto(low, residues[high]);
endfunction

function Integer kemResidue(Integer position, Integer value) = mod(value * 2 ** position, kemQ);

// Bits 23 to 19 of the product, folded onto its low twelve.
function Bit#(13) kemFirstFold(Bit#(24) p) = fold(extend(p[11:0]), p[23:19], kemResidue(19));

// A value in [-kemQ, 2^11) that is congruent to p.
function Int#(13) kemRemainder(Bit#(24) p, Bit#(13) firstFold);
   Bit#(14) second = fold(extend(firstFold), p[18:14], kemResidue(14));
   // The last fold takes p's bits 13 and 12 together with the top three of the sum so far.
   function Integer lessQ(Integer bits) = 2 ** 13 + kemResidue(11, 2 * div(bits, 8) + mod(bits, 8)) - kemQ;
   return unpack(fold(extend(second[10:0]), {p[13:12], second[13:11]}, lessQ));
endfunction

endpackage
