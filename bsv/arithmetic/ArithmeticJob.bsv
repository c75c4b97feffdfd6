// What an arithmetic instruction asks of the read ports and the butterflies.
package ArithmeticJob;

export Work(..), Job(..), Span, Round, yPort, wPort, xPort, spanOf, chainsColumns, jobOf, arithmeticFootprint;

import Vector :: *;

import Config :: *;
import Footprint :: *;
import Isa :: *;
import Maybes :: *;
import Moduli :: *;
import ProgramRing :: *;

// Every pointwise operation is w * y, alone or combined with x.
typedef enum {Product, Sum, Difference, Transform} Work deriving (Bits, Eq, FShow);

// The read port of each operand. A transform takes its butterflies' x and y from the same slot.
Integer yPort = 0;
Integer wPort = 1;
Integer xPort = 2;

// Different slots of one bank are read in successive cycles, the rounds of a step. A pairwise step ends with a round
// that reads nothing, since the butterflies take its operands in two halves.
typedef UInt#(2) Round;

// An instruction's `ring`, which has no bits in a build without rings.
typedef Vector#(WithRings, RingSpan) Span;

function RingSpan spanOf(Span span) = hasRings ? span[0] : Fixed;

typedef struct {
   Modulus modulus;
   Span span;
   TableUse twiddles;
   Work work;
   Bool pairwise;  // w * y is ML-KEM's product of polynomials of degree 1
   Bool inverse;
   Bool byConstant;  // w is `constant`, not a polynomial
   Coeff constant;  // 1 where the instruction has none
   Vector#(3, Slot) sources;  // by port
   Vector#(3, Maybe#(Round)) rounds;  // by port; Invalid for a port that is not used
   Round lastRound;
   Slot target;
} Job deriving (Bits);

function Bool isTransform(ArithmeticOp op) = op == Ntt || op == Intt;
function Bool isAddOrSub(ArithmeticOp op) = op == Add || op == Sub;
function Bool multipliesPolynomials(ArithmeticOp op) = op == Mul || op == Mac || op == Msub;
function Bool accumulates(ArithmeticOp op) = op == Mac || op == Msub || op == ScaleAdd;
function Bool scales(ArithmeticOp op) = op == Scale || op == ScaleAdd;
function Bool isPairwise(ArithmeticInstruction i) = i.modulus == Kem && multipliesPolynomials(i.op);

// Its operands go through one column of butterflies and then the other.
function Bool chainsColumns(ArithmeticInstruction i) = isTransform(i.op) || isPairwise(i);

function Footprint arithmeticFootprint(ArithmeticInstruction i) =
   hasConvolution ? convolverFootprint(i) : butterflyFootprint(i);

function Footprint convolverFootprint(ArithmeticInstruction i);
   Footprint footprint = noFootprint;
   footprint.reads[0] = validIf(i.op != Interpolate, i.a);
   footprint.reads[1] = validIf(i.op != Interpolate, i.b);
   footprint.writes = validIf(i.op == Interpolate, i.d);
   return footprint;
endfunction

// A transform reads D in its later passes.
function Footprint butterflyFootprint(ArithmeticInstruction i);
   Vector#(3, Maybe#(Slot)) reads = newVector;
   reads[0] = tagged Valid i.a;
   reads[1] = validIf(!scales(i.op), isTransform(i.op) ? i.d : i.b);
   reads[2] = validIf(accumulates(i.op), i.c);
   return Footprint {reads: reads, writes: tagged Valid i.d,
                     twiddles: usesTable(isTransform(i.op) && isUnderRing(i.ring), i.twiddleTable)};
endfunction

function Job jobOf(ArithmeticInstruction i);
   Bool readsB = multipliesPolynomials(i.op) || isAddOrSub(i.op);
   Bool readsC = accumulates(i.op);
   function Bool clash(Slot s, Slot t) = bankOf(s) == bankOf(t) && s != t;
   Round roundOfB = readsB && clash(i.a, i.b) ? 1 : 0;
   Round roundOfC = !readsC || i.c == i.a ? 0
                  : readsB && i.c == i.b ? roundOfB
                  : clash(i.c, i.a) ? roundOfB + 1
                  : readsB && clash(i.c, i.b) ? 1 : 0;

   Vector#(3, Slot) sources = newVector;
   Vector#(3, Maybe#(Round)) rounds = newVector;
   sources[yPort] = isAddOrSub(i.op) ? i.b : i.a;
   rounds[yPort] = tagged Valid (isAddOrSub(i.op) ? roundOfB : 0);
   sources[wPort] = i.b;
   rounds[wPort] = validIf(multipliesPolynomials(i.op), roundOfB);
   sources[xPort] = readsC ? i.c : i.a;
   rounds[xPort] = validIf(i.op != Mul && i.op != Scale, roundOfC);

   return Job {
      modulus: i.modulus,
      span: replicate(i.ring),
      twiddles: arithmeticFootprint(i).twiddles,
      work: case (i.op)
         Ntt, Intt: Transform;
         Mul, Scale: Product;
         Msub, Sub: Difference;
         default: Sum;
      endcase,
      pairwise: isPairwise(i),
      inverse: i.op == Intt,
      byConstant: !multipliesPolynomials(i.op),
      constant: scales(i.op) ? truncate(i.constant) : 1,
      sources: sources,
      rounds: rounds,
      lastRound: max(roundOfB, roundOfC) + (isPairwise(i) ? 1 : 0),
      target: i.d
   };
endfunction

endpackage
