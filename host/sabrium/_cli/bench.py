"""The `bench` command: every operation's cycles beside the paper's and the floor."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Annotated

import typer

from sabrium._backends import SPIDEV, UIO
from sabrium._bench.cases import run_case
from sabrium._bench.measure import CASES, SchemeBench, case_count
from sabrium._bench.sealed import SealedRow, sealed_row
from sabrium._bench.sustained import HANDSHAKE_KEM, HANDSHAKE_SIGNER, Handshakes, Repeats, run_load
from sabrium._bench.verdicts import (
    SIGNATURES_FOR_GOAL,
    caller_figures,
    caller_verdict,
    sealed_verdict,
    speedup,
    speedup_verdict,
    verdicts,
)
from sabrium._bench.workers import on_cores
from sabrium._schemes.catalogue import any_scheme, require_scheme, schemes_of
from sabrium._schemes.sealing import CODES
from sabrium._tools.shell.options import (
    DEFAULT_BACKEND,
    DEFAULT_BUILD,
    DEFAULT_JOBS,
    Backend,
    Build,
    Jobs,
    require_clock,
)
from sabrium._tools.shell.terminal import console, counted, progress
from sabrium_compiler import Target
from sabrium_compiler.isa._tables import VAULT

from .bench_tables import print_caller_figures, print_means, print_rows, print_sealed, print_verdicts


def _queue_up(loads: Sequence[Repeats | Handshakes], backend: str, build: str, jobs: int) -> list[int]:
    cycles = []
    with on_cores(run_load, backend, build, jobs) as run_loads, progress("Filling the queue", len(loads)) as advance:
        for each in run_loads(loads):
            cycles.append(each)
            advance(1)
    return cycles


def _measure_sealed(names: Sequence[str], backend: str, build: str, jobs: int) -> list[SealedRow]:
    with on_cores(sealed_row, backend, build, jobs) as run_schemes:
        return list(run_schemes(name for name in names if any_scheme(name) in CODES))


def bench(
    scheme: Annotated[
        list[str] | None, typer.Option("--scheme", metavar="NAME", help="Measure only this scheme. May be repeated.")
    ] = None,
    cases: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10_000,
            metavar="N",
            help=f"Cases for each median.  [default: {CASES}, or 1 of FrodoKEM and SLH-DSA]",
        ),
    ] = None,
    signatures: Annotated[
        int, typer.Option(min=0, max=100_000, metavar="N", help="Signatures for each mean; 0 leaves the means out.")
    ] = SIGNATURES_FOR_GOAL,
    jobs: Jobs = DEFAULT_JOBS,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, and the tables on standard error.")] = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Measure each operation's cycles beside the paper's.

    Exits with 1 if a figure is not better than the paper's, or misses its goal.
    """
    require_clock(backend, "a benchmark")
    out = console(stderr=as_json)
    target = Target.named(build)
    names = list(dict.fromkeys(any_scheme(name).name for name in scheme or schemes_of(target)))
    for name in names:
        require_scheme(target, any_scheme(name))
    rows, means = [], []
    with on_cores(run_case, backend, build, jobs) as run_cases:
        benches = {name: SchemeBench(name, build, run_cases) for name in names}
        for name, scheme_bench in benches.items():
            with progress(f"Measuring {name}", count := case_count(name, cases)) as advance:
                rows += scheme_bench.rows(count, advance)
        for name, scheme_bench in benches.items():
            if signatures and scheme_bench.has_attempts:
                with progress(f"Signing {counted(signatures, 'message')} with {name}", signatures) as advance:
                    means.append(scheme_bench.signing_mean(signatures, advance))
    handshake = None
    if target.queued_cores:
        handshakes = [Handshakes(signatures)] if signatures and {HANDSHAKE_KEM, HANDSHAKE_SIGNER} <= set(names) else []
        repeats = [benches[row.scheme].repeats(row.operation) for row in rows]
        sustained = _queue_up([*handshakes, *repeats], backend, build, jobs)
        handshake = sustained.pop(0) if handshakes else None
        rows = [replace(row, sustained_cycles=cycles) for row, cycles in zip(rows, sustained, strict=True)]

    print_rows(out, rows, cases or CASES, build)
    if backend == UIO:
        out.print("bus, wipe: the time that the host took, in cycles of 200 MHz.")
    if backend == SPIDEV:
        out.print("bus, wipe: not counted, since this back end does not know the core's clock.")
    if means:
        print_means(out, means)
    if sealed := _measure_sealed(names, backend, build, jobs) if VAULT in target.features else []:
        print_sealed(out, sealed)
    for_caller = caller_figures(rows, handshake)
    print_caller_figures(out, for_caller, target.caller_goals)
    out.print()
    if over_paper := speedup(rows):
        out.print(f"Speed-up over the paper, as the geometric mean of its operations: {over_paper:.3f}")
    judged = verdicts(rows, means)
    if target.speedup_goal:
        judged["speedup_goal_met"] = speedup_verdict(over_paper, target.speedup_goal)
    if target.sealed_goal:
        judged["sealed_goal_met"] = sealed_verdict(sealed, target.sealed_goal)
    if target.caller_goals:
        judged["caller_goals_met"] = caller_verdict(for_caller, target.caller_goals, len(rows), signatures)
    print_verdicts(out, judged.values())
    if as_json:
        report = {
            "backend": backend,
            "build": build,
            "cases": cases or CASES,
            "operations": [
                asdict(row) | {"saving_percent": row.saving_percent and round(row.saving_percent, 2)} for row in rows
            ],
            "signing_means": [asdict(mean) for mean in means],
            "sealed_keys": [asdict(row) for row in sealed],
            "caller": for_caller,
            "speedup": over_paper and round(over_paper, 4),
            "verdicts": {name: verdict.holds for name, verdict in judged.items()},
        }
        print(json.dumps(report, indent=2))
    if any(verdict.holds is False for verdict in judged.values()):
        raise typer.Exit(1)
