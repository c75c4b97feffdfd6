// Generated from builds.toml and bsv/top/Top.bsv.in by `make rtl`. Do not edit.
//
// The agile build's top: one core behind its registers.
package Top;

export sabrium_agile, mkTop;

import Sabrium :: *;
import Units :: *;

(* synthesize *)
module sabrium_agile(Sabrium);
   let controller <- mkCore;
   let _core <- mkSabrium(controller);
   return _core;
endmodule

// For code that serves any such build.
module mkTop(Sabrium);
   let _core <- sabrium_agile;
   return _core;
endmodule

endpackage
