// The top of the Bluesim back end, for a build of one core.
package Harness;

export mkHarness;

import HostPort :: *;
import Top :: *;

(* synthesize *)
module mkHarness(Empty);
   let core <- mkTop;
   mkHostPort(core);
endmodule

endpackage
