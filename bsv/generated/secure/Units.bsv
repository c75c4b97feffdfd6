// Generated from builds.toml and bsv/top/Units.bsv.in by `make rtl`. Do not edit.
//
// The secure build's Verilog modules, below its top.
//
// Each wrapper fixes the type parameters of one unit and makes it a module, which `make area` measures. Its name holds
// all that it depends on, so builds that agree in those share it, and any two builds can sit in one design.
package Units;

export mkCore;

import Vector :: *;

import Butterfly :: *;
import ButterflyArray :: *;
import ByteMemory :: *;
import CoefficientPipeline :: *;
import Config :: *;
import Controller :: *;
import Engines :: *;
import Lanes :: *;
import Packer :: *;
import PolyMemory :: *;
import Sponge :: *;
import StreamEngine :: *;
import Twiddles :: *;
import Unpacker :: *;

(* synthesize, always_ready *)
module mkSponge_1round(Sponge#(KeccakRounds));
   let _sponge <- mkSponge;
   return _sponge;
endmodule

(* synthesize, always_ready *)
module mkSharedByteMemory(ByteMemory#(ByteUsers));
   let _memory <- mkByteMemory;
   return _memory;
endmodule

(* synthesize, always_ready *)
module mkUnpacker_4lanes_1round(Unpacker#(LaneCount, KeccakRounds));
   let _unpacker <- mkUnpacker;
   return _unpacker;
endmodule

(* synthesize, always_ready *)
module mkLanes_4lanes_q23(Lanes#(LaneCount));
   let _lanes <- mkLanes;
   return _lanes;
endmodule

(* synthesize, always_ready *)
module mkPacker_4lanes(Packer#(LaneCount));
   let _packer <- mkPacker;
   return _packer;
endmodule

(* synthesize, always_ready *)
module mkPolyMemory_4lanes_q23(PolyMemory#(LaneCount));
   let _memory <- mkPolyMemory;
   return _memory;
endmodule

(* synthesize, no_default_reset *)
module mkButterfly_q23(Butterfly);
   let _butterfly <- mkButterfly;
   return _butterfly;
endmodule

(* synthesize, no_default_reset *)
module mkTwiddles_q23(Twiddles);
   let _twiddles <- mkTwiddles;
   return _twiddles;
endmodule

(* synthesize, always_ready *)
module mkArithmetic_4lanes_q23(ArithmeticUnit#(LaneCount));
   let memory <- mkPolyMemory_4lanes_q23;
   let twiddles <- mkTwiddles_q23;
   Vector#(LaneCount, Butterfly) butterflies <- replicateM(mkButterfly_q23);
   let _unit <- mkArithmeticUnit(ArithmeticParts {twiddles: twiddles, butterflies: butterflies}, memory);
   return _unit;
endmodule

(* synthesize, always_ready *)
module [Module] mkEngines_4lanes_1round_q23(Engines);
   let arithmeticUnit <- mkArithmetic_4lanes_q23;
   let sponge <- mkSponge_1round;
   let bytes <- mkSharedByteMemory;
   let unpacker <- mkUnpacker_4lanes_1round;
   let lanes <- mkLanes_4lanes_q23;
   let packer <- mkPacker_4lanes;
   let parts = PipelineParts {unpacker: unpacker, lanes: lanes, packer: packer};
   let streamEngine <- mkStreamEngine(sponge, bytes, mkPipelineWithBall(parts, arithmeticUnit.streamPorts));

   interface stream = streamEngine;
   interface arithmetic = arithmeticUnit.engine;
   method wipePolynomials = arithmeticUnit.wipeMemory;
endmodule

(* synthesize, always_ready *)
module mkController_4lanes_1round_q23(Controller);
   let engines <- mkEngines_4lanes_1round_q23;
   let _controller <- mkController(engines);
   return _controller;
endmodule

module mkCore(Controller);
   let _core <- mkController_4lanes_1round_q23;
   return _core;
endmodule

endpackage
