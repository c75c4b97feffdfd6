"""The sources that let Verilator run a mapped netlist in place of the generated Verilog.

cells.cpp evaluates the cells, which spares Verilator some hundred thousand instances and a clock for each gate. A
Verilog shell around it has the top's ports, and holds the RAMs.
"""

import json
from collections.abc import Mapping
from pathlib import Path

from vivado.yosys import Yosys

from .census import Json
from .circuit import Circuit, nets
from .mapping import Design, Flow, read_black_boxes

_SHELL = """\
module {top}({ports});
  import "DPI-C" function chandle open_netlist(int unsigned seed);
  import "DPI-C" function void sabrium_cells_close(chandle cells);
  import "DPI-C" function void sabrium_cells_settle(chandle cells, bit phase, bit [{last_input}:0] inputs,
                                                    output bit [{last_output}:0] outputs);
  chandle cells = open_netlist($urandom);
  bit phase = 0;
  wire [{last_input}:0] to_cells;
  bit [{last_output}:0] from_cells;
  always @(posedge CLK or negedge CLK) phase <= !phase;
  always_comb sabrium_cells_settle(cells, phase, to_cells, from_cells);
  final sabrium_cells_close(cells);
{connections}
endmodule
"""
_TABLES = """\
#include <cstdint>
static const uint32_t tables[] = {{{words}}};
extern "C" void *sabrium_cells_open(const uint32_t *tables, uint32_t seed);
extern "C" void *open_netlist(uint32_t seed) {{ return sabrium_cells_open(tables, seed); }}
"""


def read_netlist(yosys: Yosys, design: Design, flow: Flow, folder: Path) -> Json:
    """The top module of a mapping's netlist.v, flat."""
    commands = [*read_black_boxes(design, flow), "read_verilog netlist.v", f"hierarchy -purge_lib -top {design.top}"]
    files = {**flow.liberty_files, **design.templates, "netlist.v": (folder / "netlist.v").read_text(encoding="utf-8")}
    report = yosys.run([*commands, "flatten -noscopeinfo", "write_json report"], files, folder / "flat")
    module: Json = json.loads(report)["modules"][design.top]
    return module


class Shell:
    def __init__(self, top: str, module: Json, circuit: Circuit) -> None:
        self._inputs: list[int] = []
        self._outputs: list[int] = []
        self._clock = module["ports"]["CLK"]["bits"]
        ports, lines = [], []
        for name, port in module["ports"].items():
            ports.append(f"{port['direction']} wire [{len(port['bits']) - 1}:0] {name}")
            if port["direction"] == "input":
                lines.append(f"  assign {self._to_cells(port['bits'])} = {name};")
            else:
                lines.append(f"  assign {name} = {self._from_cells(port['bits'])};")
        lines += [self._instance(number, box) for number, box in enumerate(circuit.black_boxes.values())]
        sizes = {"last_input": len(self._inputs) - 1, "last_output": len(self._outputs) - 1}
        self.sources: Mapping[str, str] = {
            "shell.v": _SHELL.format(top=top, ports=", ".join(ports), connections="\n".join(lines), **sizes),
            "tables.cpp": _TABLES.format(words=",".join(map(str, circuit.tables(self._inputs, self._outputs)))),
            "cells.cpp": Path(__file__).with_name("cells.cpp").read_text(encoding="utf-8"),
        }

    def _to_cells(self, bits: list[int | str]) -> str:
        self._inputs += nets(bits)
        return f"to_cells[{len(self._inputs) - len(bits)} +: {len(bits)}]"

    def _from_cells(self, bits: list[int | str]) -> str:
        if bits == self._clock:
            return "CLK"
        self._outputs += nets(bits)
        return f"from_cells[{len(self._outputs) - len(bits)} +: {len(bits)}]"

    def _instance(self, number: int, box: Json) -> str:
        parameters = ", ".join(f".{name}({int(bits, 2)})" for name, bits in box["parameters"].items())
        pins = ", ".join(
            f".{pin}({self._from_cells(bits) if box['port_directions'][pin] == 'input' else self._to_cells(bits)})"
            for pin, bits in box["connections"].items()
            if bits
        )
        return f"  {box['type']} {f'#({parameters}) ' if parameters else ''}ram{number}({pins});"
