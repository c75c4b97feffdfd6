"""Runs the C library beside PQClean on the simulated system: make soc"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sabrium import SCHEMES, Error, InvalidInput
from sabrium._schemes.catalogue import any_scheme
from sabrium._tools.shell.command import run
from verif.pqclean import OracleError

from .compiling import built_firmware, installed_library
from .results import HEADINGS, Result, faults_in, results_in
from .simulator import Simulator
from .system import Elaborated

_USUAL = ("saber", "dilithium3", "ml-kem-768", "ml-dsa-65")
_WIDTHS = (11, 9, 10, 7, 4, 6, 9, 5, 6, 5, 6)


def _print_row(cells: tuple[str, ...]) -> None:
    aligned = (cell.ljust(_WIDTHS[i]) if i < 2 else cell.rjust(_WIDTHS[i]) for i, cell in enumerate(cells))
    print("  ".join(aligned), flush=True)


def compare(
    names: Annotated[
        list[str] | None,
        typer.Option("--scheme", metavar="NAME", help=f"Can be repeated. By default: {', '.join(_USUAL)}."),
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Run all twelve schemes.")] = False,
) -> None:
    """Run each operation on the core and with PQClean's C, on one VexRiscv, and compare the bytes and the cycles.

    The status is 1 if any result differs or any goal is missed.
    """
    if every and names:
        raise InvalidInput("give --all or --scheme, not both")
    schemes = [any_scheme(name) for name in (SCHEMES if every else names or _USUAL)]
    if others := [scheme.name for scheme in schemes if scheme.name not in SCHEMES]:
        raise InvalidInput(f"the system's core does not run {others[0]}; choose from {', '.join(SCHEMES)}")

    folder, system = Path("build/soc").absolute(), Elaborated()
    library = installed_library(folder)
    try:
        firmwares = {each: built_firmware(each, system, library, folder / each.name) for each in schemes}
    except OracleError as error:
        raise Error(str(error)) from None
    simulator = Simulator(system)

    results: list[Result] = []
    _print_row(HEADINGS)
    for scheme, firmware in firmwares.items():
        for result in results_in(simulator.run(firmware), scheme):
            _print_row(result.cells)
            results.append(result)
    if faults := faults_in(results):
        sys.exit("\n".join(faults))
    interrupts = sum(result.interrupts for result in results)
    print(f"All {len(results)} operations match and meet their goals. The core's interrupt came {interrupts} times.")


run(compare)
