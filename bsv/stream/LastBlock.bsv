// Tells, as a block leaves the permutation, that Dilithium's uniform sampler will need no block after it. The next
// hash can then begin while this block drains.
package LastBlock;

export isLastBlock;

import Vector :: *;

import Isa :: *;
import Moduli :: *;
import Rejection :: *;
import Sponge :: *;
import SpongeUse :: *;
import Unpacker :: *;

typedef TDiv#(SizeOf#(LargestBlock), SizeOf#(Field)) Candidates;

// True only if every candidate of the block will be accepted, and they make up what has not been gathered. That is so
// for about 19 polynomials in 20, and the others take the few cycles more.
function Bool isLastBlock(CoefficientInstruction job, Maybe#(LargestBlock) untouched, UInt#(7) wordsFed,
                          UInt#(8) gathered);
   Integer coefficients = 256;
   Integer perBlock = valueOf(Candidates);
   Bool samples = job.op == SampleUniform && job.modulus != Kem && readsSponge(job)
      && job.inBits == fromInteger(valueOf(SizeOf#(Field)));
   // After whole blocks' worth of words, a candidate starts where the block does.
   Bool isAligned = wordsFed == fromInteger(div(coefficients, perBlock) * valueOf(LargestRate));
   Bool lacksFew = gathered >= fromInteger(coefficients - perBlock);
   Vector#(Candidates, Field) candidates = unpack(pack(validValue(untouched)));
   return samples && isAligned && lacksFew && isValid(untouched) && all(isSurelyUniform, candidates);
endfunction

endpackage
