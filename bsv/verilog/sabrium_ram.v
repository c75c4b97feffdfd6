// A RAM with one read port and one write port, in the form that synthesis tools map to block or distributed RAM.
// Each of a word's PARTS has its own write enable. A word of several parts that is read as it is written must give its
// old value. The core never does that to a word of one part, which so needs no bypass logic (no_rw_check).
module sabrium_ram #(
    parameter ADDRESS_BITS = 1,
    parameter DATA_BITS = 1,
    parameter PARTS = 1
) (
    input wire CLK,
    input wire read_enable,
    input wire [ADDRESS_BITS-1:0] read_address,
    output reg [DATA_BITS-1:0] read_data,
    input wire [PARTS-1:0] write_enable,
    input wire [ADDRESS_BITS-1:0] write_address,
    input wire [DATA_BITS-1:0] write_data
);
  localparam PART_BITS = DATA_BITS / PARTS;
  localparam WHOLE_WORDS = PARTS == 1;  // Icarus takes a name in an attribute, but no expression

  (* no_rw_check = WHOLE_WORDS *) reg [DATA_BITS-1:0] words[0:(1<<ADDRESS_BITS)-1];
  integer part;

  always @(posedge CLK) begin
    if (read_enable) read_data <= words[read_address];
    for (part = 0; part < PARTS; part = part + 1)
      if (write_enable[part]) words[write_address][part*PART_BITS+:PART_BITS] <= write_data[part*PART_BITS+:PART_BITS];
  end
endmodule
