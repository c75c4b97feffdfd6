// A queue of one instruction for each engine, and the interlocks between them.
//
// An instruction starts when its engine can take it and it has no conflict with the other engine's running
// instructions, nor with that engine's queued one if that came first. So a program means what it would mean run one
// instruction at a time, in whatever order it was written.
//
// Scheduling: values come from registers. The two `put`s conflict, so one of any two queued instructions is the older.
package Scoreboard;

export Scoreboard(..), EngineQueue(..), mkScoreboard;

import ArithmeticEngine :: *;
import ClearedReg :: *;
import Fifo :: *;
import Footprint :: *;
import Isa :: *;
import StreamEngine :: *;
import Wipe :: *;

interface EngineQueue#(type job);
   method Bool hasRoom;
   // Guarded by `hasRoom`.
   method Action put(job next);
   // The engine could take the queued instruction, whatever the other engine does.
   method Bool engineIsReady;
   method Bool starts;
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
                     Bool dualIssue, Maybe#(WipeStep) wipeStep)(Scoreboard);
   Fifo#(1, StreamJob) streamQueue <- mkFifo(wipeStep);
   Fifo#(1, ArithmeticInstruction) arithmeticQueue <- mkFifo(wipeStep);
   Reg#(Bool) streamIsOlder <- mkClearedReg(isValid(wipeStep));

   Bool streamWaits = isValid(streamQueue.head);
   Bool arithmeticWaits = isValid(arithmeticQueue.head);
   StreamJob streamNext = validValue(streamQueue.head);
   ArithmeticInstruction arithmeticNext = validValue(arithmeticQueue.head);

   Footprint streamNeeds = streamFootprint(streamNext.word);
   Footprint arithmeticNeeds = arithmeticFootprint(arithmeticNext);
   Bool queuesClash = streamWaits && arithmeticWaits && (!dualIssue || conflicts(streamNeeds, arithmeticNeeds));

   Bool streamHeld = (queuesClash && !streamIsOlder) || (!dualIssue && arithmeticEngine.busy)
      || conflicts(streamNeeds, arithmeticEngine.issuing) || conflicts(streamNeeds, arithmeticEngine.draining);
   Bool arithmeticHeld = (queuesClash && streamIsOlder) || (!dualIssue && streamEngine.busy)
      || conflicts(arithmeticNeeds, streamEngine.footprint);

   Bool streamIsReady = streamEngine.canStart(formatOf(streamNext.word));
   Bool arithmeticIsReady = arithmeticEngine.canStart(arithmeticNext);
   Bool streamStarts = streamWaits && !streamHeld && streamIsReady;
   Bool arithmeticStarts = arithmeticWaits && !arithmeticHeld && arithmeticIsReady;

   (* fire_when_enabled *)
   rule startStream (streamStarts);
      streamEngine.start(streamNext);
      streamQueue.deq;
   endrule

   (* fire_when_enabled *)
   rule startArithmetic (arithmeticStarts);
      arithmeticEngine.start(arithmeticNext);
      arithmeticQueue.deq;
   endrule

   interface EngineQueue stream;
      method Bool hasRoom = !streamWaits;
      method Action put(StreamJob job);
         streamQueue.enq(job);
         streamIsOlder <= False;
      endmethod
      method Bool engineIsReady = streamIsReady;
      method Bool starts = streamStarts;
      method Bool drained = !streamWaits && !streamEngine.busy;
   endinterface

   interface EngineQueue arithmetic;
      method Bool hasRoom = !arithmeticWaits;
      method Action put(ArithmeticInstruction instruction);
         arithmeticQueue.enq(instruction);
         streamIsOlder <= True;
      endmethod
      method Bool engineIsReady = arithmeticIsReady;
      method Bool starts = arithmeticStarts;
      method Bool drained = !arithmeticWaits && !arithmeticEngine.busy;
   endinterface

   method Bool stalled = (streamWaits && streamHeld && !streamEngine.busy)
      || (arithmeticWaits && arithmeticHeld && !arithmeticEngine.busy);
   method Bool starved = streamEngine.hungry && !arithmeticEngine.busy && (!arithmeticWaits || arithmeticHeld);
endmodule

endpackage
