// The clock of a wipe, by which every memory sweeps itself.
package Wipe;

export WipeStep, sweptBy, readsBack;

// A wipe counts through every value of this type, one a cycle. No RAM has more words than that.
typedef UInt#(9) WipeStep;

// The address that a RAM zeroes in this step. A small RAM is swept several times.
function address sweptBy(WipeStep step) provisos (Bits#(address, addressBits));
   Integer bits = valueOf(addressBits);
   return bits > valueOf(SizeOf#(WipeStep)) ? error("a wipe is too short for a RAM of " + integerToString(2 ** bits))
                                            : unpack(pack(step)[bits - 1:0]);
endfunction

// A shallow RAM with one port is written in the first half of a wipe, and read in the second.
function Bool readsBack(WipeStep step) = msb(step) == 1;

endpackage
