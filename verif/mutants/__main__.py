"""Plant faults, and check that the tests notice each.

Exits with 1 if a fault survives, and with 2 if one could not be planted or judged.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from bsv.generate import GenerateError
from bsv.generate.bsc import require_bsc
from sabrium import BUILDS

from . import MutantError, switches
from .checkout import copied_checkout, failure_in
from .table import Mutant, mutants


def _is_caught(folder: Path, fault: Mutant) -> bool:
    failures = {tests: failure_in(folder, fault.build, tests, fault.assertion) for tests in fault.tests}
    verdicts = (f"caught by {failure}" if failure else f"SURVIVED {tests}" for tests, failure in failures.items())
    print(f"{fault.name}: {', '.join(verdicts)}", flush=True)
    return all(failures.values())


def _require_passing(folder: Path, build: str, faults: Sequence[Mutant]) -> None:
    """Otherwise a mistake in the switches would make every fault seem to be caught."""
    selections = sorted({tests.partition(" ") for fault in faults for tests in fault.tests})
    for file in dict.fromkeys(file for file, _, _ in selections):
        keywords = " or ".join(f"({words or 'test'})" for each, _, words in selections if each == file)
        if failure := failure_in(folder, build, f"{file} {keywords}"):
            raise MutantError(f"{failure} fails with no fault switched on")


def _verdicts_in_hardware(build: str, faults: Sequence[Mutant]) -> Iterator[bool]:
    require_bsc()
    with copied_checkout() as folder:
        switches.install(folder, build, faults)
        _require_passing(folder, build, faults)
        for number, fault in enumerate(faults, 1):
            switches.switch_on(folder, number)
            yield _is_caught(folder, fault)


def _verdicts(faults: Sequence[Mutant]) -> Iterator[bool]:
    for fault in faults:
        if not fault.is_in_hardware:
            with copied_checkout() as folder:
                (folder / fault.file).write_text(fault.planted(), encoding="utf-8")
                yield _is_caught(folder, fault)
    for build in BUILDS:
        if switched := [fault for fault in faults if fault.is_in_hardware and fault.build == build]:
            yield from _verdicts_in_hardware(build, switched)


def main(arguments: Sequence[str] | None = None) -> int:
    known = {fault.name: fault for fault in mutants()}
    parser = argparse.ArgumentParser(prog="python -m verif.mutants", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these faults")
    parser.add_argument("--build", choices=BUILDS, help="only this build's faults")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"there is no fault named {unknown[0]!r}; choose from {', '.join(known)}")
    chosen = [
        known[name] for name in dict.fromkeys(options.names or known) if options.build in (None, known[name].build)
    ]
    if not chosen:
        parser.error(f"none of these faults is the {options.build} build's")
    try:
        caught = sum(_verdicts(chosen))
    except (MutantError, GenerateError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{caught} of {len(chosen)} planted faults were caught")
    return 0 if caught == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
