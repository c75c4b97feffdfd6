// What the profiler, lockstep and waveforms may know of a run. Each method is a port `trace_<method>` of the
// controller's module. Nothing is connected to them, so synthesis leaves them out.
package Trace;

export Trace(..), traceOf;

import BuildVector :: *;
import Vector :: *;

import ArithmeticEngine :: *;
import Counters :: *;
import Engines :: *;
import Footprint :: *;
import Isa :: *;
import Scoreboard :: *;
import Sequencer :: *;
import StreamEngine :: *;
import StreamOperands :: *;

interface Trace;
   method Bool running;
   // The sequencer holds the instruction at `position`.
   method Bool fetched;
   method Position position;

   method Bool streamStarts;
   method Bool streamBusy;
   method Bool streamHungry;
   method Bool streamAwaitsSponge;
   method SlotUse streamFootprint;

   method Bool arithmeticStarts;
   // The engine's own hazards allow its queued instruction.
   method Bool arithmeticCanStart;
   method Bool arithmeticBusy;
   method SlotUse arithmeticIssuing;
   method SlotUse arithmeticDraining;
   // The tables of twiddles in those three footprints.
   method Vector#(3, Maybe#(TwiddleTable)) tables;

   // Only lockstep reads these: unlike the others, they can hold a program's data.
   method Vector#(ScalarCount, ScalarValue) scalars;
   method Vector#(FlagCount, Bool) flags;
   method UInt#(32) attempts;
endinterface

function Maybe#(TwiddleTable) tableOf(Footprint footprint) = hasRings ? footprint.twiddles[0] : tagged Invalid;

function Trace traceOf(Bool isRunning, Sequencer sequencer, Scoreboard scoreboard, Engines engines, Totals totals) =
   interface Trace;
      method running = isRunning;
      method fetched = sequencer.hasInstruction;
      method position = sequencer.position;

      method streamStarts = scoreboard.stream.starts;
      method streamBusy = engines.stream.busy;
      method streamHungry = engines.stream.hungry;
      method streamAwaitsSponge = engines.stream.awaitsSponge;
      method streamFootprint = slotsOf(engines.stream.footprint);

      method arithmeticStarts = scoreboard.arithmetic.starts;
      method arithmeticCanStart = scoreboard.arithmetic.engineIsReady;
      method arithmeticBusy = engines.arithmetic.busy;
      method arithmeticIssuing = slotsOf(engines.arithmetic.issuing);
      method arithmeticDraining = slotsOf(engines.arithmetic.draining);
      method tables =
         map(tableOf, vec(engines.stream.footprint, engines.arithmetic.issuing, engines.arithmetic.draining));

      method scalars = sequencer.scalars;
      method flags = engines.stream.flags;
      method attempts = totals.attempts;
   endinterface;

endpackage
