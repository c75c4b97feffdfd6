// Copies of the core's ports, for users that take turns.
//
// Scheduling: all methods are always ready and mutually conflict-free.
package CorePorts;

export CorePort(..), mkCorePorts;

import Vector :: *;

import Assertion :: *;
import ByteMemory :: *;
import Controller :: *;
import ProgramMemory :: *;
import RegisterMap :: *;

interface CorePort;
   method Action command(Command command);
   method Action writeProgram(ProgramAddress address, UInt#(2) part, Bit#(32) data);
   interface BytePort bytes;
endinterface

module mkCalls#(function Action call(t argument))(Vector#(users, RWire#(t))) provisos (Bits#(t, size));
   Vector#(users, RWire#(t)) calls <- replicateM(mkRWire);
   function Bool isMade(RWire#(t) wire_) = isValid(wire_.wget);
   function Bit#(size) argumentOf(RWire#(t) wire_) = isMade(wire_) ? pack(validValue(wire_.wget)) : 0;

   mkAssertion("the vault's users of the core take turns", True, atMostOne(map(isMade, calls)));

   (* fire_when_enabled, no_implicit_conditions *)
   rule forward (any(isMade, calls));
      call(unpack(foldr(\| , 0, map(argumentOf, calls))));
   endrule

   return calls;
endmodule

module mkCorePorts#(Controller core)(Vector#(users, CorePort));
   function Action writeInstruction(Tuple2#(Tuple2#(ProgramAddress, UInt#(2)), Bit#(32)) it) =
      uncurry(uncurry(core.writeProgram))(it);
   function Action writeWord(Tuple2#(Tuple2#(WordAddress, ByteMask), Word) it) = uncurry(uncurry(core.bytes.write))(it);

   Vector#(users, RWire#(Command)) commands <- mkCalls(core.command);
   Vector#(users, RWire#(WordAddress)) reads <- mkCalls(core.bytes.request);
   Vector#(users, RWire#(Tuple2#(Tuple2#(ProgramAddress, UInt#(2)), Bit#(32)))) parts <- mkCalls(writeInstruction);
   Vector#(users, RWire#(Tuple2#(Tuple2#(WordAddress, ByteMask), Word))) writes <- mkCalls(writeWord);

   function CorePort port(Integer i) =
      interface CorePort;
         method command = commands[i].wset;
         method writeProgram = curry(curry(parts[i].wset));
         interface BytePort bytes;
            method request = reads[i].wset;
            method response = core.bytes.response;
            method write = curry(curry(writes[i].wset));
         endinterface
      endinterface;

   return genWith(port);
endmodule

endpackage
