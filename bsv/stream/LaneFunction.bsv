// What each Coefficient instruction does to one coefficient, in three steps that the pipeline puts registers between.
//
// Every instruction first reaches a signed value v by one subtraction: centring, sign extension, an offset and both
// kinds of rounding differ only in what they take away. The results and the norm check all follow from v.
package LaneFunction;

export Setup(..), Reading, Writing, Prepared, Signed, Result(..), setupFor, combined, prepare, subtract, conclude;

import Adder :: *;
import BallSampler :: *;
import Isa :: *;
import MlKem :: *;
import Moduli :: *;
import Rejection :: *;
import Rounding :: *;
import Saber :: *;
import Shift :: *;
import Unpacker :: *;

// How v comes from X, or from the field.
typedef enum {
   Plain, Centred, Fraction, Power2, Gamma,
   Unsigned, TwosComplement, Offset, EtaOffset, Binomial, Ball, Decompressed
} Reading deriving (Bits, Eq);

// What is packed.
typedef enum {Value, TopLessValue, Rounded, HighPart, Hint, HintedHighPart} Writing deriving (Bits, Eq);

// All that can be worked out once for a whole instruction.
typedef struct {
   Modulus modulus;
   Combine combine;
   Reading reading;
   Writing writing;
   Gamma2 gamma2;
   Eta eta;
   FieldWidth signBit;
   UInt#(3) halfWidth;
   WideCoeff correction;
   Bit#(23) top;
   // The greatest |v| that passes a check, or the constant that rounding adds.
   Coeff constant;
   UInt#(4) alignment;
   UInt#(4) droppedBits;
} Setup deriving (Bits);

