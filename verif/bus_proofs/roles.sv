// Claims are instances, since Yosys gives an assertion's label no scope. A proof turns lemmas into premises.

module claim (input wire CLK, input wire applies, input wire holds);
  always @* if (applies) assert (holds);
endmodule

module premise (input wire CLK, input wire applies, input wire holds);
  always @* if (applies) assume (holds);
endmodule

// Lemmas lean on each other, so in their own proofs each is given only for the cycle before.
module hypothesis (input wire CLK, input wire applies, input wire holds);
  reg held = 1;
  always @(posedge CLK) held <= !applies || holds;
  always @* assume (held);
endmodule

// A claim that could apply in no state, given all the others, would say nothing.
module witness (input wire CLK, input wire applies, input wire holds);
  always @* if (applies) assume (holds);
  always @* cover (applies);
endmodule
