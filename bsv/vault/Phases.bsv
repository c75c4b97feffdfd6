// The vault's phases, and how each looks to the host: as a run, as a wipe, or as a core that waits for it.
package Phases;

export Phase(..), isEnclosed, takesIn, shownIn;

import RegisterMap :: *;

typedef enum {
   // The host has the core, as in any build.
   Open,
   Admitting,
   Emptying,
   // An enclosure, in order. Failing is the wipe after a fault of the vault's own.
   Cleaning,
   AwaitingInputs,
   Supplying,
   Running,
   Storing,
   Failing,
   Ended,
   Releasing,
   // From any phase, and on to Releasing.
   Zeroizing
} Phase deriving (Bits, Eq, FShow);

function Bool isEnclosed(Phase phase) = phase != Open && phase != Admitting && phase != Emptying;
function Bool awaitsHost(Phase phase) = phase == Open || phase == AwaitingInputs || phase == Ended;
function Bool isRun(Phase phase) = phase == Admitting || phase == Supplying || phase == Running || phase == Storing;

function Bool takesIn(Phase phase, Command command, Bool coreTakesIt) =
   case (phase)
      Open, AwaitingInputs: coreTakesIt;
      Supplying: (command == Abort);
      Running: (command == Abort && coreTakesIt);
      Ended: (command == WipeWork || command == WipeAll);
      default: False;
   endcase;

// `vaultEndedRun` puts a plain DONE in place of the core's verdict.
function StatusRegister shownIn(Phase phase, StatusRegister core, Bool vaultEndedRun);
   StatusRegister shown = core;
   shown.wiping = core.wiping || !(awaitsHost(phase) || isRun(phase));
   shown.running = !shown.wiping && (core.running || isRun(phase));
   shown.done = awaitsHost(phase) && (core.done || vaultEndedRun);
   if (!awaitsHost(phase) || vaultEndedRun) begin
      shown.pass = False;
      shown.reason = 0;
   end
   return shown;
endfunction

endpackage
