"""The tables that `bench` prints."""

from collections.abc import Iterable, Mapping, Sequence

from rich.console import Console

from sabrium import SCHEMES
from sabrium._bench.cases import LONGEST_REPEATED, MESSAGE_SIZE
from sabrium._bench.figures import OTHER_DESIGNS
from sabrium._bench.measure import Row, SigningMean
from sabrium._bench.sealed import SealedRow
from sabrium._bench.sustained import JOBS
from sabrium._bench.verdicts import Verdict
from sabrium._tools.shell.terminal import counted
from sabrium_compiler import Target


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


def print_rows(out: Console, rows: Sequence[Row], cases: int, build: str) -> None:
    if usual := [row for row in rows if row.scheme in SCHEMES]:
        _print_beside_paper(out, usual, cases, build)
    if further := [row for row in rows if row.scheme not in SCHEMES]:
        _print_beside_others(out, further, build)
    headings = ["operation", "core", "bus", "wipe", "key sent", "key loaded", "sustained"]
    title = f"End-to-end cycles over {Target.named(build).port.upper()}, with the program loaded"
    _print_table(out, title, headings, map(_bus_cells, rows))
    out.print(f"\nsustained: for each of {JOBS} jobs that are given at once, with their wipes.")


def print_caller_figures(out: Console, figures: Mapping[str, float], goals: Mapping[str, float]) -> None:
    cells = ([name, f"{figure:,}", f"{goals[name]:,}" if name in goals else None] for name, figure in figures.items())
    _print_table(
        out, "For the caller; a ratio is the geometric mean, to the core's cycles", ["figure", "is", "goal"], cells
    )


def print_means(out: Console, means: Sequence[SigningMean]) -> None:
    title = f"Signing with all its attempts, mean of {counted(means[0].signatures, 'signature')}"
    rows = ([mean.scheme, f"{mean.cycles:,.0f}", f"{mean.attempts:.2f}", mean.goal_cycles] for mean in means)
    _print_table(out, title, ["scheme", "cycles", "attempts", "goal"], rows)


def print_sealed(out: Console, rows: Sequence[SealedRow]) -> None:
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


def print_verdicts(out: Console, verdicts: Iterable[Verdict]) -> None:
    for verdict in verdicts:
        out.print(f"{verdict.claim}: {_answer(verdict)}", soft_wrap=True)
