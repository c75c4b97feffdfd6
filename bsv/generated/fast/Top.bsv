// Generated from builds.toml and bsv/top/Top.bsv.in by `make rtl`. Do not edit.
//
// The fast build's top: one core behind its registers.
package Top;

export sabrium_fast, mkTop;

import Sabrium :: *;
import Units :: *;

(* synthesize *)
module sabrium_fast(Sabrium);
   let controller <- mkCore;
   let _core <- mkSabrium(controller);
   return _core;
endmodule

// For code that serves any such build.
module mkTop(Sabrium);
   let _core <- sabrium_fast;
   return _core;
endmodule

endpackage