function Setup setupFor(CoefficientInstruction instruction);
   Reading reading =
      case (instruction.op)
         Pack: Plain;
         Compress: Fraction;
         Decompress: Decompressed;
         Unpack, SampleUniform: Unsigned;
         UnpackSigned: TwosComplement;
         UnpackOffset: Offset;
         SampleEta: EtaOffset;
         SampleBinomial: Binomial;
         SampleBall: Ball;
         Power2round: Power2;
         Decompose, Usehint: Gamma;
         default: Centred;
      endcase;
   Writing writing =
      case (instruction.op)
         PackOffset, SampleEta: TopLessValue;
         Round, Compress: Rounded;
         Power2round, Decompose: HighPart;
         Makehint: Hint;
         Usehint: HintedHighPart;
         default: Value;
      endcase;
   Gamma2 gamma2 = unpack(lsb(instruction.shift));
   WideCoeff power = 1 << (reading == TwosComplement ? instruction.inBits : instruction.shift);
   // Compress rounds a fraction of 12 bits, and Decompress takes a field at the top of 11.
   UInt#(4) alignedWidth = reading == Decompressed ? 11 : truncate(instruction.shift);
   UInt#(4) droppedBits = (reading == Fraction ? 12 : truncate(instruction.shift)) - truncate(instruction.outBits);
   Residue half = truncate(Bit#(14)'(1 << droppedBits) >> 1);
   return Setup {
      modulus: instruction.modulus,
      combine: instruction.combine,
      reading: reading,
      writing: writing,
      gamma2: gamma2,
      eta: etaOf(instruction),
      signBit: instruction.inBits - 1,
      halfWidth: truncate(instruction.inBits >> 1),
      correction: case (reading)
                     Centred, Unsigned: extend(pack(qOf(instruction.modulus)));
                     TwosComplement: power;
                     default: ~power;
                  endcase,
      top: truncate(power),
      constant: case (instruction.op)
                   Makehint: gamma2Of(gamma2);
                   Compress: unpack(extend(half));
                   default: (extend(instruction.constant) - (writing == Rounded ? 0 : 1));
                endcase,
      alignment: alignedWidth - truncate(instruction.inBits),
      droppedBits: droppedBits
   };
endfunction

// X. A difference is a sum with the complement, so that both share their adders.
function Coeff combined(Setup setup, Coeff a, Coeff b);
   Combine combine = setup.combine;
   WideCoeff modulus = extend(pack(qOf(setup.modulus)));
   Bool subtracts = combine == Difference;
   WideCoeff left = combine == None ? 0 : extend(pack(a));
   WideCoeff right = subtracts ? ~extend(pack(b)) : (combine == Sum ? extend(pack(b)) : 0);
   WideCoeff raw = addOntoWithCarry(left, right, subtracts);
   WideCoeff corrected = addOntoWithCarry(raw, subtracts ? modulus : ~modulus, !subtracts);
   return unpack(truncate((subtracts ? msb(raw) == 1 : msb(corrected) == 0) ? corrected : raw));
endfunction

// Holds a table's index at zero while it is not in use. Without this, synthesis moves the table in front of the
// register that addresses it, and so lengthens the step before.
function UInt#(n) indexFor(Reading reading, Setup setup, UInt#(n) index) = setup.reading == reading ? index : 0;

typedef struct {
   WideCoeff minuend;
   // The high part when rounding. Otherwise its lowest bit says whether to take the correction away.
   UInt#(10) high;
   // What the last step needs of the field.
   Residue side;
} Prepared deriving (Bits);

// An offset is top - f, which is ~f - ~top.
function Prepared prepare(Setup setup, Coeff x, Field f);
   Bool kem = setup.modulus == Kem;
   Trit trit = unpack(truncate(f));
   Residue aligned = shiftUp(1, truncate(f), setup.alignment);
   WideCoeff minuend =
      case (setup.reading)
         Unsigned, TwosComplement: extend(f[22:0]);
         Offset: ~extend(f[22:0]);
         EtaOffset: ~extend(etaOffset(setup.eta, truncate(f)));
         Binomial: signExtend(pack(binomial(truncate(f), setup.halfWidth)));
         Ball: signExtend(pack(trit));
         Decompressed: extend(decompressed(truncate(aligned)));
         Fraction: extend(fractionOfQ(truncate(pack(indexFor(Fraction, setup, x)))));
         default: extend(pack(x));
      endcase;
   UInt#(10) high =
      case (setup.reading)
         Centred: (x > qOf(setup.modulus) >> 1 ? 1 : 0);
         Unsigned: (kem && !isReduced(truncate(f)) ? 1 : 0);
         TwosComplement: unpack(extend(f[setup.signBit]));
         Offset, EtaOffset: 1;
         Power2: power2RoundHigh(x);
         Gamma: extend(decomposeHigh(setup.gamma2, indexFor(Gamma, setup, x)));
         default: 0;
      endcase;
   Residue side = truncate(pack(setup.constant)) - aligned;
   if (setup.writing != Rounded) side[0] = pack(f[5:0] != 0);
   return Prepared {minuend: minuend, high: high, side: side};
endfunction

typedef struct {
   SignedCoeff v;
   UInt#(10) high;
   Residue side;
} Signed deriving (Bits);

function Signed subtract(Setup setup, Prepared p);
   WideCoeff subtrahend =
      case (setup.reading)
         Power2: extend(pack(power2RoundBase(p.high)));
         Gamma: extend(pack(decomposeBase(setup.gamma2, indexFor(Gamma, setup, truncate(p.high)))));
         default: (lsb(p.high) == 1 ? setup.correction : 0);
      endcase;
   UInt#(10) high = setup.reading == Gamma ? extend(wrapHigh(setup.gamma2, truncate(p.high))) : p.high;
   return Signed {v: unpack(p.minuend - subtrahend), high: high, side: p.side};
endfunction

typedef struct {
   Coeff coefficient;
   Field field;
   Bool tooLarge;
} Result deriving (Bits);

function Result conclude(Setup setup, Signed s);
   Bit#(CoeffBits) low = truncate(pack(s.v));
   // The complement of a negative v is |v| - 1. The sign, as the lowest bit, makes up for that.
   Bool tooLarge = {s.v < 0 ? ~low : low, msb(s.v)} > {pack(setup.constant), 1'b0};
   Bool wasReduced = setup.reading == Unsigned && lsb(s.high) == 1;
   Bool fieldIsSet = s.side[0] == 1;
   Bit#(23) field =
      case (setup.writing)
         TopLessValue: (setup.top - truncate(low));
         Rounded: extend(rounded(truncate(low), s.side, setup.droppedBits));
         HighPart: extend(pack(s.high));
         Hint: extend(pack(tooLarge || isHintEdge(setup.gamma2, s.v, !fieldIsSet)));
         HintedHighPart: extend(pack(useHint(setup.gamma2, truncate(s.high), s.v, fieldIsSet)));
         default: truncate(low);
      endcase;
   Coeff coefficient = unpack(addOnto(low, s.v < 0 ? pack(qOf(setup.modulus)) : 0));
   return Result {coefficient: coefficient, field: extend(field), tooLarge: tooLarge || wasReduced};
endfunction

endpackage
