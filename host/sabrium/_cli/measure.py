"""Choose the benchmark's cases, and reduce their samples to figures."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median_high

import sabrium

from . import figures
from .cases import Case, RunCases, Sample, Samples
from .floor import floor_cycles

# About one signature in five comes from the first attempt; if far fewer do, searching on would never end.
_MOST_CASES_PER_FIRST_ATTEMPT = 100


@dataclass(frozen=True)
class Row:
    """One operation's medians, beside the figures that they are compared with."""

    scheme: str
    operation: str
    cycles: int
    single_issue_cycles: int
    bus_cycles: int
    wipe_cycles: int
    paper_cycles: int
    paper_saving_percent: int | None
    goal_cycles: int
    floor_cycles: int

    @property
    def saving_percent(self) -> float:
        return 100 * (self.single_issue_cycles - self.cycles) / self.single_issue_cycles

    @property
    def below_paper(self) -> bool:
        return self.cycles < self.paper_cycles

    @property
    def saves_as_paper(self) -> bool:
        return self.paper_saving_percent is None or self.saving_percent >= self.paper_saving_percent


@dataclass(frozen=True)
class SigningMean:
    scheme: str
    signatures: int
    cycles: float
    attempts: float
    goal_cycles: int


class SchemeBench:
    """Measures one scheme, running no case twice. `advance` is called for each sample that counts."""

    def __init__(self, scheme: str, build: str, run_cases: RunCases, advance: Callable[[], None]) -> None:
        self._scheme, self._build, self._run_cases, self._advance = scheme, build, run_cases, advance
        self._done: list[Samples] = []

    def _run_more(self, count: int, compared: Iterable[str], counts: Callable[[Samples], bool]) -> None:
        numbers = range(len(self._done), len(self._done) + count)
        for samples in self._run_cases([Case(self._scheme, number, frozenset(compared)) for number in numbers]):
            self._done.append(samples)
            if counts(samples):
                self._advance()

    def rows(self, cases: int) -> list[Row]:
        """Medians of the first `cases` cases; for signing, of the first so many whose first attempt is accepted."""
        operations = list(figures.PAPER_CYCLES[self._scheme])
        self._run_more(cases, operations, _needed_no_retry)
        while (missing := cases - sum(map(_needed_no_retry, self._done))) > 0:
            if len(self._done) > _MOST_CASES_PER_FIRST_ATTEMPT * cases:
                raise sabrium.Error(f"{self._scheme}: too few of {len(self._done)} cases signed at the first attempt")
            self._run_more(missing, ["sign"], _needed_no_retry)
        first_attempts = list(filter(_needed_no_retry, self._done))
        return [
            self._row(name, [samples[name] for samples in (first_attempts if name == "sign" else self._done)[:cases]])
            for name in operations
        ]

    def _row(self, operation: str, samples: Sequence[Sample]) -> Row:
        scheme = self._scheme
        return Row(
            scheme,
            operation,
            cycles=median_high(sample.cycles for sample in samples),
            single_issue_cycles=median_high(filter(None, (sample.single_issue_cycles for sample in samples))),
            bus_cycles=median_high(sample.bus_cycles for sample in samples),
            wipe_cycles=median_high(sample.wipe_cycles for sample in samples),
            paper_cycles=figures.PAPER_CYCLES[scheme][operation],
            paper_saving_percent=figures.PAPER_SAVINGS[scheme].get(operation),
            goal_cycles=figures.cycle_goal(self._build, scheme, operation),
            floor_cycles=floor_cycles(scheme, operation, *figures.resources_per_cycle(self._build)),
        )

    def signing_mean(self, signatures: int) -> SigningMean:
        """The mean of the first `signatures` cases, however many attempts they take."""
        for _ in self._done[:signatures]:
            self._advance()
        self._run_more(signatures - len(self._done), [], lambda samples: True)
        signed = [samples["sign"] for samples in self._done[:signatures]]
        cycles, attempts = fmean(each.cycles for each in signed), fmean(each.attempts for each in signed)
        goal = figures.cycle_goal(self._build, self._scheme, "sign_mean")
        return SigningMean(self._scheme, signatures, cycles, attempts, goal)


def _needed_no_retry(samples: Samples) -> bool:
    return "sign" not in samples or samples["sign"].attempts == 1
