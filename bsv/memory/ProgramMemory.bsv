// The program memory. The host writes it a third of an instruction at a time, and only the sequencer reads it.
//
// Scheduling: all methods are always ready, and `wipe` overrides the others.
package ProgramMemory;

export ProgramMemory(..), ProgramReader(..), ProgramAddress, mkProgramMemory;

import ConfigReg :: *;
import Vector :: *;

import Assertion :: *;
import Isa :: *;
import Ram :: *;
import Wipe :: *;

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

// Successive instructions lie in successive columns, so that a wipe zeroes a row of them in a step.
typedef TDiv#(ProgramLength, TExp#(SizeOf#(WipeStep))) Columns;

typedef struct {
   WipeStep row;
   UInt#(TLog#(Columns)) column;
} Place deriving (Bits);

module mkProgramMemory(ProgramMemory);
   Vector#(Columns, Vector#(3, Ram#(WipeStep, Bit#(32)))) columns <- replicateM(replicateM(mkRam));
   Reg#(UInt#(TLog#(Columns))) responder <- mkConfigRegU;
   RWire#(Place) reading <- mkRWire;
   RWire#(Tuple3#(Place, UInt#(2), Bit#(32))) writing <- mkRWire;
   RWire#(Tuple2#(WipeStep, Bool)) wiping <- mkRWire;

   mkAssertion("no program is written while one runs", isValid(writing.wget), !isValid(reading.wget));

   (* fire_when_enabled, no_implicit_conditions *)
   rule fetch (isValid(wiping.wget) || isValid(reading.wget));
      Place place = validValue(reading.wget);
      if (wiping.wget matches tagged Valid {.step, .*}) place = Place {row: step ^ 1, column: 0};
      for (Integer column = 0; column < valueOf(Columns); column = column + 1)
         for (Integer part = 0; part < 3; part = part + 1) columns[column][part].request(place.row);
      responder <= place.column;
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule store;
      for (Integer column = 0; column < valueOf(Columns); column = column + 1)
         for (Integer part = 0; part < 3; part = part + 1)
            if (wiping.wget matches tagged Valid {.step, .sparesPrograms}) begin
               if (!sparesPrograms) columns[column][part].write(step, 0);
            end
            else if (writing.wget matches tagged Valid {.place, .chosen, .data}
                     &&& place.column == fromInteger(column) && chosen == fromInteger(part))
               columns[column][part].write(place.row, data);
   endrule

   function Bit#(32) responseOf(Ram#(WipeStep, Bit#(32)) ram) = ram.response;

   interface ProgramReader reader;
      method Action request(ProgramAddress address) = reading.wset(unpack(pack(address)));
      method InstructionWord response = pack(map(responseOf, columns[responder]));
   endinterface

   method Action write(ProgramAddress address, UInt#(2) part, Bit#(32) data) =
      writing.wset(tuple3(unpack(pack(address)), part, data));
   method Action wipe(WipeStep step, Bool sparesPrograms) = wiping.wset(tuple2(step, sparesPrograms));
endmodule

endpackage
