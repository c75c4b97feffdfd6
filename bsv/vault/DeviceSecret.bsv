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
import Maybes :: *;

typedef Maybe#(Vector#(4, Word)) DeviceSecret;

module mkDeviceSecret#(DeviceSecret offered, Bool locking, Bool zeroizing)(DeviceSecret);
   Reg#(Bool) booting <- mkConfigReg(True);
   // Not one Maybe: to bsc an Invalid's bits are free, and it would fill them from the pins instead of erasing them.
   Reg#(Bool) held <- mkConfigReg(False);
   Reg#(Vector#(4, Word)) copy <- mkConfigReg(replicate(0));

   (* fire_when_enabled, no_implicit_conditions *)
   rule follow;
      if (!isValid(offered) || locking || zeroizing) booting <= False;
      if (zeroizing || (booting && locking && isValid(offered))) begin
         held <= !zeroizing;
         copy <= zeroizing ? replicate(0) : validValue(offered);
      end
   endrule

   return validIf(held, copy);
endmodule

endpackage
