// The controller on stand-in engines that only take time: it overlaps what is independent and nothing else, follows
// loops and calls, and names a fault and its address.
package ControllerBench;

import BuildVector :: *;
import ConfigReg :: *;
import StmtFSM :: *;
import Vector :: *;

import ArithmeticEngine :: *;
import ByteMemory :: *;
import Controller :: *;
import Counters :: *;
import Engines :: *;
import Footprint :: *;
import Isa :: *;
import MessageQueue :: *;
import RegisterMap :: *;
import StreamEngine :: *;
import Testing :: *;
import Wipe :: *;

interface Timer;
   method Action start(Footprint footprint);
   method Bool busy;
   method Footprint footprint;
endinterface

module mkTimer(Timer);
   RWire#(Footprint) starting <- mkRWire;
   Reg#(UInt#(7)) left <- mkConfigReg(0);
   Reg#(Footprint) held <- mkConfigReg(noFootprint);

   rule count;
      left <= isValid(starting.wget) ? 100 : boundedMinus(left, 1);
      held <= fromMaybe(held, starting.wget);
   endrule

   method Action start(Footprint needed) = starting.wset(needed);
   method Bool busy = left != 0;
   method Footprint footprint = left != 0 ? held : noFootprint;
endmodule

// The stand-in waits for the message while it writes this slot.
Slot starvingSlot = 63;

function Engines standIns(Timer streamTimer, Timer arithmeticTimer, Action noteEnd, Action noteRing) =
   interface Engines;
      interface StreamEngine stream;
         method Action configure(ring) = noteRing;
         method Bool canStart(Format format) = !streamTimer.busy;
         method Action start(StreamJob job) = streamTimer.start(streamFootprint(job.word));
         method Bool busy = streamTimer.busy;
         method Bool hungry = streamTimer.footprint.writes == tagged Valid starvingSlot;
         method Bool awaitsSponge = False;
         method Footprint footprint = streamTimer.footprint;
         method Vector#(FlagCount, Bool) flags = vec(False, True, False, False);
         method loaded = tagged Invalid;
         method Action assignFlag(Flag flag, Bool value) = noAction;
         method Action endRun = noteEnd;
         interface host = ?;
         interface MessageWriter message;
            method room = 0;
            method Action put(MessagePiece piece) = noAction;
            method Bool overflowed = False;
         endinterface
         method Action wipe(WipeStep step, KeptWords keep) = noAction;
      endinterface
      interface ArithmeticEngine arithmetic;
         method Action configure(ring) = noAction;
         method Bool canStart(ArithmeticInstruction i) = !arithmeticTimer.busy;
         method Action start(ArithmeticInstruction i) = arithmeticTimer.start(arithmeticFootprint(i));
         method Footprint issuing = arithmeticTimer.footprint;
         method Footprint draining = noFootprint;
         method Bool busy = arithmeticTimer.busy;
         method Action wipe = noAction;
      endinterface
      method Action wipePolynomials(WipeStep step) = noAction;
   endinterface;

function Bit#(32) control(ControlOp op, Flag flag, Scalar scalar, Int#(16) value) =
   {pack(value), 3'b0, pack(scalar), pack(flag), pack(Control), extend(pack(op))};
function Bit#(32) move(Slot d, Slot a) =
   {1'b0, pack(Single), 1'b1, 8'b0, pack(a), pack(d), pack(Coefficient), pack(Move)};
function Bit#(32) ntt(Slot d, Slot a) = {12'b0, pack(a), pack(d), pack(Arithmetic), extend(pack(Ntt))};
Bit#(32) halt = control(Halt, 0, 0, 0);

// `turns` is the run's length in instruction times.
typedef struct {
   Vector#(6, Bit#(32)) words;
   Bool dualIssue;
   UInt#(32) turns;
   StatusRegister status;
   FaultRegister fault;
} Case;

function Case passes(Bool dualIssue, UInt#(32) turns, Vector#(n, Bit#(32)) words) provisos (Add#(n, rest, 6));
   StatusRegister status = unpack(0);
   status.done = True;
   status.pass = True;
   return Case {words: append(words, replicate(halt)), dualIssue: dualIssue, turns: turns,
                status: status, fault: unpack(0)};
endfunction

function Case stops(UInt#(8) reason, FaultCode code, UInt#(10) address, Vector#(n, Bit#(32)) words)
   provisos (Add#(n, rest, 6));
   Case c = passes(True, 0, words);
   c.status.pass = False;
   c.status.reason = reason;
   c.status.fault = code != NoFault;
   c.fault = FaultRegister {code: code, address: address};
   return c;
endfunction

Vector#(16, Case) cases = vec(
   passes(True, 1, vec(move(1, 2), ntt(3, 4))),
   passes(False, 2, vec(move(1, 2), ntt(3, 4))),
   passes(True, 2, vec(move(1, 2), ntt(3, 1))),
   passes(True, 2, vec(ntt(3, 4), move(4, 2))),
   passes(True, 2, vec(move(1, 2), ntt(3, 10))),
   passes(True, 2, vec(move(1, 2), ntt(9, 4))),
   // The counter pauses only while nothing else runs.
   passes(True, 0, vec(move(starvingSlot, 2))),
   passes(True, 1, vec(move(starvingSlot, 2), ntt(3, 4))),
   // The transform may not overtake the queued instruction that it depends on.
   passes(True, 3, vec(move(1, 2), move(5, 6), ntt(3, 5))),
   passes(True, 3, vec(control(Set, 0, 7, 3), control(Call, 0, 0, 3), control(Loop, 0, 7, -1),
                       halt, ntt(3, 4), control(Return, 0, 0, 0))),
   stops(9, NoFault, 0, vec(control(Refuse, 0, 0, 5), control(Refuse, 1, 0, 9))),
   stops(0, IllegalInstruction, 2, vec(control(BranchSet, 1, 0, 2), halt, 0)),
   stops(0, OutOfRange, 0, vec(control(BranchClear, 0, 0, -1))),
   stops(0, CallOverflow, 0, vec(control(Call, 0, 0, 0))),
   stops(0, CallUnderflow, 0, vec(control(Return, 0, 0, 0))),
   stops(0, CycleLimit, 0, vec(control(Jump, 0, 0, 0))));

module mkControllerBench(Empty);
   Timer streamTimer <- mkTimer;
   Timer arithmeticTimer <- mkTimer;
   Reg#(UInt#(5)) ends <- mkConfigReg(0);
   Reg#(Bool) ringShared <- mkConfigReg(False);
   Controller controller <- mkController(
      standIns(streamTimer, arithmeticTimer, ends._write(ends + 1), ringShared._write(True)));
   Reg#(UInt#(5)) number <- mkConfigReg(0);
   Reg#(UInt#(3)) address <- mkReg(0);
   Case current = cases[min(number, 15)];

   rule configure;
      controller.configure(Settings {dualIssue: current.dualIssue, entry: 0, cycleLimit: 1000, keptWords: 0});
   endrule

   mkWatchdog(30000);
   mkAutoFSM(seq
      await(!controller.status.wiping);
      for (number <= 0; number < 16; number <= number + 1) seq
         for (address <= 0; address < 6; address <= address + 1)
            controller.writeProgram(extend(address), 0, current.words[address]);
         controller.command(Start);
         await(controller.status.done);
         expectEqual("outcome", tuple4(number, controller.status, controller.fault, controller.totals.cycles / 100),
            tuple4(number, current.status, current.fault, current.turns));
      endseq
      expectEqual("runs that ended without a fault", ends, 11);
      expectEqual("the ring is shared", ringShared, True);
      pass;
   endseq);
endmodule

endpackage
