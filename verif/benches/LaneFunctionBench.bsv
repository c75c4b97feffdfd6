// The functions of one coefficient against the standards' definitions, written here with division.
//
// Under 3329 it tries every input. Under Dilithium's prime it tries both sides of every point at which a result
// steps, and random values between.
package LaneFunctionBench;

import StmtFSM :: *;

import Isa :: *;
import LaneFunction :: *;
import LaneSetup :: *;
import Moduli :: *;
import Stimulus :: *;
import Testing :: *;

typedef Int#(32) Number;

function Number number(UInt#(n) x) provisos (Add#(n, spare, 32)) = unpack(extend(pack(x)));
function UInt#(n) narrowed(Number x) provisos (Add#(n, spare, 32)) = unpack(truncate(pack(x)));
function Number residue(Number x, Number m) = (x % m + m) % m;
function Number centred(Number x, Number m) = residue(x, m) > m / 2 ? residue(x, m) - m : residue(x, m);
function Number power(UInt#(5) exponent) = 1 << exponent;
function Number weight(Number x) = number(countOnes(pack(x)));
function Number gamma2(UInt#(5) code) = fromInteger(dilithiumQ - 1) / (code == 0 ? 88 : 32);

// The signed value and the packed field.
(* noinline *)
function Tuple2#(Number, Number) defined(CoefficientInstruction i, Number x, Number f);
   Number m = number(qOf(i.modulus));
   Number c = centred(x, m);
   Number g = gamma2(i.shift);
   Number top = power(i.shift);
   Bool wraps = x - centred(x, 2 * g) == m - 1;
   Number r0 = centred(x, 2 * g) - (wraps ? 1 : 0);
   Number r1 = wraps ? 0 : (x - r0) / (2 * g);
   Number half = power(i.inBits / 2);
   Number drawn = weight(f % half) - weight(f / half);
   Number eta = top == 2 ? f % 5 : f;
   Number rounding = residue(c + number(i.constant) - f * power(i.shift - i.inBits), top);
   return case (i.op)
      Pack: tuple2(x, x);
      PackOffset: tuple2(c, top - c);
      Unpack: tuple2(f, 0);
      UnpackSigned: tuple2(2 * f >= power(i.inBits) ? f - power(i.inBits) : f, 0);
      UnpackOffset: tuple2(top - f, 0);
      SampleBinomial: tuple2(drawn, drawn);
      SampleEta: tuple2(top - eta, eta);
      Round: tuple2(c, rounding / power(i.shift - i.outBits));
      Power2round: tuple2(centred(x, 8192), (x - centred(x, 8192)) / 8192);
      Decompose: tuple2(r0, r1);
      Makehint: tuple2(c, abs(c) > g || (c == -g && f != 0) ? 1 : 0);
      Usehint: tuple2(r0, residue(r1 + (f == 0 ? 0 : (r0 > 0 ? 1 : -1)), fromInteger(dilithiumQ - 1) / (2 * g)));
      Compress: tuple2(0, (2 * x * power(i.outBits) + m) / (2 * m));
      Decompress: tuple2((2 * f * m + power(i.inBits)) / (2 * power(i.inBits)), 0);
      default: tuple2(c, c);
   endcase;
endfunction

(* noinline *)
function Result computed(CoefficientInstruction i, Coeff a, Coeff b, Bit#(24) f);
   Setup setup = setupFor(LaneJob {instruction: i, constant: extend(i.constant), q: qOf(i.modulus)});
   return conclude(setup, subtract(setup, prepare(setup, combined(setup, a, b), f)));
endfunction

Integer caseCount = 24;

// A case's instruction. `n` runs through the widths that it can take.
function CoefficientInstruction instruction(UInt#(5) which, UInt#(5) n);
   function CoefficientInstruction make(CoefficientOp op, Modulus m, UInt#(5) inBits, UInt#(5) outBits,
                                        UInt#(5) shift, Bool store);
      CoefficientInstruction i = unpack(0);
      i.op = op; i.modulus = m; i.inBits = inBits; i.outBits = outBits; i.shift = shift; i.store = store;
      i.constant = op == Round ? 228 : 0;
      return i;
   endfunction
   return case (which)
      0: make(Move, Dilithium, 0, 0, 0, True);
      1: make(Pack, Dilithium, 0, 23, 0, False);
      2: make(PackSigned, Dilithium, 0, 23, 0, False);
      3: make(PackOffset, Dilithium, 0, 23, 12 + n, False);
      4: make(Unpack, Dilithium, 12 + n, 0, 0, True);
      5: make(UnpackSigned, Dilithium, 13 + n, 0, 0, True);
      6: make(UnpackOffset, Dilithium, 12 + n, 0, 11 + n, True);
      7: make(SampleBinomial, Dilithium, 2 + n / 2 * 2, 13, 0, True);
      8: make(SampleEta, Dilithium, 4, 4, 1 + n % 2, True);
      9: make(Round, Dilithium, n, 1 + n, 13, False);
      10: make(Power2round, Dilithium, 0, 10, 0, True);
      11, 12: make(Decompose, Dilithium, 0, 6, which % 2, True);
      13, 14: make(Makehint, Dilithium, 1 + n % 6, 1, which % 2, False);
      15, 16: make(Usehint, Dilithium, 1, 6, which % 2, False);
      17: make(Move, Kem, 0, 0, 0, True);
      18: make(Pack, Kem, 0, 12, 0, False);
      19: make(Unpack, Kem, 12, 0, 0, True);
      20: make(UnpackSigned, Kem, 2 + n, 0, 0, True);
      21: make(SampleBinomial, Kem, 2 + n / 2 * 2, 0, 0, True);
      22: make(Compress, Kem, 0, 1 + n, 0, False);
      default: make(Decompress, Kem, 1 + n, 0, 0, True);
   endcase;
endfunction

module mkLaneFunctionBench(Empty);
   Bit#(64) random <- mkNoise;
   Reg#(UInt#(5)) which <- mkReg(0);
   Reg#(UInt#(5)) n <- mkReg(0);
   Reg#(Number) step <- mkReg(0);

   Action check = action
      CoefficientInstruction i = instruction(which, n);
      Number m = number(qOf(i.modulus));
      Number spacing = i.op == Power2round ? 4096 : gamma2(i.shift);
      Number nearStep = step / 3 * spacing + step % 3 - 1;
      Number x =
         residue(i.modulus == Kem ? step : (n == 10 ? unpack(random[31:0]) : nearStep + (n == 9 ? m / 2 : 0)), m);
      Number f = (i.modulus == Kem ? step : number(UInt#(24)'(unpack(random[55:32])))) % power(i.inBits);

      i.combine = random[63:62] == 0 ? Single : unpack(random[63:62]);
      Number b = residue(unpack(random[47:16]), m);
      Number a = residue(i.combine == Sum ? x - b : (i.combine == Difference ? x + b : x), m);

      match {.v, .field} = defined(i, x, f);
      Bool checks = i.op != Round && i.op != Makehint && i.op != Compress;
      Number bound = min(max(abs(v) + (random[61] == 1 ? 1 : 0), 1), m);
      if (checks) i.constant = narrowed(bound);

      Result result = computed(i, narrowed(a), narrowed(b), truncate(pack(f)));
      Number packedField = unpack(extend(result.field));
      Bool right = (!i.store || number(result.coefficient) == residue(v, m))
         && residue(packedField - field, power(i.outBits)) == 0 && (!checks || result.tooLarge == (abs(v) >= bound));
      if (!right)
         fail(fshow(i) + $format(" on x = %0d, f = %0d: got %0d, %0d and %b, expected %0d and %0d",
            x, f, result.coefficient, result.field, result.tooLarge, residue(v, m), field));
      step <= step + 1;
   endaction;

   Number steps = which >= 17 || which == 10 ? 6144 : 600;

   mkWatchdog(1000000);
   mkAutoFSM(seq
      for (which <= 0; which < fromInteger(caseCount); which <= which + 1)
         for (n <= 0; n <= 10; n <= n + 1) seq
            step <= 0;
            while (step < steps) check;
         endseq
      pass;
   endseq);
endmodule

endpackage
