// The words in which claims are written.

// The design starts in any state, in reset. Resets may come again at any time.
reg was_reset;
reg follows;  // the cycle before this one was out of reset
`ifndef FROM_ANY_STATE
initial {was_reset, follows} = 0;
`endif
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
