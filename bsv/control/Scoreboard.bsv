// A queue of one instruction for each engine, and the interlocks between them.
//
// An instruction starts when its engine can take it and it has no conflict with the other engine's running
// instructions, nor with that engine's queued one if that came first. So a program means what it would mean run one
// instruction at a time, in whatever order it was written.
//
// Scheduling: all methods are always ready, and values come from registers. Call `put` only on a queue that has room,
// and on only one queue in a cycle.
package Scoreboard;

export Scoreboard(..), EngineQueue(..), mkScoreboard;

import ArithmeticEngine :: *;
import ClearedReg :: *;
import Footprint :: *;
import Isa :: *;
import StreamEngine :: *;

interface EngineQueue#(type job);
   method Bool hasRoom;
   method Action put(job next);
   // Everything that was put has finished.
   method Bool drained;
endinterface

interface Scoreboard;
   interface EngineQueue#(StreamJob) stream;
   interface EngineQueue#(ArithmeticInstruction) arithmetic;
   // An idle engine's instruction is held back.
   method Bool stalled;
   // Nothing can move until the host gives more of the message.
   method Bool starved;
endinterface

module mkScoreboard#(StreamEngine streamEngine, ArithmeticEngine arithmeticEngine,
                     Bool dualIssue, Bool wiping)(Scoreboard);
   RWire#(StreamJob) streamPut <- mkRWire;
   RWire#(ArithmeticInstruction) arithmeticPut <- mkRWire;

   Reg#(Bool) streamWaits <- mkClearedReg(wiping);
   Reg#(StreamJob) streamNext <- mkClearedReg(wiping);
   Reg#(Bool) arithmeticWaits <- mkClearedReg(wiping);
   Reg#(ArithmeticInstruction) arithmeticNext <- mkClearedReg(wiping);
   Reg#(Bool) streamIsOlder <- mkClearedReg(wiping);

   Footprint streamNeeds = streamFootprint(streamNext.word);
   Footprint arithmeticNeeds = arithmeticFootprint(arithmeticNext);
   Bool queuesClash = streamWaits && arithmeticWaits && (!dualIssue || conflicts(streamNeeds, arithmeticNeeds));

   Bool streamHeld = (queuesClash && !streamIsOlder) || (!dualIssue && arithmeticEngine.busy)
      || conflicts(streamNeeds, arithmeticEngine.issuing) || conflicts(streamNeeds, arithmeticEngine.draining);
   Bool arithmeticHeld = (queuesClash && streamIsOlder) || (!dualIssue && streamEngine.busy)
      || conflicts(arithmeticNeeds, streamEngine.footprint);

   Bool streamStarts = streamWaits && !streamHeld && streamEngine.canStart(formatOf(streamNext.word));
   Bool arithmeticStarts = arithmeticWaits && !arithmeticHeld && arithmeticEngine.canStart(arithmeticNext);

   (* fire_when_enabled, no_implicit_conditions *)
   rule startStream (streamStarts);
      streamEngine.start(streamNext);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule startArithmetic (arithmeticStarts);
      arithmeticEngine.start(arithmeticNext);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule updateQueues;
      streamWaits <= isValid(streamPut.wget) || (streamWaits && !streamStarts);
      arithmeticWaits <= isValid(arithmeticPut.wget) || (arithmeticWaits && !arithmeticStarts);
      if (streamPut.wget matches tagged Valid .job) streamNext <= job;
      if (arithmeticPut.wget matches tagged Valid .instruction) arithmeticNext <= instruction;
      if (isValid(streamPut.wget) || isValid(arithmeticPut.wget)) streamIsOlder <= isValid(arithmeticPut.wget);
   endrule

   interface EngineQueue stream;
      method Bool hasRoom = !streamWaits;
      method Action put(StreamJob job) = streamPut.wset(job);
      method Bool drained = !streamWaits && !streamEngine.busy;
   endinterface

   interface EngineQueue arithmetic;
      method Bool hasRoom = !arithmeticWaits;
      method Action put(ArithmeticInstruction instruction) = arithmeticPut.wset(instruction);
      method Bool drained = !arithmeticWaits && !arithmeticEngine.busy;
   endinterface

   method Bool stalled = (streamWaits && streamHeld && !streamEngine.busy)
      || (arithmeticWaits && arithmeticHeld && !arithmeticEngine.busy);
   method Bool starved = streamEngine.hungry && !arithmeticEngine.busy && (!arithmeticWaits || arithmeticHeld);
endmodule

endpackage
