"""Choose the benchmark's cases, and reduce their samples to figures."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median_high

import sabrium
from sabrium._schemes.catalogue import ALL_SCHEMES
from sabrium_compiler import Target
from sabrium_compiler.isa._tables import SMALL

from . import figures
from .cases import RECORDED_CASES, Case, Samples
from .floor import floor_cycles
from .sustained import Repeats

CASES = 25

_SLOW_FAMILIES = ("frodokem", "slh-dsa")  # a case takes a simulator from seconds to many minutes

# About one signature in five comes from the first attempt; if far fewer do, searching on would never end.
_MOST_CASES_PER_FIRST_ATTEMPT = 100


@dataclass(frozen=True)
class Row:
    """One operation's medians, beside the figures that they are compared with.

    A very long operation is run once, and has only its `cycles`.
    """

    scheme: str
    operation: str
    cycles: int
    single_issue_cycles: int | None
    bus_cycles: int | None
    wipe_cycles: int | None
    end_to_end_cycles: int | None
    sustained_cycles: int | None
    key_loaded_cycles: int | None
    paper_cycles: int | None
    paper_saving_percent: int | None
    goal_cycles: int | None
    floor_cycles: int | None
    other_cycles: dict[str, int]  # by design
    cases: int

    @property
    def saving_percent(self) -> float | None:
        single = self.single_issue_cycles
        return 100 * (single - self.cycles) / single if single else None


@dataclass(frozen=True)
class SigningMean:
    scheme: str
    signatures: int
    cycles: float
    attempts: float
    goal_cycles: int | None


def case_count(scheme: str, asked: int | None) -> int:
    if "keygen" not in ALL_SCHEMES[scheme].operations:
        return min(asked or CASES, RECORDED_CASES)
    return asked or (1 if ALL_SCHEMES[scheme].family in _SLOW_FAMILIES else CASES)


class SchemeBench:
    """Measures one scheme, running no case twice. Its methods call `advance` with the samples that count."""

    def __init__(self, scheme: str, build: str, run_cases: Callable[[Iterable[Case]], Iterator[Samples]]) -> None:
        self._scheme, self._target, self._run_cases = scheme, Target.named(build), run_cases
        self._goals = self._target.cycle_goals.get(scheme, {})
        self._done: list[Samples] = []
        self._median_cases: dict[str, int] = {}

    def _run_more(self, count: int, compared: Iterable[str]) -> Iterator[Samples]:
        numbers = range(len(self._done), len(self._done) + count)
        for samples in self._run_cases([Case(self._scheme, number, frozenset(compared)) for number in numbers]):
            self._done.append(samples)
            yield samples

    def rows(self, cases: int, advance: Callable[[int], None]) -> list[Row]:
        """Medians of the first `cases` cases; for signing, of the first so many whose first attempt is accepted."""
        operations = ALL_SCHEMES[self._scheme].operations
        first_attempts: list[Samples] = []
        while missing := cases - len(first_attempts):
            if len(self._done) > _MOST_CASES_PER_FIRST_ATTEMPT * cases:
                raise sabrium.Error(f"{self._scheme}: too few of {len(self._done)} cases signed at the first attempt")
            for samples in self._run_more(missing, ["sign"] if self._done else operations):
                if "sign" not in samples or samples["sign"].attempts <= 1:
                    first_attempts.append(samples)
                    advance(1)
        return [self._row(name, first_attempts if name == "sign" else self._done[:cases]) for name in operations]

    @property
    def has_attempts(self) -> bool:
        """Whether the cases so far show a signature that may take several."""
        return any(sample.attempts for samples in self._done for sample in samples.values())

    def repeats(self, operation: str) -> Repeats:
        """The case that gave a row its `cycles`."""
        return Repeats(Case(self._scheme, self._median_cases[operation]), operation)

    def _row(self, operation: str, cases: Sequence[Samples]) -> Row:
        """Without a job queue, one job follows another, so a sustained one takes as long as one alone."""
        scheme, samples = self._scheme, [each[operation] for each in cases]
        median_case = sorted(cases, key=lambda each: each[operation].cycles)[len(cases) // 2]
        self._median_cases[operation] = self._done.index(median_case)
        end_to_end = median_high(sample.end_to_end_cycles for sample in samples) or None
        row = Row(
            scheme,
            operation,
            cycles=median_case[operation].cycles,
            single_issue_cycles=median_high(sample.single_issue_cycles for sample in samples) or None,
            bus_cycles=median_high(sample.bus_cycles for sample in samples) if end_to_end else None,
            wipe_cycles=median_high(sample.wipe_cycles for sample in samples) if end_to_end else None,
            end_to_end_cycles=end_to_end,
            sustained_cycles=end_to_end,
            key_loaded_cycles=median_high(sample.key_loaded_cycles for sample in samples) or None,
            paper_cycles=figures.PAPER_CYCLES.get(scheme, {}).get(operation),
            paper_saving_percent=figures.PAPER_SAVINGS.get(scheme, {}).get(operation),
            goal_cycles=self._goals.get(operation),
            floor_cycles=floor_cycles(scheme, operation, self._target.lanes, self._target.keccak_rounds),
            other_cycles=figures.other_cycles(scheme, operation),
            cases=len(cases),
        )
        # The paper and the floor are of cores with butterflies.
        if SMALL.feature in self._target.features:
            return replace(row, paper_cycles=None, paper_saving_percent=None, floor_cycles=None)
        return row

    def signing_mean(self, signatures: int, advance: Callable[[int], None]) -> SigningMean:
        """The mean of the first `signatures` cases, however many attempts they take."""
        advance(min(signatures, len(self._done)))
        for _ in self._run_more(signatures - len(self._done), []):
            advance(1)
        signed = [samples["sign"] for samples in self._done[:signatures]]
        cycles, attempts = fmean(each.cycles for each in signed), fmean(each.attempts for each in signed)
        return SigningMean(self._scheme, signatures, cycles, attempts, self._goals.get("sign_mean"))
