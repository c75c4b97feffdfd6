// The compact build: four butterflies, four coefficients a word and one Keccak round a cycle.
//
// Each wrapper fixes the type parameters of one unit and makes it a Verilog module, which `make area` measures.
package Compact;

export sabrium_compact;

import ByteMemory :: *;
import CoefficientPipeline :: *;
import Controller :: *;
import Engines :: *;
import Lanes :: *;
import Packer :: *;
import PolyMemory :: *;
import Sabrium :: *;
import Sponge :: *;
import StreamEngine :: *;
import Unpacker :: *;

typedef 4 LaneCount;
typedef 1 KeccakRounds;

(* synthesize, always_ready *)
module mkCompactSponge(Sponge#(KeccakRounds));
   let _sponge <- mkSponge;
   return _sponge;
endmodule

(* synthesize, always_ready *)
module mkCompactByteMemory(ByteMemory#(ByteUsers));
   let _memory <- mkByteMemory;
   return _memory;
endmodule

(* synthesize, always_ready *)
module mkCompactUnpacker(Unpacker#(LaneCount, KeccakRounds));
   let _unpacker <- mkUnpacker;
   return _unpacker;
endmodule

(* synthesize, always_ready *)
module mkCompactLanes(Lanes#(LaneCount));
   let _lanes <- mkLanes;
   return _lanes;
endmodule

(* synthesize, always_ready *)
module mkCompactPacker(Packer#(LaneCount));
   let _packer <- mkPacker;
   return _packer;
endmodule

(* synthesize, always_ready *)
module mkCompactPolyMemory(PolyMemory#(LaneCount));
   let _memory <- mkPolyMemory;
   return _memory;
endmodule

(* synthesize, always_ready *)
module mkCompactArithmetic(ArithmeticUnit#(LaneCount));
   let memory <- mkCompactPolyMemory;
   let _unit <- mkArithmeticUnit(memory);
   return _unit;
endmodule

(* synthesize, always_ready *)
module mkCompactEngines(Engines);
   let arithmeticUnit <- mkCompactArithmetic;
   let sponge <- mkCompactSponge;
   let bytes <- mkCompactByteMemory;
   let unpacker <- mkCompactUnpacker;
   let lanes <- mkCompactLanes;
   let packer <- mkCompactPacker;
   let pipeline = PipelineParts {unpacker: unpacker, lanes: lanes, packer: packer};
   let _engines <- mkEngines(arithmeticUnit, StreamParts {sponge: sponge, bytes: bytes, pipeline: pipeline});
   return _engines;
endmodule

(* synthesize, always_ready *)
module mkCompactController(Controller);
   let engines <- mkCompactEngines;
   let _controller <- mkController(engines);
   return _controller;
endmodule

(* synthesize *)
module sabrium_compact(Sabrium);
   let controller <- mkCompactController;
   let _core <- mkSabrium(controller, valueOf(LaneCount), valueOf(KeccakRounds));
   return _core;
endmodule

endpackage
