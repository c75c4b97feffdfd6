// What every bench needs. A bench passes only if it prints the line PASS, so each failure ends the simulation first.
package Testing;

export mkWatchdog, expectEqual, expectTrue, fail, pass;

function Action fail(Fmt message) = action
   $display($format("FAIL: ") + message);
   $finish(1);
endaction;

// Call it in a cycle of its own, after the last check.
Action pass = action
   $display("PASS");
   $finish(0);
endaction;

function Action expectTrue(String what, Bool holds) = action
   if (!holds) fail($format("%s", what));
endaction;

function Action expectEqual(String what, t actual, t expected) provisos (Eq#(t), FShow#(t)) = action
   if (actual != expected) fail($format("%s: got ", what) + fshow(actual) + $format(", expected ") + fshow(expected));
endaction;

// Fails a bench that is still running after `limit` cycles.
module mkWatchdog#(Integer limit)(Empty);
   Reg#(UInt#(32)) cycles <- mkReg(0);

   (* fire_when_enabled, no_implicit_conditions *)
   rule watch;
      cycles <= cycles + 1;
      if (cycles == fromInteger(limit)) fail($format("still running after %0d cycles", cycles));
   endrule
endmodule

endpackage
