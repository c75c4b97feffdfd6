// Generated from builds.toml and bsv/top/SpiTop.bsv.in by `make rtl`. Do not edit.
//
// The tiny build's top: one core behind its registers and an SPI slave.
package Top;

export sabrium_tiny, mkTop;

import SpiSabrium :: *;
import Units :: *;

(* synthesize *)
module sabrium_tiny(SpiSabrium);
   let controller <- mkCore;
   let _core <- mkSpiSabrium(controller);
   return _core;
endmodule

// For code that serves any such build.
module mkTop(SpiSabrium);
   let _core <- sabrium_tiny;
   return _core;
endmodule

endpackage
