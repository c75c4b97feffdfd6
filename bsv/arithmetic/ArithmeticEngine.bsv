// The arithmetic engine: it issues one group of coefficients a cycle from the polynomial memory into the butterflies.
//
// An instruction started in cycle s issues from cycle s + 1. The next may start in its last issue cycle, and then
// issues while the last results of the first drain. The whole datapath has one modulus, so an instruction of another
// modulus waits until the engine is idle.
//
// Scheduling: all methods are always ready and mutually conflict-free. Value methods show the state at the start of
// the cycle. `wipe` overrides `start`.
package ArithmeticEngine;

export ArithmeticEngine(..), mkArithmeticEngine, arithmeticFootprint;

import Vector :: *;

import ArithmeticJob :: *;
import Assertion :: *;
import ButterflyArray :: *;
import Footprint :: *;
import Isa :: *;
import Maybes :: *;
import Moduli :: *;
import Passes :: *;
import PolyMemory :: *;
import ProgramRing :: *;
import TwiddleMemory :: *;
import Twiddles :: *;

interface ArithmeticEngine;
   // The ring changes only while the engine is idle.
   (* always_enabled *) method Action configure(ProgramRing ring);
   // The engine is free or in its last issue cycle, and its own hazards allow the instruction.
   method Bool canStart(ArithmeticInstruction i);
   method Action start(ArithmeticInstruction i);
   // What an instruction still needs from the cycle after its start to its last issue cycle.
   method Footprint issuing;
   // Its write, from then until the cycle in which the last result is written.
   method Footprint draining;
   method Bool busy;
   // Called in every cycle of the memory's wipe, it abandons the work and zeroes every data register.
   method Action wipe;
endinterface

// Enough for any count of cycles within the pipeline's length.
typedef UInt#(TLog#(TAdd#(ChainedLatency, 1))) Cycles;

// What a wipe runs, unissued: it takes only the ports' zeros through the butterflies.
Job flushJob = Job {
   modulus: Dilithium, span: replicate(Fixed), twiddles: noFootprint.twiddles,
   work: Product, pairwise: False, inverse: False, byConstant: False, constant: 0,
   sources: replicate(0), rounds: replicate(tagged Invalid), lastRound: 0, target: 0
};

function Integer latency(Bool chained) = chained ? chainedLatency : pointwiseLatency;

