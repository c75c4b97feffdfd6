// The fast build: eight butterflies, eight coefficients a word and two Keccak rounds a cycle.
//
// Each wrapper fixes the type parameters of one unit and makes it a Verilog module, which `make area` measures.
package Fast;

export sabrium_fast;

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

typedef 8 LaneCount;
typedef 2 KeccakRounds;

(* synthesize, always_ready *)
module mkFastSponge(Sponge#(KeccakRounds));
   let _sponge <- mkSponge;
   return _sponge;
endmodule

(* synthesize, always_ready *)
module mkFastByteMemory(ByteMemory#(ByteUsers));
   let _memory <- mkByteMemory;
   return _memory;
endmodule

(* synthesize, always_ready *)
module mkFastUnpacker(Unpacker#(LaneCount, KeccakRounds));
   let _unpacker <- mkUnpacker;
   return _unpacker;
endmodule

(* synthesize, always_ready *)
module mkFastLanes(Lanes#(LaneCount));
   let _lanes <- mkLanes;
   return _lanes;
endmodule

(* synthesize, always_ready *)
module mkFastPacker(Packer#(LaneCount));
   let _packer <- mkPacker;
   return _packer;
endmodule

(* synthesize, always_ready *)
module mkFastPolyMemory(PolyMemory#(LaneCount));
   let _memory <- mkPolyMemory;
   return _memory;
endmodule

(* synthesize, always_ready *)
module mkFastArithmetic(ArithmeticUnit#(LaneCount));
   let memory <- mkFastPolyMemory;
   let _unit <- mkArithmeticUnit(memory);
   return _unit;
endmodule

(* synthesize, always_ready *)
module mkFastEngines(Engines);
   let arithmeticUnit <- mkFastArithmetic;
   let sponge <- mkFastSponge;
   let bytes <- mkFastByteMemory;
   let unpacker <- mkFastUnpacker;
   let lanes <- mkFastLanes;
   let packer <- mkFastPacker;
   let pipeline = PipelineParts {unpacker: unpacker, lanes: lanes, packer: packer};
   let _engines <- mkEngines(arithmeticUnit, StreamParts {sponge: sponge, bytes: bytes, pipeline: pipeline});
   return _engines;
endmodule

(* synthesize, always_ready *)
module mkFastController(Controller);
   let engines <- mkFastEngines;
   let _controller <- mkController(engines);
   return _controller;
endmodule

(* synthesize *)
module sabrium_fast(Sabrium);
   let controller <- mkFastController;
   let _core <- mkSabrium(controller, valueOf(LaneCount), valueOf(KeccakRounds));
   return _core;
endmodule

endpackage
