// The polynomial memory with all its ports busy at once, on every slot, and its wipe.
//
// ArithmeticBench covers the rows of transforms, writes to some of the lanes, and eight lanes.
package PolyMemoryBench;

import Vector :: *;

import Isa :: *;
import Moduli :: *;
import PolyLayout :: *;
import PolyMemory :: *;
import Testing :: *;

typedef enum {Fill, Read, Wipe, ReadZeros, Done} Phase deriving (Bits, Eq);

// A different value for every coefficient of the memory.
function Vector#(4, Coeff) pattern(Slot slot, Row#(4) row);
   function Coeff value(Integer column) = (extend(slot) * 256 + extend(row) * 4 + fromInteger(column)) * 509 + 1;
   return genWith(value);
endfunction

(* synthesize *)
module mkPolyMemoryBench(Empty);
   PolyMemory#(4) memory <- mkPolyMemory;
   Reg#(Phase) phase <- mkReg(Fill);
   Reg#(UInt#(13)) count <- mkReg(0);
   // What each port was last asked for, as of one and of two cycles ago. The stream ports come first.
   Vector#(5, Reg#(Maybe#(Vector#(4, Coeff)))) requested <- replicateM(mkReg(tagged Invalid));
   Vector#(5, Reg#(Maybe#(Vector#(4, Coeff)))) due <- replicateM(mkReg(tagged Invalid));

   Row#(4) row = truncate(count);
   Slot slot = truncate(count >> 6);

   function Action countTo(UInt#(13) last, Phase next) = action
      count <= count == last ? 0 : count + 1;
      if (count == last) phase <= next;
   endaction;

   // Each write port takes half of the banks.
   rule fill (phase == Fill);
      Slot even = slot << 1;
      memory.stream.write.write(even, row, pattern(even, row));
      memory.arithmetic.write(even + 1, wholeRow(~row), map(tagged Valid, skew(skewOf(~row), pattern(even + 1, ~row))));
      countTo(2047, Read);
   endrule

   // The ports are in five different banks, and each rests in every seventh cycle, when it must hold its response.
   rule read (phase == Read || phase == ReadZeros);
      Vector#(3, Maybe#(Slot)) operands = replicate(tagged Invalid);
      for (Integer port = 0; port < 5; port = port + 1) begin
         Slot own = slot + fromInteger(11 * port);
         Row#(4) ownRow = port < 2 ? row + fromInteger(port + 1) : row;
         let words = phase == ReadZeros ? replicate(0) : pattern(own, ownRow);
         if (count % 7 != fromInteger(port)) begin
            if (port < 2) memory.stream.read[port].request(own, ownRow);
            else operands[port - 2] = tagged Valid own;
            requested[port] <= tagged Valid (port < 2 ? words : skew(skewOf(row), words));
         end
         due[port] <= requested[port];

         let response = port < 2 ? memory.stream.read[port].response : memory.arithmetic.responses[port - 2];
         if (due[port] matches tagged Valid .expected)
            expectEqual("port " + integerToString(port), response, expected);
      end
      memory.arithmetic.request(operands, wholeRow(row));
      countTo(4095 + 2, phase == Read ? Wipe : Done);
   endrule

   rule wipe (phase == Wipe);
      memory.wipe(truncate(count));
      writeVReg(requested, replicate(tagged Valid replicate(0)));
      writeVReg(due, replicate(tagged Valid replicate(0)));
      countTo(511, ReadZeros);
   endrule

   rule finish (phase == Done);
      pass;
   endrule
endmodule

endpackage
