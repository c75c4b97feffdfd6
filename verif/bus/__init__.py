"""Benches that drive the generated Verilog on Icarus, through cocotbext-axi's AXI4-Lite master."""
