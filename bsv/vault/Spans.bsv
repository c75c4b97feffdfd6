// The stretches of byte memory that a manifest names.
package Spans;

export SpanLength, wordAt, covers;

import ByteMemory :: *;
import VaultMap :: *;

typedef UInt#(12) SpanLength;

function WordAddress wordAt(ByteSpan span, SpanLength index) = span.address + truncate(index);

function Bool covers(ByteSpan span, WordAddress word) =
   word >= span.address && extend(word - span.address) < span.words;

endpackage
