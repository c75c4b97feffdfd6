"""The `bench` command: every operation's cycles beside the paper's and the floor."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Annotated

import typer
from rich.console import Console

from sabrium import SCHEMES
from sabrium._backends import SPIDEV, UIO
from sabrium._bench.cases import LONGEST_REPEATED, MESSAGE_SIZE, run_case
from sabrium._bench.figures import OTHER_DESIGNS
from sabrium._bench.measure import (
    CASES,
    SIGNATURES_FOR_GOAL,
    Row,
    SchemeBench,
    SigningMean,
    Verdict,
    caller_figures,
    caller_verdict,
    case_count,
    speedup,
    speedup_verdict,
    verdicts,
)
from sabrium._bench.sealed import SealedRow, sealed_row, sealed_verdict
from sabrium._bench.sustained import HANDSHAKE_KEM, HANDSHAKE_SIGNER, JOBS, Handshakes, Repeats, run_load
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


def _print_table(out: Console, title: str, headings: Sequence[str], rows: Iterable[Sequence[str | int | None]]) -> None:
    """Columns as wide as they need to be: on a narrow terminal a line wraps, but no figure is cut."""
    lines = [headings, *([f"{cell:,}" if isinstance(cell, int) else cell or "" for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    out.print(f"\n{title}\n")
    for label, *cells in lines:
        text = "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        out.print(text, style="bold" if label == headings[0] else None, soft_wrap=True)


def _saving(row: Row) -> str | None:
    return None if row.saving_percent is None else f"{row.saving_percent:.1f}%"


def _core_cells(row: Row) -> list[str | int | None]:
    cycles = row.cycles, row.paper_cycles, row.goal_cycles, row.floor_cycles, row.single_issue_cycles
    paper_saving = f"{row.paper_saving_percent}%" if row.paper_saving_percent else None
    return [f"{row.scheme} {row.operation}", *cycles, _saving(row), paper_saving]


def _further_cells(row: Row) -> list[str | int | None]:
    others = map(row.other_cycles.get, OTHER_DESIGNS)
    return [f"{row.scheme} {row.operation}", row.cycles, row.goal_cycles, *others, _saving(row), row.cases]


def _bus_cells(row: Row) -> list[str | int | None]:
    totals = row.end_to_end_cycles, row.key_loaded_cycles, row.sustained_cycles
    return [f"{row.scheme} {row.operation}", row.cycles, row.bus_cycles, row.wipe_cycles, *totals]


def _print_beside_paper(out: Console, rows: Sequence[Row], cases: int, build: str) -> None:
    title = f"Cycles of the {build} core, median of {counted(cases, 'case')}, with {MESSAGE_SIZE}-byte messages"
    headings = ["operation", "cycles", "paper", "goal", "floor", "single", "saved", "paper"]
    _print_table(out, title, headings, map(_core_cells, rows))
    out.print("\nsingle: with dual issue off. saved: by dual issue, here and in the paper.")
    out.print("floor: of the textbook algorithm; signing saves transforms and can go below it.")
    out.print("sign: cases whose first attempt is accepted; the paper's is one attempt too.")


def _print_beside_others(out: Console, rows: Sequence[Row], build: str) -> None:
    title = f"Cycles of the {build} core beside other designs', median, with {MESSAGE_SIZE}-byte messages"
    _print_table(
        out, title, ["operation", "cycles", "goal", *OTHER_DESIGNS, "saved", "cases"], map(_further_cells, rows)
    )
    out.print("\nSapphire's and SLotH's include their processors'. Sapphire's Frodo is a variant.")
    out.print(f"saved: by dual issue. An operation of over {LONGEST_REPEATED:,} cycles is run only once.")


def _print_rows(out: Console, rows: Sequence[Row], cases: int, build: str) -> None:
    if usual := [row for row in rows if row.scheme in SCHEMES]:
        _print_beside_paper(out, usual, cases, build)
    if further := [row for row in rows if row.scheme not in SCHEMES]:
        _print_beside_others(out, further, build)
    headings = ["operation", "core", "bus", "wipe", "key sent", "key loaded", "sustained"]
    title = f"End-to-end cycles over {Target.named(build).port.upper()}, with the program loaded"
    _print_table(out, title, headings, map(_bus_cells, rows))
    out.print(f"\nsustained: for each of {JOBS} jobs that are given at once, with their wipes.")


def _print_caller_figures(out: Console, figures: Mapping[str, float], goals: Mapping[str, float]) -> None:
    cells = ([name, f"{figure:,}", f"{goals[name]:,}" if name in goals else None] for name, figure in figures.items())
    _print_table(
        out, "For the caller; a ratio is the geometric mean, to the core's cycles", ["figure", "is", "goal"], cells
    )


def _queue_up(loads: Sequence[Repeats | Handshakes], backend: str, build: str, jobs: int) -> list[int]:
    cycles = []
    with on_cores(run_load, backend, build, jobs) as run_loads, progress("Filling the queue", len(loads)) as advance:
        for each in run_loads(loads):
            cycles.append(each)
            advance(1)
    return cycles


def _print_means(out: Console, means: Sequence[SigningMean]) -> None:
    title = f"Signing with all its attempts, mean of {counted(means[0].signatures, 'signature')}"
    rows = ([mean.scheme, f"{mean.cycles:,.0f}", f"{mean.attempts:.2f}", mean.goal_cycles] for mean in means)
    _print_table(out, title, ["scheme", "cycles", "attempts", "goal"], rows)


def _measure_sealed(names: Sequence[str], backend: str, build: str, jobs: int) -> list[SealedRow]:
    with on_cores(sealed_row, backend, build, jobs) as run_schemes:
        return list(run_schemes(name for name in names if any_scheme(name) in CODES))


def _print_sealed(out: Console, rows: Sequence[SealedRow]) -> None:
    def cells(row: SealedRow) -> list[str]:
        costs = row.generating, row.opening, row.sealed, row.plain
        figures = (f"{cost.cycles:,} ({cost.end_to_end_cycles:,})" for cost in costs)
        return [f"{row.scheme} {row.operation}", *figures, f"{row.ratio:.3f}"]

    headings = ["operation", "generate", "open", "sealed key", "plain key", "ratio"]
    _print_table(out, "Cycles with sealed keys, and end to end in brackets", headings, map(cells, rows))


def _answer(verdict: Verdict) -> str:
    if failing := [name for name, holds in verdict.results.items() if not holds]:
        return f"NO ({', '.join(failing)})"
    return f"yes, {len(verdict.results)} of {len(verdict.results)}" if verdict.holds else "not measured"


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
    names = [any_scheme(name).name for name in scheme or schemes_of(target)]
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

    _print_rows(out, rows, cases or CASES, build)
    if backend == UIO:
        out.print("bus, wipe: the time that the host took, in cycles of 200 MHz.")
    if backend == SPIDEV:
        out.print("bus, wipe: not counted, since this back end does not know the core's clock.")
    if means:
        _print_means(out, means)
    if sealed := _measure_sealed(names, backend, build, jobs) if VAULT in target.features else []:
        _print_sealed(out, sealed)
    for_caller = caller_figures(rows, handshake)
    _print_caller_figures(out, for_caller, target.caller_goals)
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
    for verdict in judged.values():
        out.print(f"{verdict.claim}: {_answer(verdict)}", soft_wrap=True)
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
