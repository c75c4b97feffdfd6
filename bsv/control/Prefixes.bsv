// What `index.source`, `index.target` and `supply` leave for the next instruction, and what that does to it.
package Prefixes;

export Prefixes(..), isIndex, isPrefix, streamOperands, withFactor;

import Isa :: *;
import StreamOperands :: *;

// All zeros is no prefix.
typedef struct {
   Addresses offsets;
   Bool indexed;
   Bool supplies;
   ScalarValue supplied;
} Prefixes deriving (Bits);

function Bool isIndex(ScalarOp op) = op == IndexSource || op == IndexTarget;
function Bool isPrefix(ScalarOp op) = isIndex(op) || op == Supply;

function UInt#(n) residue(UInt#(n) value) = value & ~(maxBound << 24);

// `sum` is a Bytes instruction's scalar plus its value.
function StreamOperands streamOperands(InstructionWord word, Addresses own, ScalarValue sum, Prefixes prefixes);
   Format format = formatOf(word);
   StreamOperands operands = ownOperands(format, word, sum);
   operands.source = own.source + prefixes.offsets.source;
   operands.target = own.target + prefixes.offsets.target;
   if (prefixes.supplies && format != Bytes)
      operands.constant = extend(format == Items ? prefixes.supplied : residue(prefixes.supplied));
   return operands;
endfunction

function ArithmeticInstruction withFactor(ArithmeticInstruction instruction, Prefixes prefixes);
   UInt#(32) supplied = extend(residue(prefixes.supplied));
   if (prefixes.supplies) instruction.constant = truncate(supplied);
   return instruction;
endfunction

endpackage
