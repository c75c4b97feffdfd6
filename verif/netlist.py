"""Run each scheme on Yosys's synthesised netlist under Verilator, against PQClean (`make netlist`).

Exits with 1 on a mismatch, and with 2 if the netlist could not be made or simulated.
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import sabrium
from bsv.generate.verilog import BSV
from sabrium._backends import simulators
from sabrium._backends.driver import Driver
from sabrium._backends.native import text
from sabrium._backends.queue import QueueDriver
from sabrium._backends.simulator_cache import built_library
from sabrium._native import ffi, lib
from sabrium._schemes.approvals import boot
from sabrium_compiler import Target
from vivado.hierarchy import Hierarchy
from vivado.yosys import YosysError, find_yosys

from . import cycles
from .operations import on_core, operations_of
from .pqclean import OracleError
from .sealed_cases import sealed_mismatches

_WORK = Path(__file__).resolve().parents[1] / "build/netlist"


def add_scheme_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheme", action="append", choices=sabrium.SCHEMES, help="instead of the smallest sets")


def chosen_operations(build: str, schemes: Sequence[str] | None) -> list[tuple[str, str]]:
    """Those of the named schemes, or else of the smallest set of each scheme that the build runs."""
    with sabrium.open("model", build) as core:
        runnable = {name: scheme for name, scheme in sabrium.SCHEMES.items() if name in core.schemes}
    if lacking := [name for name in schemes or [] if name not in runnable]:
        raise sabrium.InvalidInput(f"the {build} build does not run {lacking[0]}; it runs {', '.join(runnable)}")
    chosen = schemes or [name for name, scheme in runnable.items() if scheme.level < 3]
    return [(name, operation) for name in runnable if name in chosen for operation in operations_of(name)]


def netlist_recipe(build: str, files: Mapping[str, bytes]) -> simulators.Recipe:
    """The usual simulator, with these files in place of the generated Verilog."""
    recipe = simulators.verilator(build)
    sources = {name: content for name, content in recipe.sources.items() if not name.endswith(".v")}
    sources |= {f"bsv/generated/{name}": content for name, content in files.items()}
    sources[f"bsv/generated/{build}.f"] = "".join(f"{name}\n" for name in files).encode()
    return replace(recipe, backend="netlist", sources=sources)


def open_netlist(build: str, library: Path) -> sabrium.Core:
    backend = ffi.new("sabrium_backend *")
    if cause := lib.sabrium_open_simulator(backend, bytes(library), 0):
        raise sabrium.BackendError(f"cannot load the netlist's simulator: {text(cause)}")
    driver = QueueDriver(backend) if Target.named(build).queued_cores else Driver(backend)
    core = sabrium.Core(driver, "netlist", build, dual_issue=True)
    if driver.vault:
        boot(core, [])
    return core


def passes(core: sabrium.Core, scheme: str, operation: str) -> bool:
    case = cycles.pinned_case(core.build, scheme, operation)
    problems = [*sealed_mismatches(core, case), *case.mismatches(on_core(core))]
    if core.last_run.cycles != (pinned := cycles.pinned(core.build, scheme)[operation]):
        problems.append(f"took {core.last_run.cycles} cycles, not {pinned}")
    print(f"{scheme} {operation}: {'; '.join(problems) or f'equals PQClean, in its {pinned:,} cycles'}", flush=True)
    return not problems


def _fpga_recipe(build: str) -> simulators.Recipe:
    top, yosys = f"sabrium_{build}", find_yosys()
    print(f"Synthesising {top} with Yosys {yosys.version}", file=sys.stderr)
    files = yosys.simulation_netlist(top, Hierarchy(BSV / "generated").sources(top), _WORK / top)
    recipe = netlist_recipe(build, {path.name: path.read_bytes() for path in files})
    # Optimising so much C++ would take longer than the run.
    steps = [replace(step, command=[word.replace("=-O2", "=-O0") for word in step.command]) for step in recipe.steps]
    return replace(recipe, steps=steps)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m verif.netlist", description=__doc__)
    parser.add_argument("--build", choices=sabrium.BUILDS, default=sabrium.BUILDS[0])
    add_scheme_option(parser)
    options = parser.parse_args(arguments)
    try:
        chosen = chosen_operations(options.build, options.scheme)
        with open_netlist(options.build, built_library(_fpga_recipe(options.build))) as core:
            results = [passes(core, *pair) for pair in chosen]
    except (YosysError, OracleError, sabrium.Error) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{sum(results)} of {len(results)} operations pass on the netlist")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
