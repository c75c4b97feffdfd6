// The vault's copy of the device secret.
//
// A reset reopens the list of programs, so whoever fills the list must be trusted with the secret. The system says so
// by holding it valid from the reset until the list is locked. After a gap of one cycle, only a reset brings it back.
//
// Scheduling: values come from registers.
package DeviceSecret;

export DeviceSecret, mkDeviceSecret;

import ConfigReg :: *;
import Vector :: *;

import ByteMemory :: *;

typedef Maybe#(Vector#(4, Word)) DeviceSecret;

module mkDeviceSecret#(DeviceSecret offered, Bool locking, Bool zeroizing)(DeviceSecret);
   Reg#(Bool) booting <- mkConfigReg(True);
   Reg#(DeviceSecret) copy <- mkConfigReg(unpack(0));

   (* fire_when_enabled, no_implicit_conditions *)
   rule follow;
      if (!isValid(offered) || locking || zeroizing) booting <= False;
      if (zeroizing) copy <= unpack(0);
      else if (booting && locking && isValid(offered)) copy <= tagged Valid validValue(offered);
   endrule

   return copy;
endmodule

endpackage
