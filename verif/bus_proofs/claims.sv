// Included at the end of sabrium_server, so it reads the generated registers by name. It drives nothing.
//
// A claim's name starts with that of its proof. Every proof is given the lemmas, as roles.sv says.

`include "macros.sv"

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
