"""Run seeded random cases of every operation on the core, and compare each with PQClean."""

import argparse
import shlex
import shutil
import statistics
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rich.progress import Progress

import sabrium
from sabrium._bench.workers import on_cores
from sabrium._schemes.catalogue import ALL_SCHEMES, require_scheme, schemes_of
from sabrium_compiler import Target

from . import pqclean
from .command_line import positive, progress_bar
from .operations import OPERATIONS, on_core, operations_of
from .random_cases import damages_of, random_case
from .sealed_cases import sealed_mismatches

_MISMATCHES_SHOWN = 3  # for each operation
_CASES = 10
# Where a case takes a simulator from seconds to many minutes.
_FEWER_CASES = {
    ("frodokem", "keygen"): 1,
    ("frodokem", "encaps"): 2,
    ("frodokem", "decaps"): 3,
    ("slh-dsa", "keygen"): 1,
    ("slh-dsa", "sign"): 1,
    ("slh-dsa", "verify"): 4,
}


@dataclass(frozen=True)
class Job:
    backend: str
    build: str
    seed: int
    scheme: str
    operation: str
    number: int

    def replay_command(self) -> str:
        return (
            f"{shlex.quote(sys.executable)} -m verif.regress --backend {self.backend} --build {self.build} "
            f"--seed {self.seed} --scheme {self.scheme} --operation {self.operation} --replay {self.number}"
        )


@dataclass(frozen=True)
class Verdict:
    job: Job
    mismatches: list[str]
    cycles: int | None = None


def _judge(core: sabrium.Core, job: Job) -> Verdict:
    case = random_case(job.scheme, job.operation, job.seed, job.number)
    try:
        mismatches = [*sealed_mismatches(core, case), *case.mismatches(on_core(core))]
    except sabrium.Error as error:
        return Verdict(job, [f"{type(error).__name__}: {error}"])
    return Verdict(job, mismatches, None if mismatches else core.last_run.cycles)


def _report_operation(verdicts: Iterator[Verdict], progress: Progress, width: int) -> int:
    """Print one operation's first mismatches and its summary, and return how many cases failed."""
    passed, failed, cycles = 0, 0, []
    for verdict in verdicts:
        job = verdict.job
        progress.advance(progress.task_ids[0])
        if not verdict.mismatches:
            passed += 1
            if verdict.cycles is not None:  # the model has none
                cycles.append(verdict.cycles)
        elif (failed := failed + 1) <= _MISMATCHES_SHOWN:
            print(f"MISMATCH in {job.scheme} {job.operation}, case {job.number}", *verdict.mismatches, sep="\n  ")
            print(f"  replay: {job.replay_command()}", flush=True)
    median = f", median {statistics.median_low(cycles):>6,} cycles" if cycles else ""
    print(f"{job.scheme:<{width}} {job.operation:<7} {passed:>5} passed, {failed} failed{median}", flush=True)
    return failed


def _numbers(options: argparse.Namespace, scheme: str, operation: str) -> Sequence[int]:
    if options.replay is not None:
        return [options.replay]
    usual = max(_CASES, len(damages_of(scheme, operation)))
    return range(options.cases or _FEWER_CASES.get((ALL_SCHEMES[scheme].family, operation), usual))


def _run(options: argparse.Namespace, selected: Sequence[tuple[str, str]]) -> int:
    numbers = {pair: _numbers(options, *pair) for pair in selected}
    # One operation's cases stay together, so each core loads its program once. Any free core takes the next case.
    jobs = [Job(options.backend, options.build, options.seed, *pair, n) for pair in selected for n in numbers[pair]]
    print(f"{options.backend}, build {options.build}, seed {options.seed}", flush=True)
    # Building the oracle and the simulator here keeps their messages clear of the progress bar.
    for scheme in {scheme for scheme, _ in selected}:
        random_case(scheme, "keygen", options.seed, 0)
    width = max(len(scheme) for scheme in (*sabrium.SCHEMES, *dict(selected)))
    with (
        on_cores(_judge, options.backend, options.build, min(options.jobs, len(jobs))) as judge_all,
        progress_bar() as progress,
    ):
        progress.add_task("Comparing", total=len(jobs))
        verdicts = judge_all(jobs)
        failed = sum(_report_operation(islice(verdicts, len(numbers[pair])), progress, width) for pair in selected)
    print(f"{len(jobs) - failed:,} of {len(jobs):,} cases equal PQClean")
    return 1 if failed else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m verif.regress", description=__doc__)
    add = parser.add_argument
    backend = "bluesim" if shutil.which("bsc") else "verilator"
    operations = tuple(dict.fromkeys(operation for _, operation in OPERATIONS))
    add("--backend", default=backend, help="default: bluesim where bsc is on the PATH, else verilator")
    add("--build", default="compact", help="default: %(default)s")
    add("--cases", type=positive, metavar="N", help=f"for each operation (default: {_CASES}, or 1 to 4 of a slow one)")
    add("--seed", type=int, default=0, help="picks the set of cases (default: %(default)s)")
    add(
        "--scheme",
        action="append",
        type=str.lower,
        choices=ALL_SCHEMES,
        help="may be repeated (default: all of the build's)",
    )
    add("--operation", action="append", choices=operations, help="may be repeated (default: all)")
    add("--jobs", type=positive, default=2, metavar="N", help="processes; uio uses one (default: %(default)s)")
    add("--replay", type=int, metavar="CASE", help="run only the case with this number")
    return parser


def _selection(options: argparse.Namespace) -> list[tuple[str, str]]:
    target = Target.named(options.build)
    for scheme in options.scheme or ():
        require_scheme(target, ALL_SCHEMES[scheme])
    return [
        (scheme, operation)
        for scheme in schemes_of(target)
        for operation in operations_of(scheme)
        if scheme in (options.scheme or [scheme]) and operation in (options.operation or [operation])
    ]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    try:
        selected = _selection(options)
        if not selected:
            parser.error("none of the chosen schemes has a chosen operation")
        return _run(options, selected)
    except (sabrium.Error, pqclean.OracleError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
