"""Run each scheme on Yosys's synthesised netlist under Verilator, against PQClean (`make netlist`).

Exits with 1 on a mismatch, and with 2 if the netlist could not be made or simulated.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import sabrium
from bsv.generate.verilog import BSV
from sabrium._backends import simulators
from sabrium._backends.driver import Driver
from sabrium._backends.native import text
from sabrium._backends.simulator_cache import built_library
from sabrium._native import ffi, lib
from vivado.area import Hierarchy
from vivado.yosys import YosysError, find_yosys

from . import cycles
from .operations import OPERATIONS, on_core
from .pqclean import OracleError

_WORK = Path(__file__).resolve().parents[1] / "build/netlist"
_SMALLEST = [name for name, scheme in sabrium.SCHEMES.items() if scheme.level < 3]  # one set of each scheme


def _recipe(build: str) -> simulators.Recipe:
    """The usual simulator, with the netlist in place of the generated Verilog."""
    top, yosys = f"sabrium_{build}", find_yosys()
    print(f"Synthesising {top} with Yosys {yosys.version}", file=sys.stderr)
    files = yosys.simulation_netlist(top, Hierarchy(BSV / "generated").sources(top), _WORK / top)
    recipe = simulators.verilator(build)
    sources = {name: content for name, content in recipe.sources.items() if not name.endswith(".v")}
    sources |= {f"bsv/generated/{path.name}": path.read_bytes() for path in files}
    sources[f"bsv/generated/{build}.f"] = "".join(f"{path.name}\n" for path in files).encode()
    # Optimising so much C++ would take longer than the run.
    steps = [replace(step, command=[word.replace("=-O2", "=-O0") for word in step.command]) for step in recipe.steps]
    return replace(recipe, backend="netlist", sources=sources, steps=steps)


def _open(build: str) -> sabrium.Core:
    backend = ffi.new("sabrium_backend *")
    if cause := lib.sabrium_open_simulator(backend, bytes(built_library(_recipe(build))), 0):
        raise sabrium.BackendError(f"cannot load the netlist's simulator: {text(cause)}")
    return sabrium.Core(Driver(backend), "netlist", build, dual_issue=True)


def _passes(core: sabrium.Core, scheme: str, operation: str) -> bool:
    problems = cycles.pinned_case(core.build, scheme, operation).mismatches(on_core(core))
    if core.last_run.cycles != (pinned := cycles.pinned(core.build, scheme)[operation]):
        problems.append(f"took {core.last_run.cycles} cycles, not {pinned}")
    print(f"{scheme} {operation}: {'; '.join(problems) or f'equals PQClean, in its {pinned:,} cycles'}", flush=True)
    return not problems


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m verif.netlist", description=__doc__)
    parser.add_argument("--build", choices=sabrium.BUILDS, default=sabrium.BUILDS[0])
    parser.add_argument("--scheme", action="append", choices=sabrium.SCHEMES, help="instead of the smallest sets")
    options = parser.parse_args(arguments)
    chosen = [pair for pair in OPERATIONS if pair[0] in (options.scheme or _SMALLEST)]
    try:
        with _open(options.build) as core:
            results = [_passes(core, *pair) for pair in chosen]
    except (YosysError, OracleError, sabrium.Error) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{sum(results)} of {len(results)} operations pass on the netlist")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
