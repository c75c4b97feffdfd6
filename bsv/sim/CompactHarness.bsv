// The top of the compact build's Bluesim back end.
package CompactHarness;

import Compact :: *;
import Harness :: *;

(* synthesize *)
module mkCompactHarness(Empty);
   let core <- sabrium_compact;
   mkHarness(core);
endmodule

endpackage
