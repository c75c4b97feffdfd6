"""The simulator of cells, under Verilator, beside the Verilog that a small netlist was mapped from."""

import re
import subprocess

import pytest
from asic_designs import DESIGN, MACRO_LIBERTY, MACRO_MODEL, WRAPPER, tools

from asic.circuit import Circuit
from asic.clock_gate import clock_gate
from asic.liberty import read_library
from asic.mapping import Flow, map_design
from asic.options import read_text
from asic.simulation import Shell, read_netlist
from verif import fabric
from verif.netlist import chosen_operations

WITHOUT_LATCH = """
module sabrium_clock_gate(input CLK, input enable, output gated_clock);
  AND2X2 gate(.A(CLK), .B(enable), .Y(gated_clock));
endmodule
"""
PINS = "CLK(CLK), .RST_N(RST_N), .value(value), .add(add), .write(write)"
BENCH = """
module bench(input CLK, input RST_N, input [7:0] value, input [1:0] add, input write, output [2:0] differs);
  wire [35:0] seen[4];
{instances}
  assign differs = {{seen[3] != seen[0], seen[2] != seen[0], seen[1] != seen[0]}};
endmodule
"""
# The enables also change while the clock is high, as they do behind a flip-flop. 1,000 cycles fill the RAMs.
MAIN = """
#include <cstdio>
#include <random>
#include "Vbench.h"
int main() {
    Vbench bench;
    std::mt19937 random(1);
    int differing = 0;
    for (int cycle = 0; cycle < 2000; cycle++) {
        bench.RST_N = cycle > 1 && random() % 50;
        bench.value = random() & 0xF7; // the macro has more words than its template
        bench.add = random() % 4, bench.write = random() % 2;
        bench.CLK = 0, bench.eval();
        bench.CLK = 1, bench.eval();
        bench.add = random() % 4, bench.eval();
        differing |= cycle > 1000 ? bench.differs : 0;
    }
    printf("%d", differing);
}
"""


@pytest.fixture(scope="module")
def netlists(tmp_path_factory):
    """With clock gates and a macro, with gates that lack their latch, and for an FPGA."""
    yosys, path = tools()
    library, folder = read_library(read_text(path), ""), tmp_path_factory.mktemp("netlists")
    macros = [read_library(MACRO_LIBERTY, "")]
    flows = {
        "sound": Flow(library, clock_gate(library), False, WRAPPER, macros),
        "faulty": Flow(library, WITHOUT_LATCH),
    }
    found = {}
    for name, flow in flows.items():
        map_design(yosys, DESIGN, flow, folder / name)
        module = read_netlist(yosys, DESIGN, flow, folder / name)
        found[name] = module, Circuit(module, library.cells)
    module = fabric.lower(yosys, DESIGN, fabric.synthesise(yosys, DESIGN, folder), folder)
    return found | {"fpga": (module, Circuit(module, {}))}


def test_each_netlist_equals_its_source_but_not_without_the_latches(netlists, tmp_path):
    files = {**DESIGN.logic, **DESIGN.templates, "macro.v": MACRO_MODEL, "main.cpp": MAIN}
    for name, (module, circuit) in netlists.items():
        for file, text in Shell(name, module, circuit).sources.items():
            files[file if file == "cells.cpp" else f"{name}_{file}"] = text.replace("open_netlist", f"open_{name}")
    # The shells' vectors differ in width, so each declares the same C function under its own name.
    for name in ("faulty", "fpga"):
        files[f"{name}_shell.v"] = files[f"{name}_shell.v"].replace("sabrium_cells_settle", f"settle_{name}")
        files[f"{name}_tables.cpp"] += (
            'extern "C" void sabrium_cells_settle(void *, uint8_t, const uint32_t *, uint32_t *);\n'
            f'extern "C" void settle_{name}(void *c, uint8_t p, const uint32_t *i, uint32_t *o)'
            "{ sabrium_cells_settle(c, p, i, o); }\n"
        )
    outputs = ".total(seen[{0}][7:0]), .code(seen[{0}][23:8]), .stored(seen[{0}][31:24]), .address(seen[{0}][35:32])"
    tops = enumerate([DESIGN.top, *netlists])
    files["bench.v"] = BENCH.format(
        instances="\n".join(f"{top} u{i}(.{PINS}, {outputs.format(i)});" for i, top in tops)
    )
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    build = ["verilator", "--cc", "--exe", "--build", "--no-timing", "-Wno-fatal", "-Wno-lint", "--top-module", "bench"]
    subprocess.run([*build, "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0", *files], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "obj_dir/Vbench"], capture_output=True, text=True).stdout == str(0b010)


def test_toggles_are_weighed_by_the_pins_that_a_net_drives(netlists):
    module, circuit = netlists["sound"]
    nets = circuit.tables([], [])[0]
    everywhere = circuit.toggles([1] * nets)
    cells = [cell for cell in module["cells"].values() if re.fullmatch(r"\w+X\d|LATCH", cell["type"])]
    pins = sum(list(cell["port_directions"].values()).count("input") for cell in cells if "SRAM" not in cell["type"])
    assert everywhere.clock == 20 + 2 * 3  # the flip-flops, and each gate's inverter, latch and AND
    assert everywhere.clock + everywhere.data == pins
    (clock,) = module["ports"]["CLK"]["bits"]
    assert circuit.toggles([10 * (net == clock) for net in range(nets)]).clock == 10 * (4 + 2 * 2)


def test_a_netlist_runs_the_smallest_set_of_each_scheme():
    usual, on_agile = ({scheme for scheme, _ in chosen_operations(build, None)} for build in ("compact", "agile"))
    assert usual == {"lightsaber", "dilithium2", "ml-kem-512", "ml-dsa-44"}
    assert on_agile == usual | {"newhope-512", "falcon-512", "slh-dsa-shake-128s"}
    assert chosen_operations("compact", ["saber"]) == [("saber", name) for name in ("keygen", "encaps", "decaps")]
