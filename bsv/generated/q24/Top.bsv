// Generated from builds.toml and bsv/top/Top.bsv.in by `make rtl`. Do not edit.
//
// The q24 build's top: one core behind its registers.
package Top;

export sabrium_q24, mkTop;

import Sabrium :: *;
import Units :: *;

(* synthesize *)
module sabrium_q24(Sabrium);
   let controller <- mkCore;
   let _core <- mkSabrium(controller);
   return _core;
endmodule

// For code that serves any such build.
module mkTop(Sabrium);
   let _core <- sabrium_q24;
   return _core;
endmodule

endpackage
