// What the lanes work out once for a whole Coefficient instruction.
package LaneSetup;

export LaneJob(..), Setup(..), RingSetup(..), Reading(..), Writing(..), WholeField, setupFor, ringPart, modulusOf;

import Vector :: *;

import Config :: *;
import Isa :: *;
import Moduli :: *;
import ProgramRing :: *;
import Rejection :: *;
import Rounding :: *;
import Saber :: *;
import Shift :: *;
import Unpacker :: *;

// The bits of a field that can be a coefficient's.
typedef Bit#(TAdd#(23, WithRings)) WholeField;

typedef struct {
   CoefficientInstruction instruction;
   // In place of the instruction's own.
   UInt#(SizeOf#(WholeField)) constant;
   // The modulus in force.
   Coeff q;
} LaneJob deriving (Bits);

// How v comes from X, or from the field.
typedef enum {
   Plain, Centred, Fraction, Power2, Gamma,
   Unsigned, TwosComplement, Offset, EtaOffset, Binomial, Ball, Decompressed
} Reading deriving (Bits, Eq);

// What is packed.
typedef enum {Value, TopLessValue, Rounded, HighPart, Hint, HintedHighPart} Writing deriving (Bits, Eq);

// What only a build with rings needs.
typedef struct {
   Coeff q;
   // Under a fixed modulus, a field's 24th bit is dropped.
   Bool keepsTopBit;
   // X is `a & b`.
   Bool ands;
   // The value of `fill` loses q.
   Bool overflows;
   // What is taken away when the correction is not.
   WideCoeff otherwise;
   // The bits of a binomial field that count against the sample.
   Field highHalf;
   // From v to the coefficient: a shift, and the sign dropped.
   UInt#(5) shift;
   Bool dropsSign;
} RingSetup deriving (Bits);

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
   WholeField top;
   // The greatest |v| that passes a check, or the constant that rounding adds.
   Coeff constant;
   UInt#(4) alignment;
   UInt#(4) droppedBits;
   Vector#(WithRings, RingSetup) ring;
} Setup deriving (Bits);

// Without rings, every part of it is zero, which turns that part's logic off.
function RingSetup ringPart(Setup setup) = hasRings ? setup.ring[0] : unpack(0);

function Coeff modulusOf(Setup setup) = hasRings ? ringPart(setup).q : qOf(setup.modulus);

// `fill` is zero plus its value.
function Reading readingUnderRings(CoefficientOp op) =
   case (op)
      Twiddles: Unsigned;
      Fill, Shift, And, Total: Plain;
      default: Centred;
   endcase;

function Setup setupFor(LaneJob job);
   CoefficientInstruction instruction = job.instruction;
   CoefficientOp op = instruction.op;
   Reading reading =
      case (op)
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
         default: (hasRings ? readingUnderRings(op) : Centred);
      endcase;
   Writing writing =
      case (op)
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
   WideCoeff q = extend(pack(hasRings ? job.q : qOf(instruction.modulus)));
   WideCoeff added = hasRings && (op == Fill || op == ShiftSigned) ? extend(pack(job.constant)) : 0;
   UInt#(5) lowHalf = instruction.inBits >> 1;
   RingSetup ring = RingSetup {
      q: job.q,
      keepsTopBit: isUnderRing(instruction.ring),
      ands: op == And,
      overflows: op == Fill && extend(job.constant) >= job.q,
      otherwise: -added,
      highHalf: lowBits(instruction.inBits) & ~lowBits(lowHalf),
      shift: op == Shift || op == ShiftSigned ? instruction.shift : 0,
      dropsSign: op == Absolute || op == TotalSquares || op == Maximum
   };
   return Setup {
      modulus: instruction.modulus,
      combine: ring.ands && hasRings ? Single : instruction.combine,
      reading: reading,
      writing: writing,
      gamma2: gamma2,
      eta: etaOf(instruction),
      signBit: instruction.inBits - 1,
      halfWidth: truncate(lowHalf),
      correction: case (reading)
                     Centred, Unsigned: (q - added);
                     Plain: (hasRings ? q - added : ~power);
                     Binomial: (hasRings ? extend(pack(instruction.inBits - lowHalf)) : ~power);
                     TwosComplement: power;
                     default: ~power;
                  endcase,
      top: truncate(power),
      constant: case (op)
                   Makehint: gamma2Of(gamma2);
                   Compress: unpack(extend(half));
                   default: (extend(job.constant) - (writing == Rounded ? 0 : 1));
                endcase,
      alignment: alignedWidth - truncate(instruction.inBits),
      droppedBits: droppedBits,
      ring: replicate(ring)
   };
endfunction

endpackage
