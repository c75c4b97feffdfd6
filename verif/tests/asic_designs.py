"""A small design with all that the standard-cell flow must handle, and a macro for its RAMs."""

import pytest

from asic import FlowError
from asic.default_library import default_library
from asic.mapping import Design
from bsv.generate.verilog import BSV
from vivado.yosys import YosysError, find_yosys

# 8 flip-flops with an enable and a reset that overrides it, twice; and 4 without an enable.
LOGIC = """
module mkSum(input CLK, input RST_N, input add, input [7:0] value, output reg [7:0] sum, output reg unused);
  always @(posedge CLK) if (!RST_N) sum <= 0; else if (add) sum <= sum + value;
  always @(posedge CLK) unused <= add;
endmodule

module sabrium_compact(input CLK, input RST_N, input [7:0] value, input [1:0] add, input write,
                       output [7:0] total, output [15:0] code, output [7:0] stored, output reg [3:0] address);
  wire [7:0] first;
  always @(posedge CLK) address <= value[3:0];
  mkSum left(.CLK(CLK), .RST_N(RST_N), .add(add[0]), .value(value), .sum(first), .unused());
  mkSum right(.CLK(CLK), .RST_N(RST_N), .add(add[1]), .value(first), .sum(total), .unused());
  sabrium_ram #(.ADDRESS_BITS(4), .DATA_BITS(16), .PARTS(2)) programs_0(.CLK(CLK), .read_enable(!write),
    .read_address(address), .read_data(code), .write_enable(add), .write_address(first[3:0]),
    .write_data({total, value}));
  one_port #(.WORDS(12)) words(.CLK(CLK), .write(write), .at(address), .in(total), .out(stored));
endmodule
"""
ONE_PORT = """
module one_port #(parameter WORDS = 2) (input CLK, input write, input [3:0] at, input [7:0] in, output reg [7:0] out);
  reg [7:0] words[0:WORDS-1];
  always @(posedge CLK) if (write) words[at] <= in; else out <= words[at];
endmodule
"""
TEMPLATES = {"sabrium_ram.v": (BSV / "verilog/sabrium_ram.v").read_text(), "one_port.v": ONE_PORT}
DESIGN = Design("sabrium_compact", {"logic_of_top.v": LOGIC}, TEMPLATES)

WRAPPER = """
module one_port #(parameter WORDS = 2) (input CLK, input write, input [3:0] at, input [7:0] in, output [7:0] out);
  SRAM16X8 macro(.CK(CLK), .WEN(!write), .A(at), .D(in), .Q(out));
endmodule
"""
MACRO_LIBERTY = """
library(macros) {
  delay_model : table_lookup; time_unit : "1ns"; capacitive_load_unit(1, pf);
  input_threshold_pct_rise : 50; input_threshold_pct_fall : 50;
  output_threshold_pct_rise : 50; output_threshold_pct_fall : 50;
  slew_lower_threshold_pct_rise : 20; slew_lower_threshold_pct_fall : 20;
  slew_upper_threshold_pct_rise : 80; slew_upper_threshold_pct_fall : 80;
  type(nibble) { base_type : array; data_type : bit; bit_width : 4; bit_from : 3; bit_to : 0; downto : true; }
  type(octet) { base_type : array; data_type : bit; bit_width : 8; bit_from : 7; bit_to : 0; downto : true; }
  cell(SRAM16X8) {
    area : 5000;
    pin(CK) { direction : input; clock : true; }
    pin(WEN) { direction : input; }
    bus(A) { bus_type : nibble; direction : input; }
    bus(D) { bus_type : octet; direction : input; }
    bus(Q) {
      bus_type : octet; direction : output;
      timing() {
        related_pin : "CK"; timing_type : rising_edge;
        cell_rise(scalar) { values("40"); } cell_fall(scalar) { values("40"); }
        rise_transition(scalar) { values("0.1"); } fall_transition(scalar) { values("0.1"); }
      }
    }
  }
}
"""
MACRO_MODEL = """
module SRAM16X8(input CK, input WEN, input [3:0] A, input [7:0] D, output reg [7:0] Q);
  reg [7:0] words[0:15];
  always @(posedge CK) if (WEN) Q <= words[A]; else words[A] <= D;
endmodule
"""


def tools():
    """Yosys and the default library, or the test is skipped."""
    try:
        return find_yosys(), default_library()
    except (FlowError, YosysError) as error:
        pytest.skip(str(error))
