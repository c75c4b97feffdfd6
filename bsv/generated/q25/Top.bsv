// Generated from builds.toml and bsv/top/Top.bsv.in by `make rtl`. Do not edit.
//
// The q25 build's top: one core behind its registers.
package Top;

export sabrium_q25, mkTop;

import Sabrium :: *;
import Units :: *;

(* synthesize *)
module sabrium_q25(Sabrium);
   let controller <- mkCore;
   let _core <- mkSabrium(controller);
   return _core;
endmodule

// For code that serves any such build.
module mkTop(Sabrium);
   let _core <- sabrium_q25;
   return _core;
endmodule

endpackage
