"""Run seeded random cases of every operation on the simulated core, and compare each with PQClean."""

import argparse
import functools
import multiprocessing
import shlex
import shutil
import signal
import statistics
import sys
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

import sabrium

from . import pqclean
from .operations import KEM_OPERATIONS, SIGNATURE_OPERATIONS, on_core, operations_of
from .random_cases import random_case

_MISMATCHES_SHOWN = 3  # for each operation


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
        mismatches = case.mismatches(on_core(core))
    except sabrium.Error as error:
        return Verdict(job, [f"{type(error).__name__}: {error}"])
    return Verdict(job, mismatches, None if mismatches else core.last_run.cycles)


@functools.cache
def _worker_core(backend: str, build: str) -> sabrium.Core:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the run
    return sabrium.open(backend=backend, build=build)


def _judge_in_worker(job: Job) -> Verdict:
    return _judge(_worker_core(job.backend, job.build), job)


def _verdicts(core: sabrium.Core, jobs: Sequence[Job], processes: int) -> Generator[Verdict, None, None]:
    """The verdicts in the order of the jobs."""
    if processes == 1 or len(jobs) == 1:
        yield from (_judge(core, job) for job in jobs)
        return
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"))
    try:
        yield from pool.map(_judge_in_worker, jobs)
    finally:
        pool.shutdown(cancel_futures=True)


def _report_operation(verdicts: Iterator[Verdict], progress: Progress) -> int:
    """Print one operation's first mismatches and its summary, and return how many cases failed."""
    failed, cycles = 0, []
    for verdict in verdicts:
        job = verdict.job
        progress.advance(progress.task_ids[0])
        if verdict.cycles is not None:
            cycles.append(verdict.cycles)
        elif (failed := failed + 1) <= _MISMATCHES_SHOWN:
            print(f"MISMATCH in {job.scheme} {job.operation}, case {job.number}", *verdict.mismatches, sep="\n  ")
            print(f"  replay: {job.replay_command()}", flush=True)
    median = f", median {statistics.median_low(cycles):>6,} cycles" if cycles else ""
    print(f"{job.scheme:<11} {job.operation:<7} {len(cycles):>5} passed, {failed} failed{median}", flush=True)
    return failed


def _run(options: argparse.Namespace, selected: Sequence[tuple[str, str]]) -> int:
    numbers = range(options.cases) if options.replay is None else [options.replay]
    jobs = [Job(options.backend, options.build, options.seed, *pair, number) for pair in selected for number in numbers]
    print(f"{options.backend}, build {options.build}, seed {options.seed}", flush=True)
    # Building the oracle and the simulator here keeps their messages clear of the progress bar.
    random_case(*selected[0], options.seed, 0)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True, soft_wrap=True)
    with (
        sabrium.open(backend=options.backend, build=options.build) as core,
        Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as progress,
        closing(_verdicts(core, jobs, options.jobs)) as verdicts,
    ):
        progress.add_task("Comparing", total=len(jobs))
        failed = sum(_report_operation(islice(verdicts, len(numbers)), progress) for _ in selected)
    print(f"{len(jobs) - failed:,} of {len(jobs):,} cases equal PQClean")
    return 1 if failed else 0


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m verif.regress", description=__doc__)
    add = parser.add_argument
    backend = "bluesim" if shutil.which("bsc") else "verilator"
    operations = tuple(dict.fromkeys(KEM_OPERATIONS + SIGNATURE_OPERATIONS))
    add("--backend", default=backend, help="default: bluesim where bsc is on the PATH, else verilator")
    add("--build", default="compact", help="default: %(default)s")
    add("--cases", type=_positive, default=10, metavar="N", help="for each operation (default: %(default)s)")
    add("--seed", type=int, default=0, help="picks the set of cases (default: %(default)s)")
    add("--scheme", action="append", type=str.lower, choices=pqclean.SCHEMES, help="may be repeated (default: all)")
    add("--operation", action="append", choices=operations, help="may be repeated (default: all)")
    add("--jobs", type=_positive, default=2, metavar="N", help="processes (default: %(default)s)")
    add("--replay", type=int, metavar="CASE", help="run only the case with this number")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    selected = [
        (scheme, operation)
        for scheme in dict.fromkeys(options.scheme or pqclean.SCHEMES)
        for operation in operations_of(scheme)
        if options.operation is None or operation in options.operation
    ]
    if not selected:
        parser.error("none of the chosen schemes has a chosen operation")
    try:
        return _run(options, selected)
    except (sabrium.Error, pqclean.OracleError, BrokenProcessPool) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
