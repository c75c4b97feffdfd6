"""Run each scheme on the standard cells against PQClean, with and without clock gating (`make asic-netlist`).

It counts the toggles at the cells' inputs. They are a proxy: they know no capacitance, glitch or RAM. Exits with 1 on a
mismatch, and with 2 if a netlist could not be made or simulated.
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import cffi
from rich import box
from rich.console import Console
from rich.table import Column, Table

import sabrium
from asic import FlowError
from asic.circuit import Circuit, Toggles
from asic.mapping import Design, map_design
from asic.options import add_options, chosen_flow, read_text, work_folder
from asic.simulation import Shell, read_netlist
from vivado.yosys import YosysError, find_yosys

from . import corners
from .netlist import add_scheme_option, chosen_operations, netlist_simulator, open_netlist, passes
from .operations import Case, on_core
from .pqclean import OracleError

Operation = tuple[str, str]


def _simulator(options: argparse.Namespace, is_gated: bool) -> tuple[Circuit, Path]:
    design, flow, folder = Design.of(options.build), chosen_flow(options, is_gated), work_folder(options, is_gated)
    models = {f"macro{number}.v": read_text(path) for number, path in enumerate(options.macro_model)}
    yosys = find_yosys()
    print(f"Mapping {design.top} {'with' if is_gated else 'without'} clock gating", file=sys.stderr)
    map_design(yosys, design, flow, folder)
    module = read_netlist(yosys, design, flow, folder)
    circuit = Circuit(module, flow.library.cells)
    files = {**design.templates, **models, **Shell(design.top, module, circuit).sources}
    return circuit, netlist_simulator(options.build, files)


def _run(build: str, circuit: Circuit, library: Path, chosen: Sequence[Operation]) -> dict[Operation, Toggles]:
    """The toggles of each operation that passes."""
    ffi = cffi.FFI()
    ffi.cdef("const uint64_t *sabrium_cells_toggles(void);")
    counters: Any = ffi.dlopen(str(library))
    counted = {}
    with open_netlist(build, library) as core:
        for operation in chosen:
            before = circuit.toggles(counters.sabrium_cells_toggles())
            if passes(core, *operation):
                counted[operation] = circuit.toggles(counters.sabrium_cells_toggles()) - before
    return counted


def _corners_passed(build: str, library: Path, cases: Sequence[Case]) -> int:
    passed = 0
    with open_netlist(build, library) as core:
        for case in cases:
            problems = case.mismatches(on_core(core))
            print(f"{case}: {'; '.join(problems) or 'as expected'}", flush=True)
            passed += not problems
    return passed


def _show(gated: Mapping[Operation, Toggles], ungated: Mapping[Operation, Toggles]) -> None:
    headings = ["gated: clock", "data", "ungated: clock", "data", "saved"]
    columns = [Column(name, justify="right") for name in headings]
    table = Table("operation", *columns, box=box.SIMPLE, title="Millions of toggles at the cells' inputs (a proxy)")
    for operation in filter(ungated.__contains__, gated):
        counts = [count for run in (gated, ungated) for count in (run[operation].clock, run[operation].data)]
        saved = 1 - sum(counts[:2]) / sum(counts[2:])
        table.add_row(" ".join(operation), *(f"{count / 1e6:,.1f}" for count in counts), f"{saved:.0%}")
    Console(markup=False, highlight=False).print(table)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m verif.asic_netlist", description=__doc__)
    add_options(parser)
    parser.add_argument("--macro-model", action="append", default=[], type=Path, metavar="FILE.v", help="of the macros")
    parser.add_argument("--gated-only", action="store_true", help="leave out the netlist without gating")
    parser.add_argument("--corners", action="store_true", help="also run the schemes' corner cases, with gating")
    add_scheme_option(parser)
    options = parser.parse_args(arguments)
    if options.macro_liberty and not options.macro_model:
        parser.error("to simulate macros, name their Verilog with --macro-model")
    try:
        chosen = chosen_operations(options.build, options.scheme)
        simulators = [_simulator(options, is_gated) for is_gated in ([True] if options.gated_only else [True, False])]
        runs = [_run(options.build, circuit, library, chosen) for circuit, library in simulators]
        cases = corners.load({scheme for scheme, _ in chosen}) if options.corners else []
        corners_passed = _corners_passed(options.build, simulators[0][1], cases)
    except (FlowError, YosysError, OracleError, OSError, sabrium.Error) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    if not options.gated_only:
        _show(*runs)
    passed, total = sum(map(len, runs)) + corners_passed, len(chosen) * len(runs) + len(cases)
    print(f"{passed} of {total} runs pass on the standard cells")
    return 0 if passed == total else 1


if __name__ == "__main__":
    sys.exit(main())