module mkArithmeticEngine#(ArithmeticParts#(lanes) parts, ArithmeticPorts#(lanes) memory)(ArithmeticEngine);
   // The issuing instruction, or else the last one.
   Reg#(Job) job <- mkRegU;
   Bool underRing = isUnderRing(spanOf(job.span));
   Reg#(ProgramRing) divisor <- mkRegU;
   Wire#(ProgramRing) programRing <- mkBypassWire;

   Twiddles twiddles = parts.twiddles;
   if (hasRings) twiddles <- mkRingTwiddles(twiddles, underRing, memory.twiddles[0].response);
   ButterflyArray#(lanes) array <- mkButterflyArray(
      ArithmeticParts {twiddles: twiddles, butterflies: parts.butterflies});

   Reg#(Bool) active <- mkReg(False);
   Reg#(Digit) digit <- mkRegU;
   Reg#(Step#(lanes)) step <- mkRegU;
   Reg#(Round) round <- mkRegU;
   Reg#(Bool) inLastStep <- mkRegU;
   Reg#(Cycles) sinceLastIssue <- mkReg(maxBound);

   // The job's constant, changed only when the job's first operands reach the butterflies. An idle layer
   // multiplies by it in the second column too, but any job that can follow so closely has the same constant, 1.
   Reg#(Coeff) constant <- mkRegU;
   Reg#(Cycles) drainLeft <- mkReg(0);
   Reg#(Bool) isDraining <- mkReg(False);
   Reg#(Slot) drainTarget <- mkRegU;
   Reg#(Bool) moving <- mkReg(False);

   RWire#(ArithmeticInstruction) starting <- mkRWire;
   PulseWire wiping <- mkPulseWire;

   function Integer gap(Bool chained, Integer writingDigit, Integer readingDigit) =
      passGap(valueOf(lanes), latency(chained), writingDigit, readingDigit);
   for (Integer from = 0; from < 3; from = from + 1)
      if (gap(True, from, from + 1) + gap(True, from + 1, from) != 0)
         errorM("at " + integerToString(valueOf(lanes)) + " lanes, a transform's passes would overtake their results");

   Bool transform = job.work == Transform;
   Bool chained = transform || job.pairwise;
   Bool endsStep = active && round == job.lastRound;
   Bool inLastPass = digit == (job.inverse ? 3 : 0);
   Bool endsJob = endsStep && inLastStep;
   let group = Group {inverse: job.inverse, digit: digit, step: step};

   (* fire_when_enabled, no_implicit_conditions *)
   rule readOperands (active);
      function Maybe#(Slot) dueNow(Slot slot, Maybe#(Round) due) =
         due == tagged Valid round ? tagged Valid slot : tagged Invalid;
      memory.request(zipWith(dueNow, job.sources, job.rounds), groupRows(group));
      if (hasRings &&& job.twiddles[0] matches tagged Valid .number)
         memory.twiddles[0].request(number, nodeAt(group, 0));
   endrule

   // Results come in order, so they are the draining instruction's as long as there is one.
   (* fire_when_enabled, no_implicit_conditions *)
   rule writeResults (array.hasResults);
      memory.write(isDraining ? drainTarget : job.target, array.resultRows, array.results);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule compute (moving);
      Bool firstPair = active && job.pairwise && round + 1 == job.lastRound;
      let ticket = Ticket {valid: firstPair || endsStep, work: job.work, byConstant: job.byConstant,
                           pairwise: job.pairwise, secondPair: endsStep, span: job.span, group: group};
      array.step(ActiveModulus {fixed: job.modulus, divisor: divisor}, ticket, memory.responses, constant, wiping);
   endrule

   function Action load(Job next) = action
      job <= next;
      divisor <= divisorInForce(programRing, spanOf(next.span), next.modulus);
      digit <= next.work == Transform && !next.inverse ? 3 : 0;
      step <= 0;
      round <= 0;
      inLastStep <= False;
   endaction;

   function Action advance = action
      round <= endsStep ? 0 : round + 1;
      if (endsStep) begin
         step <= step + 1;
         inLastStep <= inLastPass && step == maxBound - 1;
         if (step == maxBound && !inLastStep) begin
            digit <= job.inverse ? digit + 1 : digit - 1;
            job.sources <= replicate(job.target);
         end
      end
   endaction;

   (* fire_when_enabled, no_implicit_conditions *)
   rule control;
      moving <= wiping || isValid(starting.wget) || active || isDraining;
      active <= !wiping && (isValid(starting.wget) || (active && !endsJob));
      if (wiping) load(flushJob);
      else if (starting.wget matches tagged Valid .next) load(jobOf(next));
      else if (active) advance;

      if (wiping) constant <= 0;
      else if (step != 0) constant <= job.constant;

      if (isValid(starting.wget)) sinceLastIssue <= 0;
      else if ((endsJob || !active) && sinceLastIssue != maxBound) sinceLastIssue <= sinceLastIssue + 1;

      if (wiping) begin
         isDraining <= False;
         drainLeft <= 0;
         drainTarget <= 0;
      end
      else if (endsJob) begin
         isDraining <= True;
         drainLeft <= chained ? fromInteger(chainedLatency) : fromInteger(pointwiseLatency);
         drainTarget <= job.target;
      end
      else if (isDraining) begin
         isDraining <= drainLeft != 1;
         drainLeft <= drainLeft - 1;
      end
   endrule

   function Bool allows(ArithmeticInstruction i);
      function Bool waited(Integer cycles) = cycles == 0 || sinceLastIssue >= fromInteger(cycles);
      function Bool landsInTime(Integer readingDigit) =
         job.inverse ? waited(gap(True, 3, readingDigit))
         : chained ? waited(gap(True, 0, readingDigit)) : waited(gap(False, 0, readingDigit));

      // Pointwise work enters the second column, and leaves the array, one butterfly sooner than chained work.
      Bool columnIsFree = !chained || chainsColumns(i) || waited(chainedLatency - pointwiseLatency);
      Bool dependent = elem(tagged Valid job.target, arithmeticFootprint(i).reads);
      Bool operandsAreReady = !dependent || (i.op == Ntt ? landsInTime(3) : landsInTime(0));
      Bool modulusFits = (i.modulus == job.modulus && isUnderRing(i.ring) == underRing) || !(active || isDraining);
      return (endsJob || !active) && modulusFits && columnIsFree && operandsAreReady;
   endfunction

   mkAssertion("the arithmetic engine starts only what it can",
      isValid(starting.wget) && !wiping, allows(validValue(starting.wget)));

   method Action configure(ProgramRing ring) = programRing._write(ring);
   method canStart = allows;
   method Action start(ArithmeticInstruction i) = starting.wset(i);

   // A transform holds the read port of its target from the start, and gives up its source after the first pass.
   method Footprint issuing;
      function Maybe#(Slot) held(Bool used, Slot slot) = active && used ? tagged Valid slot : tagged Invalid;
      Vector#(3, Maybe#(Slot)) reads = zipWith(held, map(isValid, job.rounds), job.sources);
      if (transform) reads[wPort] = held(True, job.target);
      return Footprint {reads: reads, writes: held(True, job.target),
                        twiddles: active ? job.twiddles : noFootprint.twiddles};
   endmethod

   method Footprint draining =
      Footprint {reads: noFootprint.reads, writes: validIf(isDraining, drainTarget), twiddles: noFootprint.twiddles};

   method Bool busy = active || isDraining;

   method Action wipe = wiping.send;
endmodule

endpackage
