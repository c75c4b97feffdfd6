// The top of the Bluesim back end, for a build with a vault. Its pins reach the C that also drives them under Verilator
// (host/backends/vault_pins.c).
package VaultedHarness;

export mkHarness;

import HostPort :: *;
import Top :: *;
import Vaulted :: *;

typedef struct {
   Bool zeroize;
   Bool secretIsValid;
   Bool entropyIsValid;
   Bit#(32) entropy;
} ToVault deriving (Bits);

import "BDPI" sabrium_vault_cycle = function ActionValue#(ToVault) vaultCycle(Bool entropyIsWanted);
import "BDPI" sabrium_vault_secret = function ActionValue#(Bit#(256)) deviceSecret;

(* synthesize *)
module mkHarness(Empty);
   Vaulted core <- mkTop;
   mkHostPort(core.host);

   (* fire_when_enabled, no_implicit_conditions *)
   rule drive;
      let pins <- vaultCycle(core.entropy_ready);
      let secret <- deviceSecret;
      core.pins(secret, pins.secretIsValid, pins.entropy, pins.entropyIsValid, pins.zeroize);
   endrule
endmodule

endpackage
