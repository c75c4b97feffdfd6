// Checks that Verilator, Bluesim and any other simulator run in every cycle, and that synthesis leaves out.
package Assertion;

export mkAssertion, atMostOne;

import Vector :: *;

// Ends the simulation, with the claim on standard error, in a cycle in which it `applies` but not `holds`.
module mkAssertion#(String claim, Bool applies, Bool holds)(Empty);
   // The `doc` reaches the Verilog, where it lets Verilator pass over the `#0` that bsc puts before a system task.
   (* fire_when_enabled, no_implicit_conditions, doc = "verilator timing_off" *)
   rule report (applies && !holds);
      $fdisplay(stderr, "assertion failed in %m: " + claim);
      $finish(1);
   endrule
endmodule

function Bool atMostOne(Vector#(n, Bool) events) = (pack(events) & (pack(events) - 1)) == 0;

endpackage
