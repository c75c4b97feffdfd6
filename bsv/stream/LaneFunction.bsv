// What each Coefficient instruction does to one coefficient, in three steps that the pipeline puts registers between.
//
// Every instruction first reaches a signed value v by one subtraction: centring, sign extension, an offset and both
// kinds of rounding differ only in what they take away. The results and the norm check all follow from v.
package LaneFunction;

export Prepared, Signed, Result(..), combined, prepare, subtract, conclude;

import Vector :: *;

import Adder :: *;
import BallSampler :: *;
import Isa :: *;
import LaneSetup :: *;
import MlKem :: *;
import Moduli :: *;
import Rejection :: *;
import Rounding :: *;
import Saber :: *;
import Shift :: *;
import Unpacker :: *;

// X. A difference is a sum with the complement, so that both share their adders.
function Coeff combined(Setup setup, Coeff a, Coeff b);
   Combine combine = setup.combine;
   WideCoeff modulus = extend(pack(modulusOf(setup)));
   Bool subtracts = combine == Difference;
   WideCoeff left = combine == None ? 0 : extend(pack(ringPart(setup).ands ? a & b : a));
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

// Tables count six bits each, which spares the sum its first two levels.
function UInt#(5) weightOf(Field bits);
   function UInt#(5) weight(Integer i) = extend(countOnes(Bit#(6)'(fromInteger(i))));
   Vector#(64, UInt#(5)) weights = genWith(weight);
   Vector#(4, Bit#(6)) parts = unpack(bits);
   return fold(\+ , map(select(weights), parts));
endfunction

// A field's 24th bit counts only under a ring.
function WholeField whole(Setup setup, Field f) = truncate({f[23] & pack(ringPart(setup).keepsTopBit), f[22:0]});

// An offset is top - f, which is ~f - ~top. A binomial sample of any width is the ones of the low half and the zeros of
// the high half, less the high half's width.
function Prepared prepare(Setup setup, Coeff x, Field f);
   Bool reachesQ = hasRings ? extend(whole(setup, f)) >= pack(modulusOf(setup))
                            : setup.modulus == Kem && !isReduced(truncate(f));
   Trit trit = unpack(truncate(f));
   Residue aligned = shiftUp(1, truncate(f), setup.alignment);
   WideCoeff minuend =
      case (setup.reading)
         Unsigned, TwosComplement: extend(whole(setup, f));
         Offset: ~extend(whole(setup, f));
         EtaOffset: ~extend(etaOffset(setup.eta, truncate(f)));
         Binomial: (hasRings ? extend(pack(weightOf(f ^ ringPart(setup).highHalf)))
                             : signExtend(pack(binomial(truncate(f), setup.halfWidth))));
         Ball: signExtend(pack(trit));
         Decompressed: extend(decompressed(truncate(aligned)));
         Fraction: extend(fractionOfQ(truncate(pack(indexFor(Fraction, setup, x)))));
         default: extend(pack(x));
      endcase;
   UInt#(10) high =
      case (setup.reading)
         Centred: (x > modulusOf(setup) >> 1 ? 1 : 0);
         Unsigned: (reachesQ ? 1 : 0);
         Plain: (ringPart(setup).overflows ? 1 : 0);
         Binomial: (hasRings ? 1 : 0);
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
         default: (lsb(p.high) == 1 ? setup.correction : ringPart(setup).otherwise);
      endcase;
   UInt#(10) high = setup.reading == Gamma ? extend(wrapHigh(setup.gamma2, truncate(p.high))) : p.high;
   return Signed {v: unpack(p.minuend - subtrahend), high: high, side: p.side};
endfunction

typedef struct {
   Coeff coefficient;
   Field field;
   Bool tooLarge;
} Result deriving (Bits);

// A negative value gains q, or else is negated.
function Coeff coefficientOf(Setup setup, SignedCoeff v);
   RingSetup ring = ringPart(setup);
   Bit#(CoeffBits) shifted = truncate(shiftDown(1, Bit#(64)'(signExtend(pack(v))), ring.shift));
   Bit#(CoeffBits) lift = ring.dropsSign ? 1 : pack(modulusOf(setup));
   return unpack(addOnto(v < 0 && ring.dropsSign ? ~shifted : shifted, v < 0 ? lift : 0));
endfunction

function Result conclude(Setup setup, Signed s);
   Bit#(CoeffBits) low = truncate(pack(s.v));
   // The complement of a negative v is |v| - 1. The sign, as the lowest bit, makes up for that.
   Bool tooLarge = {s.v < 0 ? ~low : low, msb(s.v)} > {pack(setup.constant), 1'b0};
   Bool wasReduced = setup.reading == Unsigned && lsb(s.high) == 1;
   Bool fieldIsSet = s.side[0] == 1;
   WholeField field =
      case (setup.writing)
         TopLessValue: (setup.top - truncate(low));
         Rounded: extend(rounded(truncate(low), s.side, setup.droppedBits));
         HighPart: extend(pack(s.high));
         Hint: extend(pack(tooLarge || isHintEdge(setup.gamma2, s.v, !fieldIsSet)));
         HintedHighPart: extend(pack(useHint(setup.gamma2, truncate(s.high), s.v, fieldIsSet)));
         default: truncate(low);
      endcase;
   return Result {coefficient: coefficientOf(setup, s.v), field: extend(whole(setup, extend(field))),
                  tooLarge: tooLarge || wasReduced};
endfunction

endpackage
