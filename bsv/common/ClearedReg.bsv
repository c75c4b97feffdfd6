// The register that a wipe can reach. It has no reset of its own: wipe-all follows every reset.
//
// Scheduling: reads see the value at the start of the cycle and never order rules.
package ClearedReg;

export mkClearedReg;

import ConfigReg :: *;

// Becomes zero, and ignores writes, in any cycle in which `clear` holds.
module mkClearedReg#(Bool clear)(Reg#(t)) provisos (Bits#(t, size));
   (* hide *)
   Reg#(t) _value <- mkConfigRegU;
   RWire#(t) next <- mkRWire;

   (* fire_when_enabled, no_implicit_conditions *)
   rule update (clear || isValid(next.wget));
      _value <= clear ? unpack(0) : validValue(next.wget);
   endrule

   method t _read = _value;
   method Action _write(t x) = next.wset(x);
endmodule

endpackage
