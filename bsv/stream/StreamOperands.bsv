// An instruction's operands as the sequencer has worked them out, with its scalar and its prefixes.
package StreamOperands;

export StreamOperands(..), Addresses(..), ScalarValue, addressesOf, ownOperands;

import ByteMemory :: *;
import Config :: *;
import Isa :: *;

typedef UInt#(ScalarBits) ScalarValue;

typedef struct {
   ByteAddress source;
   ByteAddress target;
} Addresses deriving (Bits);

// Units use these in place of the instruction's own addresses and constant. The addresses count bytes in every format.
typedef struct {
   ByteAddress source;
   ByteAddress target;
   // Of a Bytes instruction, its scalar plus its value. Of another, its constant, or what `supply` gave for it.
   UInt#(TMax#(ScalarBits, 23)) constant;
} StreamOperands deriving (Bits);

function Addresses addressesOf(Format format, InstructionWord word);
   function ByteAddress words(UInt#(11) address) = extend(address) << 3;
   return case (format)
      Bytes: Addresses {source: extend(asBytes(word).source), target: extend(asBytes(word).target)};
      Hints: Addresses {source: words(asHints(word).bitmap), target: extend(asHints(word).list)};
      Items: Addresses {source: extend(asItems(word).source), target: words(asItems(word).target)};
      default: Addresses {source: words(asCoefficient(word).source), target: words(asCoefficient(word).target)};
   endcase;
endfunction

// Those of an instruction without a prefix. `sum` is a Bytes instruction's scalar plus its value.
function StreamOperands ownOperands(Format format, InstructionWord word, ScalarValue sum);
   Addresses addresses = addressesOf(format, word);
   let constant =
      case (format)
         Bytes: extend(sum);
         Items: extend(asItems(word).constant);
         default: extend(asCoefficient(word).constant);
      endcase;
   return StreamOperands {source: addresses.source, target: addresses.target, constant: constant};
endfunction

endpackage
