// What is assumed of a core, whose outputs are otherwise free, and what the manager owes it (Controller.bsv).

localparam START = 1, ABORT = 2, WIPE_WORK = 3, WIPE_ALL = 4;

wire commanded = `CORE($EN_command);
wire [2:0] command = `CORE($command_command);
wire puts = `CORE($EN_message_put);

(* anyseq *) wire ends, faults, passes, hungers;
(* anyseq *) wire [6:0] consumed;
(* anyseq *) wire [15:0] some_lapses;
reg running, wiping, done, done_after_wipe, pass, hungry;
reg [5:0] pieces;
// Between two pieces, a core stops being hungry only so often.
reg [15:0] lapses;

wire stops = running && (faults || (commanded && command == ABORT));
wire [6:0] offered = pieces + puts;
wire [6:0] filled = consumed <= offered ? offered - consumed : 0;
wire stays_hungry = running && !stops && !ends && filled == 0 && (hungers || (hungry && lapses == 0));

always @(posedge CLK) begin
  if (wiping) begin
    if (ends) {wiping, done} <= {1'b0, done_after_wipe};
  end else if (running) begin
    if (stops) {running, wiping, done_after_wipe} <= 3'b011;
    else if (ends) {running, done, pass} <= {2'b01, passes};
  end else if (commanded) {running, wiping, done, done_after_wipe, pass} <= {command == START, command != START, 3'b0};
  pieces <= wiping ? 0 : filled[6] ? 63 : filled;
  hungry <= stays_hungry && !puts;
  lapses <= puts || !running ? some_lapses : lapses - (hungry && !stays_hungry && lapses != 0);
  if (!RST_N) {running, wiping, done, done_after_wipe, pass, hungry} <= 6'b010000;
end

`ASSUME(1, `CORE($status)[15:12] == {running, wiping, done, pass} && `CORE($status)[9] == hungry)
`ASSUME(1, `CORE($message_room) == 63 - pieces)

`CLAIM(lemma_jobs_core, 1, 2'(running) + wiping + done <= 1 && (!pass || done) && (!hungry || (running && pieces == 0)))
`CLAIM(lemma_jobs_core_run, running, !done_after_wipe)

wire is_ours = active || INDEX != 0;
`CLAIM(cores_take_the_command, is_ours && commanded, !wiping && running == (command == ABORT))
`CLAIM(cores_have_room, is_ours && puts, pieces != 63)
`CLAIM(cores_are_idle_for_transfers,
  is_ours && (`CORE($EN_writeProgram) || `CORE($EN_bytes_write) || `CORE($EN_bytes_request)), !running && !wiping)
