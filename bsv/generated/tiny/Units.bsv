// Generated from builds.toml and bsv/top/SmallUnits.bsv.in by `make rtl`. Do not edit.
//
// The tiny build's Verilog modules, below its top. It has the feature `convolution` in place of `base`.
package Units;

export mkCore;

import ByteMemory :: *;
import Config :: *;
import Controller :: *;
import Convolver :: *;
import Engines :: *;
import SerialPipeline :: *;
import SlotMemory :: *;
import Splittings :: *;
import Sponge :: *;
import StreamEngine :: *;

(* synthesize, always_ready *)
module mkUnbufferedSponge_1round(Sponge#(KeccakRounds));
   let _sponge <- mkUnbufferedSponge;
   return _sponge;
endmodule

(* synthesize, always_ready *)
module mkSharedByteMemory_convolution(ByteMemory#(ByteUsers));
   let _memory <- mkByteMemory;
   return _memory;
endmodule

(* synthesize, always_ready *)
module mkSlots(SlotMemory);
   let _memory <- mkSlotMemory;
   return _memory;
endmodule

(* synthesize, always_ready *)
module mkConvolver_toom_cook(Convolver);
   let memory <- mkSlots;
   let _convolver <- mkConvolver(toomCook, memory);
   return _convolver;
endmodule

(* synthesize, always_ready *)
module [Module] mkEngines_4lanes_1round_q23_convolution_toom_cook(Engines);
   let convolver <- mkConvolver_toom_cook;
   let sponge <- mkUnbufferedSponge_1round;
   let bytes <- mkSharedByteMemory_convolution;
   let streamEngine <- mkStreamEngine(sponge, bytes, mkSerialPipeline(convolver.streamPorts));

   interface stream = streamEngine;
   interface arithmetic = convolver.engine;
   method wipePolynomials = convolver.wipeMemory;
endmodule

(* synthesize, always_ready *)
module mkController_4lanes_1round_q23_convolution_toom_cook(Controller);
   let engines <- mkEngines_4lanes_1round_q23_convolution_toom_cook;
   let _controller <- mkController(engines);
   return _controller;
endmodule

module mkCore(Controller);
   let _core <- mkController_4lanes_1round_q23_convolution_toom_cook;
   return _core;
endmodule

endpackage
