"""A core on a 7-series FPGA's cells, in the form that the simulator of standard cells takes.

Yosys's own models say what each carry chain, flip-flop, shift register and DSP does. A LUT is its truth table.
"""

import json
import re
from pathlib import Path

from asic.census import Json
from asic.mapping import Design
from vivado.yosys import SYNTHESIS, Yosys


def synthesise(yosys: Yosys, design: Design, folder: Path) -> str:
    """The netlist's Verilog. Yosys has no model of a block RAM, so the RAM templates stay, and ROMs go into LUTs."""
    commands = [
        *design.read_templates,
        f"read_verilog {' '.join(design.logic)}",
        SYNTHESIS.format(family="xc7", module=design.top) + " -nobram",
        "splitnets",
        "opt_clean -purge",
        "write_verilog -noattr report",
    ]
    return yosys.run(commands, {**design.logic, **design.templates}, folder / "cells")


def lower(yosys: Yosys, design: Design, netlist: str, folder: Path) -> Json:
    """The netlist's top module, of nothing but `$lut`, `$_DFF_P_` and the RAM templates."""
    commands = [
        *design.read_templates,
        "read_verilog -lib +/xilinx/cells_sim.v",
        "read_verilog netlist.v",
        f"hierarchy -purge_lib -top {design.top}",
        "techmap -wb -autoproc -map +/xilinx/cells_sim.v t:* t:LUT? %d",
        "opt -fast -nodffe -nosdff",
        "memory_collect; memory_map; techmap; dffunmap",
        "opt_expr -mux_bool -fine; opt_clean -purge",
        "techmap -map +/gate2lut.v -D LUT_WIDTH=3",
        f"opt_clean -purge; hierarchy -purge_lib -top {design.top}",
        "write_json report",
    ]
    report = yosys.run(commands, {**design.templates, "netlist.v": netlist}, folder / "lowered")
    module: Json = json.loads(report)["modules"][design.top]
    return module | {"cells": {name: _generic(cell) for name, cell in module["cells"].items()}}


def _generic(cell: Json) -> Json:
    if not (lut := re.fullmatch(r"LUT(\d)", cell["type"])):
        return cell
    pins = cell["connections"]
    inputs = [bit for number in range(int(lut[1])) for bit in pins[f"I{number}"]]
    return {
        "type": "$lut",
        "parameters": {"LUT": cell["parameters"]["INIT"]},
        "connections": {"A": inputs, "Y": pins["O"]},
    }
