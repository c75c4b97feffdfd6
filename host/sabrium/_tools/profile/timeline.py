"""A profile: what each engine did in every cycle of a run."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from .causes import Cause
from .instructions import Instruction, Line


@dataclass(slots=True)
class Span:
    """The cycles from `start` up to `end`, counted from the start of the run."""

    start: int
    end: int
    instruction: Instruction

    @property
    def cycles(self) -> int:
        return self.end - self.start


@dataclass(slots=True)
class Stall(Span):
    """Its instruction is the one that was delayed, and `awaited` the one that delayed it."""

    cause: Cause
    awaited: Instruction | None = None


@dataclass
class Track:
    """One engine. Every cycle is in one stall or in none, and is then spent working on an execution."""

    name: str
    executions: list[Span] = field(default_factory=list)
    stalls: list[Stall] = field(default_factory=list)
    busy: int = 0  # as the core counts it

    def add_stall(
        self, start: int, end: int, instruction: Instruction, cause: Cause, awaited: Instruction | None = None
    ) -> None:
        if end <= start:
            return
        last = self.stalls[-1] if self.stalls else None
        if last and (last.end, last.instruction, last.cause, last.awaited) == (start, instruction, cause, awaited):
            last.end = end
        else:
            self.stalls.append(Stall(start, end, instruction, cause, awaited))

    def lost(self) -> Counter[Cause]:
        cycles: Counter[Cause] = Counter()
        for stall in self.stalls:
            cycles[stall.cause] += stall.cycles
        return cycles


@dataclass(frozen=True)
class Loss:
    """An engine's stalls of one cause at one line. `awaited` has the cycles for which each other line was to blame."""

    engine: str
    cause: Cause
    line: Line
    cycles: int
    times: int
    awaited: Counter[Line]


@dataclass(frozen=True)
class Profile:
    """`cycles`, `held` and `message_wait` are the probe's own counts of what the core's counters count."""

    stream: Track
    arithmetic: Track
    cycles: int
    held: int
    message_wait: int
    cut_short: bool

    @property
    def tracks(self) -> tuple[Track, Track]:
        return self.stream, self.arithmetic

    @property
    def elapsed(self) -> int:
        return self.cycles + self.message_wait

    def losses(self) -> list[Loss]:
        """The largest first."""
        groups: defaultdict[tuple[str, Cause, Line], list[Stall]] = defaultdict(list)
        for track in self.tracks:
            for stall in track.stalls:
                groups[track.name, stall.cause, stall.instruction.line].append(stall)
        losses = []
        for key, stalls in groups.items():
            awaited: Counter[Line] = Counter()
            for stall in stalls:
                if stall.awaited:
                    awaited[stall.awaited.line] += stall.cycles
            losses.append(Loss(*key, sum(stall.cycles for stall in stalls), len(stalls), awaited))
        return sorted(losses, key=lambda loss: -loss.cycles)
