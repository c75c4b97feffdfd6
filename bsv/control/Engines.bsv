// The two engines and the polynomial memory between them, as the controller sees them.
package Engines;

export Engines(..), ArithmeticUnit(..), mkArithmeticUnit;

import ArithmeticEngine :: *;
import ButterflyArray :: *;
import PolyMemory :: *;
import StreamEngine :: *;
import Wipe :: *;

// The arithmetic engine on its memory, with the ports that are left for the stream engine.
interface ArithmeticUnit#(numeric type lanes);
   interface ArithmeticEngine engine;
   interface StreamPorts#(lanes) streamPorts;
   method Action wipeMemory(WipeStep step);
endinterface

interface Engines;
   interface StreamEngine stream;
   interface ArithmeticEngine arithmetic;
   method Action wipePolynomials(WipeStep step);
endinterface

module mkArithmeticUnit#(ArithmeticParts#(lanes) parts, PolyMemory#(lanes) memory)(ArithmeticUnit#(lanes));
   let arithmetic <- mkArithmeticEngine(parts, memory.arithmetic);

   interface engine = arithmetic;
   interface streamPorts = memory.stream;
   method wipeMemory = memory.wipe;
endmodule

endpackage
