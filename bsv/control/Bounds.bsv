// The bytes that an instruction names, and whether it may reach them.
package Bounds;

export Extents(..), extentsOf, splitsWord, inBounds;

import Config :: *;
import Isa :: *;
import Prefixes :: *;
import StreamOperands :: *;

typedef struct {
   Addresses addresses;
   UInt#(16) sourceLength;
   UInt#(16) targetLength;
} Extents;

// What `total`, `total.squares` and `maximum` write.
UInt#(16) resultBytes = 4;
Integer firstPageBytes = min(valueOf(ByteCount), valueOf(PageBytes));

function UInt#(16) polynomialBytes(RingSpan span, UInt#(5) bits) =
   case (span)
      Half: (extend(bits) << 4);
      Quarter: (extend(bits) << 3);
      default: (extend(bits) << 5);
   endcase;

// `itemBytes` is the length of an Items instruction's output.
function Extents extentsOf(InstructionWord word, UInt#(16) itemBytes);
   BytesInstruction bytes = asBytes(word);
   HintsInstruction hints = asHints(word);
   CoefficientInstruction pass = asCoefficient(word);
   Bool reduces = hasRings && (pass.op == Total || pass.op == TotalSquares || pass.op == Maximum);
   function Extents extents(Format format, UInt#(16) source, UInt#(16) target) =
      Extents {addresses: addressesOf(format, word), sourceLength: source, targetLength: target};

   Format format = formatOf(word);
   if (hasItems && format == Items) return extents(Items, extend(asItems(word).length), itemBytes);
   else if (format == Bytes) return extents(Bytes, extend(bytes.length), extend(bytes.length));
   else if (format == Hints) return extents(Hints, extend(hints.rows) << 5, extend(hints.omega) + extend(hints.rows));
   else return extents(Coefficient, polynomialBytes(pass.ring, pass.inBits),
                       reduces ? resultBytes : polynomialBytes(pass.ring, pass.outBits));
endfunction

// An offset moves an address that counts words by a part of one.
function Bool splitsWord(Format format, Prefixes prefixes) =
   (prefixes.offsets.source % 8 != 0 && (format == Hints || format == Coefficient))
   || (prefixes.offsets.target % 8 != 0 && (format == Items || format == Coefficient));

// limit <= size, without a second carry chain behind the sum's. A size is a power of two.
function Bool isWithin(Integer size, UInt#(19) limit) = limit >> log2(size) == 0 || limit == fromInteger(size);

function Bool inBounds(Extents extents, Prefixes prefixes);
   function Bool fits(UInt#(19) limit) =
      prefixes.indexed ? isWithin(valueOf(ByteCount), limit) : isWithin(firstPageBytes, limit);
   return fits(extend(extents.addresses.source) + extend(prefixes.offsets.source) + extend(extents.sourceLength))
       && fits(extend(extents.addresses.target) + extend(prefixes.offsets.target) + extend(extents.targetLength));
endfunction

endpackage
