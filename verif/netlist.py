"""Run each scheme on the netlist that Yosys makes for an FPGA, against PQClean (`make netlist`).

Exits with 1 on a mismatch, and with 2 if the netlist could not be made or simulated.
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import sabrium
from asic import FlowError
from asic.circuit import Circuit
from asic.mapping import Design
from asic.simulation import Shell
from sabrium._backends import simulators
from sabrium._backends.driver import Driver
from sabrium._backends.native import text
from sabrium._backends.queue import QueueDriver
from sabrium._backends.simulator_cache import built_library
from sabrium._native import ffi, lib
from sabrium._schemes.approvals import boot
from sabrium_compiler import Target
from vivado.yosys import YosysError, find_yosys

from . import cycles, fabric
from .operations import on_core, operations_of
from .pqclean import OracleError
from .random_cases import random_case
from .sealed_cases import sealed_mismatches

_WORK = Path(__file__).resolve().parents[1] / "build/netlist"
# The shortest operations that use rings, indices and each unit of `items`. Their cycles are not pinned.
_FURTHER = [
    *(("newhope-512", operation) for operation in operations_of("newhope-512")),
    ("falcon-512", "verify"),
    ("slh-dsa-shake-128s", "verify"),
]


def add_scheme_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheme", action="append", choices=sabrium.SCHEMES, help="instead of the smallest sets")


def chosen_operations(build: str, schemes: Sequence[str] | None) -> list[tuple[str, str]]:
    """Those of the named schemes, or else of the smallest set of each scheme that the build runs."""
    with sabrium.open("model", build) as core:
        further = [] if schemes else [(name, operation) for name, operation in _FURTHER if name in core.schemes]
        runnable = {name: scheme for name, scheme in sabrium.SCHEMES.items() if name in core.schemes}
    if lacking := [name for name in schemes or [] if name not in runnable]:
        raise sabrium.InvalidInput(f"the {build} build does not run {lacking[0]}; it runs {', '.join(runnable)}")
    chosen = schemes or [name for name, scheme in runnable.items() if scheme.level < 3]
    return [(name, operation) for name in runnable if name in chosen for operation in operations_of(name)] + further


def netlist_simulator(build: str, files: Mapping[str, str]) -> Path:
    """The usual simulator, with these files in place of the generated Verilog."""
    recipe = simulators.verilator(build)
    sources = {name: content for name, content in recipe.sources.items() if not name.endswith(".v")}
    sources |= {f"bsv/generated/{name}": text.encode() for name, text in files.items()}
    sources[f"bsv/generated/{build}.f"] = "".join(f"{name}\n" for name in files).encode()
    return built_library(replace(recipe, backend="netlist", sources=sources))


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
    is_pinned = scheme in sabrium.SCHEMES
    case = cycles.pinned_case(core.build, scheme, operation) if is_pinned else random_case(scheme, operation, 0, 0)
    problems = [*sealed_mismatches(core, case), *case.mismatches(on_core(core))]
    taken = core.last_run.cycles
    if is_pinned and taken != (pinned := cycles.pinned(core.build, scheme)[operation]):
        problems.append(f"took {taken} cycles, not {pinned}")
    print(f"{scheme} {operation}: {'; '.join(problems) or f'equals PQClean, in {taken:,} cycles'}", flush=True)
    return not problems


def _fpga_simulator(build: str) -> Path:
    design, yosys = Design.of(build), find_yosys()
    print(f"Synthesising {design.top} with Yosys {yosys.version}", file=sys.stderr)
    folder = _WORK / design.top
    module = fabric.lower(yosys, design, fabric.synthesise(yosys, design, folder), folder)
    return netlist_simulator(build, {**design.templates, **Shell(design.top, module, Circuit(module, {})).sources})


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m verif.netlist", description=__doc__)
    parser.add_argument("--build", choices=sabrium.BUILDS, default=sabrium.BUILDS[0])
    add_scheme_option(parser)
    options = parser.parse_args(arguments)
    try:
        chosen = chosen_operations(options.build, options.scheme)
        with open_netlist(options.build, _fpga_simulator(options.build)) as core:
            results = [passes(core, *pair) for pair in chosen]
    except (FlowError, YosysError, OracleError, sabrium.Error) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{sum(results)} of {len(results)} operations pass on the netlist")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
