// How a core's status follows its commands. `CONTRACT is proved of the controller, and assumed around it.

localparam START = 1, ABORT = 2, WIPE_WORK = 3, WIPE_ALL = 4;

wire [3:0] life = `CORE(status)[15:12];
localparam RUNS = 4'b1000, WIPES = 4'b0100, RESTS = 4'b0000, ENDED = 4'b0010, PASSED = 4'b0011;
wire runs = life[3], wipes = life[2], has_passed = life[0], is_idle = !runs && !wipes;
wire commanded = `CORE(EN_command);
wire [2:0] order = commanded ? `CORE(command_command) : 0;

`GHOST(4, last_life, life)
`GHOST(4, last_order, {commanded, order})
`GHOST(9, wipe_step, wipes ? wipe_step + 1 : 0)
`GHOST(1, wipes_work, wipes ? wipes_work : runs || order != WIPE_ALL)

`CONTRACT(contract_states, 1, runs + wipes + life[1] + 0 <= 1 && (!has_passed || life == PASSED))
`CONTRACT(contract_reset, !follows, life == WIPES)
`CONTRACT(contract_wipe, follows && last_life == WIPES, wipe_step != 0 ? life == WIPES : life == RESTS || life == ENDED)
`CONTRACT(contract_run, follows && last_life == RUNS, last_order[2:0] == ABORT ? life == WIPES : life != RESTS)
`CONTRACT(contract_rest, follows && last_life[3:2] == 0,
  life == (!last_order[3] ? last_life : last_order[2:0] == START ? RUNS : WIPES))
`CONTRACT(contract_takes, 1, `CORE(takes) == (!wipes && runs == (`CORE(takes_command) == ABORT)))
`CONTRACT(contract_trace, 1, `CORE(trace_running) == runs)
