// The program memory. The host writes it a third of an instruction at a time, and only the sequencer reads it.
//
// Scheduling: all methods are always ready. Only one of `request`, `write` and `wipe` is called in a cycle.
package ProgramMemory;

export ProgramMemory(..), ProgramReader(..), ProgramAddress, mkProgramMemory;

import Vector :: *;

import ClearedReg :: *;
import Isa :: *;
import Ram :: *;

typedef UInt#(TLog#(ProgramLength)) ProgramAddress;

interface ProgramReader;
   method Action request(ProgramAddress address);
   // Valid from the cycle after a request until the cycle of the next one.
   method InstructionWord response;
endinterface

interface ProgramMemory;
   interface ProgramReader reader;
   method Action write(ProgramAddress address, UInt#(2) part, Bit#(32) data);
   // Even if it spares the programs, it forgets which instruction was read last.
   method Action wipe(WipeStep step, Bool sparesPrograms);
endinterface

module mkProgramMemory(ProgramMemory);
   Vector#(3, Ram#(ProgramAddress, Bit#(32))) parts <- replicateM(mkRam);
   RWire#(ProgramAddress) reading <- mkRWire;
   RWire#(Tuple3#(ProgramAddress, UInt#(2), Bit#(32))) writing <- mkRWire;
   RWire#(Tuple2#(ProgramAddress, Bool)) wiping <- mkRWire;

   (* fire_when_enabled, no_implicit_conditions *)
   rule access;
      for (Integer i = 0; i < 3; i = i + 1)
         if (wiping.wget matches tagged Valid {.address, .sparesPrograms}) begin
            if (!sparesPrograms) parts[i].write(address, 0);
            parts[i].request(address ^ 1);
         end
         else if (writing.wget matches tagged Valid {.address, .part, .data}) begin
            if (part == fromInteger(i)) parts[i].write(address, data);
         end
         else if (reading.wget matches tagged Valid .address) parts[i].request(address);
   endrule

   interface ProgramReader reader;
      method Action request(ProgramAddress address) = reading.wset(address);
      method InstructionWord response = {parts[2].response, parts[1].response, parts[0].response};
   endinterface

   method Action write(ProgramAddress address, UInt#(2) part, Bit#(32) data) =
      writing.wset(tuple3(address, part, data));
   method Action wipe(WipeStep step, Bool sparesPrograms) = wiping.wset(tuple2(truncate(step), sparesPrograms));
endmodule

endpackage
