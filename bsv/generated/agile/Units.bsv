// Generated from builds.toml and bsv/top/Units.bsv.in by `make rtl`. Do not edit.
//
// The agile build's Verilog modules, below its top.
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
module mkSponge_2rounds(Sponge#(KeccakRounds));
   let _sponge <- mkSponge;
   return _sponge;
endmodule

(* synthesize, always_ready *)
module mkSharedByteMemory_indexing_items(ByteMemory#(ByteUsers));
   let _memory <- mkByteMemory;
   return _memory;
endmodule

(* synthesize, always_ready *)
module mkUnpacker_4lanes_2rounds(Unpacker#(LaneCount, KeccakRounds));
   let _unpacker <- mkUnpacker;
   return _unpacker;
endmodule

(* synthesize, always_ready *)
module mkLanes_4lanes_rings_indexing_items(Lanes#(LaneCount));
   let _lanes <- mkLanes;
   return _lanes;
endmodule

(* synthesize, always_ready *)
module mkPacker_4lanes(Packer#(LaneCount));
   let _packer <- mkPacker;
   return _packer;
endmodule

(* synthesize, always_ready *)
module mkPolyMemory_4lanes_rings(PolyMemory#(LaneCount));
   let _memory <- mkPolyMemory;
   return _memory;
endmodule

(* synthesize, no_default_reset *)
module mkButterfly_rings(Butterfly);
   let _butterfly <- mkButterfly;
   return _butterfly;
endmodule

(* synthesize, no_default_reset *)
module mkTwiddles_rings(Twiddles);
   let _twiddles <- mkTwiddles;
   return _twiddles;
endmodule

(* synthesize, always_ready *)
module mkArithmetic_4lanes_rings_indexing_items(ArithmeticUnit#(LaneCount));
   let memory <- mkPolyMemory_4lanes_rings;
   let twiddles <- mkTwiddles_rings;
   Vector#(LaneCount, Butterfly) butterflies <- replicateM(mkButterfly_rings);
   let _unit <- mkArithmeticUnit(ArithmeticParts {twiddles: twiddles, butterflies: butterflies}, memory);
   return _unit;
endmodule

(* synthesize, always_ready *)
module [Module] mkEngines_4lanes_2rounds_rings_indexing_items(Engines);
   let arithmeticUnit <- mkArithmetic_4lanes_rings_indexing_items;
   let sponge <- mkSponge_2rounds;
   let bytes <- mkSharedByteMemory_indexing_items;
   let unpacker <- mkUnpacker_4lanes_2rounds;
   let lanes <- mkLanes_4lanes_rings_indexing_items;
   let packer <- mkPacker_4lanes;
   let parts = PipelineParts {unpacker: unpacker, lanes: lanes, packer: packer};
   let streamEngine <- mkStreamEngine(sponge, bytes, mkPipelineWithBall(parts, arithmeticUnit.streamPorts));

   interface stream = streamEngine;
   interface arithmetic = arithmeticUnit.engine;
   method wipePolynomials = arithmeticUnit.wipeMemory;
endmodule

(* synthesize, always_ready *)
module mkController_4lanes_2rounds_rings_indexing_items(Controller);
   let engines <- mkEngines_4lanes_2rounds_rings_indexing_items;
   let _controller <- mkController(engines);
   return _controller;
endmodule

module mkCore(Controller);
   let _core <- mkController_4lanes_2rounds_rings_indexing_items;
   return _core;
endmodule

endpackage
