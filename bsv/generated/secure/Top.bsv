// Generated from builds.toml and bsv/top/VaultedTop.bsv.in by `make rtl`. Do not edit.
//
// The secure build's top: one core behind a vault and its registers.
package Top;

export sabrium_secure, mkTop;

import Units :: *;
import Vaulted :: *;

(* synthesize *)
module sabrium_secure(Vaulted);
   let controller <- mkCore;
   let _core <- mkVaulted(controller);
   return _core;
endmodule

// For code that serves any such build.
module mkTop(Vaulted);
   let _core <- sabrium_secure;
   return _core;
endmodule

endpackage
