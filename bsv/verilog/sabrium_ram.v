// A RAM with one read port and one write port, in the form that synthesis tools map to block or distributed RAM.
// The core never reads and writes one address in one cycle, so no bypass logic is needed (no_rw_check).
module sabrium_ram #(
    parameter ADDRESS_BITS = 1,
    parameter DATA_BITS = 1
) (
    input wire CLK,
    input wire read_enable,
    input wire [ADDRESS_BITS-1:0] read_address,
    output reg [DATA_BITS-1:0] read_data,
    input wire write_enable,
    input wire [ADDRESS_BITS-1:0] write_address,
    input wire [DATA_BITS-1:0] write_data
);
  (* no_rw_check *) reg [DATA_BITS-1:0] words[0:(1<<ADDRESS_BITS)-1];

  always @(posedge CLK) begin
    if (read_enable) read_data <= words[read_address];
    if (write_enable) words[write_address] <= write_data;
  end
endmodule
