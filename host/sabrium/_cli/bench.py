"""The `bench` command: every operation's cycles beside the paper's and the floor."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress

from sabrium import SCHEMES

from .cases import MESSAGE_SIZE, case_runner
from .keys import find_any_scheme, scheme_names
from .measure import Row, SchemeBench, SigningMean
from .options import DEFAULT_BACKEND, DEFAULT_BUILD, Backend, Build
from .terminal import console, counted


class _Progress:
    """A bar on a terminal, and otherwise a line for each stage."""

    def __init__(self) -> None:
        self._console = console(stderr=True)
        self._step: Callable[[], None] = lambda: None

    @contextmanager
    def stage(self, description: str, total: int) -> Iterator[None]:
        if not self._console.is_terminal:
            self._console.print(description)
            yield
            return
        with Progress(console=self._console, transient=True) as bar:
            task = bar.add_task(description, total=total)
            self._step = lambda: bar.advance(task)
            yield

    def advance(self) -> None:
        self._step()


def _print_table(out: Console, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Columns as wide as they need to be: on a narrow terminal a line wraps, but no figure is cut."""
    lines = [headings, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for label, *cells in lines:
        text = "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        out.print(text, style="bold" if label == headings[0] else None, soft_wrap=True)
    out.print()


def _names(rows: Iterable[Row]) -> str:
    return ", ".join(f"{row.scheme} {row.operation}" for row in rows)


def _print_rows(out: Console, rows: Sequence[Row], cases: int) -> None:
    def cells(row: Row) -> list[str]:
        cycles = row.cycles, row.paper_cycles, row.goal_cycles, row.floor_cycles, row.single_issue_cycles
        apart = row.bus_cycles, row.wipe_cycles
        return [_names([row]), *map("{:,}".format, cycles), f"{row.saving_percent:.0f}%", *map("{:,}".format, apart)]

    out.print(f"\nCycles, median of {counted(cases, 'case')}, with {MESSAGE_SIZE}-byte messages\n")
    headings = ["operation", "cycles", "paper", "goal", "floor", "single", "saved", "bus", "wipe"]
    _print_table(out, headings, map(cells, rows))
    out.print("cycles: with dual issue on; single: with it off; saved: the difference.")
    out.print("bus: moving bytes, with the program loaded; wipe: clearing up. Both are extra.")
    out.print("sign: cases whose first attempt is accepted; the paper's is one attempt too.\n")


def _print_means(out: Console, means: Sequence[SigningMean]) -> None:
    out.print(f"Signing with all its attempts, mean of {counted(means[0].signatures, 'signature')}\n")
    rows = ([mean.scheme, f"{mean.cycles:,.0f}", f"{mean.attempts:.2f}", f"{mean.goal_cycles:,}"] for mean in means)
    _print_table(out, ["scheme", "cycles", "attempts", "goal"], rows)


def _print_verdicts(out: Console, rows: Sequence[Row]) -> None:
    def verdict(claim: str, failing: Sequence[Row]) -> None:
        out.print(f"{claim}: {f'NO ({_names(failing)})' if failing else 'yes'}", soft_wrap=True)

    verdict(f"All {len(rows)} operations take fewer cycles than the paper's", [r for r in rows if not r.below_paper])
    verdict("Dual issue saves at least what the paper's does", [row for row in rows if not row.saves_as_paper])
    for row in rows:
        if row.paper_saving_percent is not None:
            out.print(f"  {_names([row])}: {row.saving_percent:.1f}% against {row.paper_saving_percent}%")


def _as_json(rows: Sequence[Row], means: Sequence[SigningMean]) -> dict[str, Any]:
    return {
        "operations": [asdict(row) | {"saving_percent": round(row.saving_percent, 2)} for row in rows],
        "signing_means": [asdict(mean) for mean in means],
        "all_below_paper": all(row.below_paper for row in rows),
        "dual_issue_saves_as_paper": all(row.saves_as_paper for row in rows),
    }


def bench(
    scheme: Annotated[
        list[str] | None, typer.Option("--scheme", metavar="NAME", help="Measure only this scheme. May be repeated.")
    ] = None,
    cases: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="Cases for each median.")] = 25,
    signatures: Annotated[
        int, typer.Option(min=0, max=100_000, metavar="N", help="Signatures for each mean; 0 leaves the means out.")
    ] = 1000,
    jobs: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="Simulators to run at once.")] = 2,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, and the tables on standard error.")] = False,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Measure each operation's cycles beside the paper's.

    Exits with 1 if one is not below the paper's, or if dual issue saves less than the paper's does.
    """
    out, progress = console(stderr=as_json), _Progress()
    names = [find_any_scheme(name).name for name in scheme or scheme_names()]
    rows, means = [], []
    with case_runner(backend, build, jobs) as run_cases:
        benches = {name: SchemeBench(name, build, run_cases, progress.advance) for name in names}
        for name, scheme_bench in benches.items():
            with progress.stage(f"Measuring {name}", cases):
                rows += scheme_bench.rows(cases)
        _print_rows(out, rows, cases)
        for name, scheme_bench in benches.items():
            if signatures and SCHEMES[name].kind == "signature":
                with progress.stage(f"Signing {counted(signatures, 'message')} with {name}", signatures):
                    means.append(scheme_bench.signing_mean(signatures))
    if means:
        _print_means(out, means)
    _print_verdicts(out, rows)
    if as_json:
        print(json.dumps({"backend": backend, "build": build, "cases": cases} | _as_json(rows, means), indent=2))
    if not all(row.below_paper and row.saves_as_paper for row in rows):
        raise typer.Exit(1)
