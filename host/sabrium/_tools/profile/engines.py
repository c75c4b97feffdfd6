"""Follows one engine through a run: what it has queued and started, and the cycles in which it has nothing."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from sabrium_compiler.isa._description import Cost, Engine

from .causes import Cause
from .instructions import Instruction
from .timeline import Span, Track


class _Blame(NamedTuple):
    until: int
    instruction: Instruction
    cause: Cause
    awaited: Instruction | None = None


@dataclass
class _Gap:
    """Cycles with an empty queue. What is to blame for them is known only once the next instruction arrives."""

    start: int
    branches: list[_Blame] = field(default_factory=list)
    queue_full_until: int = 0
    stuck_at_queue: Instruction | None = None


class EngineFollower:
    def __init__(self, name: str, lanes: int) -> None:
        self._lanes = lanes
        self.track = Track(name)
        self.queued: Instruction | None = None
        self.queued_at = 0
        self.first_dispatch = 0  # the end of the first cycle in which any instruction could be queued
        self.latest: Instruction | None = None
        self.previous: Instruction | None = None
        self._gap: _Gap | None = None
        # By slot, while its newest value comes from this engine.
        self._producers: dict[int, Instruction] = {}
        self._written_until: dict[int, int] = {}

    def start(self, cycle: int) -> None:
        assert self.queued, "an engine started with nothing in its queue"
        self.previous, self.latest, self.queued = self.latest, self.queued, None
        self.track.executions.append(Span(cycle, cycle, self.latest))
        self.write(self.latest.footprint.writes, cycle)

    def write(self, slots: frozenset[int], end: int) -> None:
        for slot in slots:
            self._written_until[slot] = end

    def execute(self, start: int, end: int, waits_for: Cause | None, reading: bool) -> None:
        """Books cycles to the latest instruction."""
        execution = self.track.executions[-1]
        execution.end = end
        instruction = execution.instruction
        if waits_for:
            self.track.add_stall(start, end, instruction, waits_for)
        elif reading and instruction.unshared:
            overdue = max(start, execution.start + instruction.unshared.cycles(self._lanes))
            self.track.add_stall(overdue, end, instruction, Cause.SHARED_BANK)

    def starve(self, start: int, end: int, stuck: Instruction | None) -> None:
        """Books cycles with an empty queue, in which dispatch may be `stuck` at an instruction."""
        gap = self._gap = self._gap or _Gap(start)
        if stuck and stuck.engine is Engine.CONTROL:
            operation = stuck.operation
            computes = operation and operation.cost is not Cost.CONTROL and not operation.is_barrier
            gap.branches.append(_Blame(end, stuck, Cause.DISPATCH if computes else Cause.BRANCH))
        elif stuck:
            gap.queue_full_until, gap.stuck_at_queue = end, stuck

    def enqueue(self, cycle: int, instruction: Instruction, other: EngineFollower) -> None:
        if gap := self._gap:
            # An operand comes before a full queue, since no other order of the same instructions would have helped.
            operands = [
                _Blame(other._finish_of(slot, cycle), instruction, Cause.OPERAND, other._producers[slot])
                for slot in instruction.operands
                if slot in other._producers
            ]
            self._close_gap(
                _Blame(self.first_dispatch, instruction, Cause.DISPATCH),
                *gap.branches,
                *sorted(operands, key=lambda blame: -blame.until),
                _Blame(gap.queue_full_until, instruction, Cause.FULL_QUEUE, gap.stuck_at_queue),
                _Blame(cycle, instruction, Cause.DISPATCH),
            )
        self.queued, self.queued_at = instruction, cycle
        for slot in instruction.footprint.writes:
            self._producers[slot] = instruction
            other._producers.pop(slot, None)

    def finish(self, cycle: int, last: Instruction) -> None:
        self._close_gap(_Blame(cycle, last, Cause.FINISHED))

    def _finish_of(self, slot: int, now: int) -> int:
        """When the slot's value was complete, or `now` if it is not yet."""
        return now if self._producers[slot] is self.queued else self._written_until[slot]

    def _close_gap(self, *blames: _Blame) -> None:
        """Each blame takes the cycles up to its end that those before it have left."""
        if self._gap:
            start, self._gap = self._gap.start, None
            for blame in blames:
                self.track.add_stall(start, *blame)
                start = max(start, blame.until)
