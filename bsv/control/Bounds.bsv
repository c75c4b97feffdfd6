// Whether an instruction's bytes all lie within the byte memory.
package Bounds;

export inBounds;

import Isa :: *;

function Bool fits(UInt#(16) address, UInt#(16) length) = address + length <= fromInteger(valueOf(ByteCount));

// `words` counts 8 bytes, and `blocks` 32.
function Bool blocksFit(UInt#(11) words, UInt#(5) blocks) = fits(extend(words) << 3, extend(blocks) << 5);

function Bool inBounds(InstructionWord word);
   BytesInstruction bytes = asBytes(word);
   HintsInstruction hints = asHints(word);
   CoefficientInstruction coefficient = asCoefficient(word);
   return case (formatOf(word))
      Bytes: (fits(extend(bytes.source), extend(bytes.length)) && fits(extend(bytes.target), extend(bytes.length)));
      Hints: (blocksFit(hints.bitmap, extend(hints.rows))
         && fits(extend(hints.list), extend(hints.omega) + extend(hints.rows)));
      Coefficient: (blocksFit(coefficient.source, coefficient.inBits)
         && blocksFit(coefficient.target, coefficient.outBits));
      default: True;
   endcase;
endfunction

endpackage
