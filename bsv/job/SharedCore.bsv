// The first core, which the host drives through its registers while the queue is not active.
//
// To the host an active queue is a program that runs: the windows are locked, and ABORT stops it. So a driver that
// knows nothing of the queue can open the core whatever the last user left.
package SharedCore;

export SharedCore(..), mkSharedCore;

import ConfigReg :: *;
import Vector :: *;

import ByteMemory :: *;
import Controller :: *;
import MessageQueue :: *;
import ProgramMemory :: *;
import RegisterMap :: *;

interface SharedCore;
   interface Controller host;
   interface Controller queue;
   // For one cycle.
   method Bool stopsQueue;
endinterface

// One method of the core, which only the side that has the core reaches.
module mkSharedMethod#(Bool queueHasCore, function Action call(t argument))(Vector#(2, RWire#(t)))
   provisos (Bits#(t, size));
   Vector#(2, RWire#(t)) sides <- replicateM(mkRWire);

   (* fire_when_enabled, no_implicit_conditions *)
   rule forward (sides[pack(queueHasCore)].wget matches tagged Valid .argument);
      call(argument);
   endrule

   return sides;
endmodule

module mkSharedCore#(Controller core, Bool queueHasCore)(SharedCore);
   function Action writeInstruction(Tuple3#(ProgramAddress, UInt#(2), Bit#(32)) it) =
      core.writeProgram(tpl_1(it), tpl_2(it), tpl_3(it));
   function Action writeWord(Tuple3#(WordAddress, ByteMask, Word) it) =
      core.bytes.write(tpl_1(it), tpl_2(it), tpl_3(it));

   Vector#(2, Wire#(Settings)) settings <- replicateM(mkBypassWire);
   let commands <- mkSharedMethod(queueHasCore, core.command);
   let instructions <- mkSharedMethod(queueHasCore, writeInstruction);
   let reads <- mkSharedMethod(queueHasCore, core.bytes.request);
   let writes <- mkSharedMethod(queueHasCore, writeWord);
   let pieces <- mkSharedMethod(queueHasCore, core.message.put);
   Reg#(Bool) stopping <- mkConfigReg(False);
   // The host's next command clears it, as it does DONE.
   Reg#(Bool) stopped <- mkConfigReg(False);

   (* fire_when_enabled, no_implicit_conditions *)
   rule configure;
      core.configure(settings[pack(queueHasCore)]);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule followHost;
      stopping <= queueHasCore && isValid(commands[0].wget);
      stopped <= queueHasCore || (stopped && !isValid(commands[0].wget));
   endrule

   function Controller side(Integer i, Bool isLockedOut, Bool showsDone) =
      interface Controller;
         method configure = settings[i]._write;
         method Bool takes(Command command) = isLockedOut ? command == Abort : core.takes(command);
         method command = commands[i].wset;
         method StatusRegister status;
            StatusRegister shown = isLockedOut ? unpack(0) : core.status;
            shown.running = isLockedOut || shown.running;
            shown.done = !isLockedOut && (showsDone || shown.done);
            return shown;
         endmethod
         method fault = isLockedOut ? unpack(0) : core.fault;
         method totals = core.totals;
         method Action writeProgram(ProgramAddress address, UInt#(2) part, Bit#(32) data) =
            instructions[i].wset(tuple3(address, part, data));
         interface BytePort bytes;
            method request = reads[i].wset;
            method response = core.bytes.response;
            method Action write(WordAddress address, ByteMask mask, Word data) =
               writes[i].wset(tuple3(address, mask, data));
         endinterface
         interface MessageWriter message;
            method room = core.message.room;
            method put = pieces[i].wset;
            method overflowed = core.message.overflowed;
         endinterface
         interface trace = core.trace;
      endinterface;

   interface host = side(0, queueHasCore, stopped);
   interface queue = side(1, False, False);
   method Bool stopsQueue = stopping;
endmodule

endpackage
