// Included at the end of sabrium_server, so it reads the generated registers by name. It drives nothing.
//
// A claim's name starts with that of its proof. Every proof is given the lemmas, as roles.sv says.

// The design starts in any state, in reset. Resets may come again at any time.
reg was_reset = 0;
reg follows = 0;  // the cycle before this one was out of reset
always @(posedge CLK) begin
  was_reset <= 1;
  follows <= was_reset && RST_N;
end
always @* if (!was_reset) assume (!RST_N);

`define CLAIM(name, condition, truth) claim name (.CLK, .applies(was_reset && (condition)), .holds((truth) != 0));
`define ASSUME(condition, holds) always @* if (was_reset && (condition)) assume (holds);
// A register that only the proofs have.
`define GHOST(bits, name, next) reg [bits-1:0] name; always @(posedge CLK) name <= RST_N ? (next) : 0;
`define HOLDS(name, valid, ready, payload) \
  `GHOST(128, name``_offer, {payload, valid && !ready}) \
  `CLAIM(name, name``_offer[0], {payload, valid} == name``_offer)

localparam OFF = 0, TAKING = 1, SERVING = 2, STOPPING = 3, CLEARING = 4, LEAVING = 5;
wire active = queue_mode != OFF;
wire serving = queue_mode == SERVING;

`include "slave.sv"
`include "reads.sv"
`include "writes.sv"

`define OF(name) manager_workers_0_``name
`define CORE(name) controller``name
if (1) begin : worker0
  localparam INDEX = 0;
  `include "core.sv"
  `include "worker.sv"
end
`undef OF
`undef CORE

`define OF(name) manager_workers_1_``name
`define CORE(name) others_0``name
if (1) begin : worker1
  localparam INDEX = 1;
  `include "core.sv"
  `include "worker.sv"
end

`include "manager.sv"
