"""Run seeded random programs on the model and on the RTL: scheduled or not, with dual issue on and off."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import sabrium
from sabrium._bench.workers import on_cores
from sabrium._tools.shell.outputs import Output, Outputs
from sabrium_compiler import Target

from ..command_line import positive, progress_bar
from .comparison import Case, judge

_COMMAND = "-m verif.random_programs"
_FAILURES_SHOWN = 5


def _run(options: argparse.Namespace) -> int:
    numbers = range(options.count) if options.replay is None else [options.replay]
    cases = [Case(options.seed, number, options.quick, Target.named(options.build)) for number in numbers]
    if options.save:
        _save(cases[0], options.save)
    failed = runs = cycles = 0
    with (
        on_cores(judge, "verilator", options.build, min(options.jobs, len(cases))) as judge_all,
        progress_bar() as progress,
    ):
        for verdict in progress.track(judge_all(cases), len(cases), description="Comparing"):
            runs, cycles = runs + len(verdict.cycles), cycles + sum(verdict.cycles.values())
            if verdict.mismatches and (failed := failed + 1) <= _FAILURES_SHOWN:
                print(f"MISMATCH in program {verdict.case.number}", *verdict.mismatches, sep="\n  ")
                replay = f"--build {options.build} --seed {options.seed} --replay {verdict.case.number}"
                print(f"  replay: {shlex.quote(sys.executable)} {_COMMAND} {replay}", flush=True)
    print(
        f"{len(cases) - failed:,} of {len(cases):,} programs agree "
        f"(build {options.build}, seed {options.seed}; {runs:,} runs, {cycles:,} cycles)"
    )
    return 1 if failed else 0


def _save(case: Case, folder: Path) -> None:
    files = {Output(folder / "random.sasm", "source", assembly=True): case.source().encode()}
    files |= {Output(folder / name, f"input {name}"): content for name, content in case.inputs().items()}
    Outputs(*files, force=False).write(*files.values())


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog=f"python {_COMMAND}", description=__doc__)
    add = parser.add_argument
    add("--count", type=positive, default=100, metavar="N", help="programs (default: %(default)s)")
    add("--seed", type=int, default=0, help="picks the set of programs (default: %(default)s)")
    add("--jobs", type=positive, default=2, metavar="N", help="processes (default: %(default)s)")
    add("--build", choices=sabrium.BUILDS, default=sabrium.BUILDS[0], help="default: %(default)s")
    add("--quick", action="store_true", help="compare only the results of the literal and scheduled layouts")
    add("--replay", type=int, metavar="PROGRAM", help="run only the program with this number")
    add("--save", type=Path, metavar="FOLDER", help="with --replay, write its source and input there")
    options = parser.parse_args(arguments)
    if options.save and options.replay is None:
        parser.error("--save needs --replay")
    try:
        return _run(options)
    except sabrium.Error as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
