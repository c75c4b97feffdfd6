"""Judging the benchmark's figures against the paper's and the build's goals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from sabrium import SCHEMES

from .figures import PAPER_CYCLES
from .measure import Row, SigningMean
from .sealed import SealedRow

SIGNATURES_FOR_GOAL = 1000  # the mean of fewer is too much a matter of luck to be judged


@dataclass(frozen=True)
class Verdict:
    """A claim, and whether it holds for each figure that it is about."""

    claim: str
    results: dict[str, bool]

    @property
    def holds(self) -> bool | None:
        return all(self.results.values()) if self.results else None


def verdicts(rows: Sequence[Row], means: Sequence[SigningMean]) -> dict[str, Verdict]:
    named = {f"{row.scheme} {row.operation}": row for row in rows}
    return {
        "below_paper": Verdict(
            "Fewer cycles than the paper",
            {name: row.cycles < row.paper_cycles for name, row in named.items() if row.paper_cycles},
        ),
        "dual_issue_saves_as_paper": Verdict(
            "Dual issue saves at least what the paper's does",
            {
                name: (row.saving_percent or 0) >= row.paper_saving_percent
                for name, row in named.items()
                if row.paper_saving_percent
            },
        ),
        "operation_goals_met": Verdict(
            "Operations within their goals",
            {name: row.cycles <= row.goal_cycles for name, row in named.items() if row.goal_cycles},
        ),
        "signing_mean_goals_met": Verdict(
            f"Signing means of {SIGNATURES_FOR_GOAL:,} within their goals",
            {
                mean.scheme: mean.cycles <= mean.goal_cycles
                for mean in means
                if mean.goal_cycles and mean.signatures >= SIGNATURES_FOR_GOAL
            },
        ),
    }


def speedup(rows: Sequence[Row]) -> float | None:
    """The geometric mean of the paper's cycles over ours, if the rows have all of the paper's operations."""
    ratios = {(row.scheme, row.operation): row.paper_cycles / row.cycles for row in rows if row.paper_cycles}
    return geometric_mean(ratios.values()) if len(ratios) == sum(map(len, PAPER_CYCLES.values())) else None


def speedup_verdict(measured: float | None, goal: float) -> Verdict:
    return Verdict(
        f"Speed-up over the paper of at least {goal}", {f"{measured:.3f}": measured >= goal} if measured else {}
    )


def caller_figures(rows: Sequence[Row], handshake_cycles: int | None) -> dict[str, float]:
    """By the names of a build's `caller_goals`. The ratios are to the core's own cycles."""
    ratios = {
        "end_to_end_ratio": [row.end_to_end_cycles / row.cycles for row in rows if row.end_to_end_cycles],
        "sustained_ratio": [row.sustained_cycles / row.cycles for row in rows if row.sustained_cycles],
    }
    figures = {name: round(geometric_mean(each), 4) for name, each in ratios.items() if each}
    return figures | ({"handshake_cycles": handshake_cycles} if handshake_cycles else {})


def caller_verdict(figures: Mapping[str, float], goals: Mapping[str, float], rows: int, handshakes: int) -> Verdict:
    """Each goal is for all operations, or for enough handshakes."""
    is_whole = rows == sum(len(scheme.operations) for scheme in SCHEMES.values())
    judged = dict.fromkeys(figures, is_whole) | {"handshake_cycles": handshakes >= SIGNATURES_FOR_GOAL}
    return Verdict(
        "The caller's figures within their goals",
        {name: figure <= goals[name] for name, figure in figures.items() if name in goals and judged[name]},
    )


def sealed_verdict(rows: Sequence[SealedRow], goal: float) -> Verdict:
    claim = f"An open sealed key takes at most {goal:g} times a plain key's cycles"
    return Verdict(claim, {row.scheme: row.ratio <= goal for row in rows})
