// A RAM with one port. In a cycle the core reads it, writes it, or does neither. Each of a word's PARTS has its own
// write enable. read_data holds until the next read, through any writes.
module sabrium_single_port_ram #(
    parameter ADDRESS_BITS = 1,
    parameter DATA_BITS = 1,
    parameter PARTS = 1
) (
    input wire CLK,
    input wire [ADDRESS_BITS-1:0] address,
    input wire read_enable,
    output reg [DATA_BITS-1:0] read_data,
    input wire [PARTS-1:0] write_enable,
    input wire [DATA_BITS-1:0] write_data
);
  localparam PART_BITS = DATA_BITS / PARTS;

  (* no_rw_check *) reg [DATA_BITS-1:0] words[0:(1<<ADDRESS_BITS)-1];
  integer part;

  always @(posedge CLK) begin
    if (read_enable) read_data <= words[address];
    for (part = 0; part < PARTS; part = part + 1)
      if (write_enable[part]) words[address][part*PART_BITS+:PART_BITS] <= write_data[part*PART_BITS+:PART_BITS];
  end
endmodule
