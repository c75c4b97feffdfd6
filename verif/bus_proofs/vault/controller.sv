// Included at the end of the controller's module, with its engines cut out.

`include "macros.sv"

`define CORE(port) port
`define CONTRACT(name, condition, truth) `CLAIM(name, condition, truth)
`include "contract.sv"

`CLAIM(contract_counts_the_wipe, 1, wipeStep == wipe_step && (wipes || wipe_step == 0) && wipingAll == (wipes && !wipes_work))
