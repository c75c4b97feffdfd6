// The top of the fast build's Bluesim back end.
package FastHarness;

import Fast :: *;
import Harness :: *;

(* synthesize *)
module mkFastHarness(Empty);
   let core <- sabrium_fast;
   mkHarness(core);
endmodule

endpackage
