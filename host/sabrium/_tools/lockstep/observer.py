"""Follows the RTL through a run, and notes each instruction's results at the moment that they are complete.

The engines overlap and finish out of order, so there is seldom a cycle in which the RTL as a whole equals any state
of the model. But the interlocks let nothing overwrite a result before its instruction has finished.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sabrium._tools.profile.footprints import unpack_footprint
from sabrium._tools.profile.instructions import Instruction, instructions_of, outside_image
from sabrium_compiler import Image
from sabrium_compiler.isa._description import Engine

from .state import RtlState


class Watched(NamedTuple):
    """Some of a profile's signals. The probe watches only while the first is set."""

    running: int = 0
    fetched: int = 0
    position: int = 0
    stream_starts: int = 0
    stream_busy: int = 0
    stream_footprint: int = 0
    arithmetic_draining: int = 0


@dataclass
class Execution:
    """One instruction of a run. What it left is None, or empty, until that is known."""

    instruction: Instruction
    cycle: int
    following: int | None = None  # the address of the next
    scalars: list[int] | None = None
    attempts: int | None = None
    flags: list[bool] | None = None
    memory: bytearray | None = None
    slots: dict[int, list[int]] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        return (
            self.following is not None
            and (self.instruction.engine is not Engine.STREAM or self.memory is not None)
            and len(self.slots) == len(self.instruction.footprint.writes)
        )


class Observer:
    """`pending` holds the executions that have not been taken yet, in the program's order."""

    def __init__(self, image: Image) -> None:
        self.pending: deque[Execution] = deque()
        self._instructions = instructions_of(image)
        self._before = Watched()
        self._entry: int | None = None
        self._stream_queue: deque[Execution] = deque()
        self._arithmetic_queue: deque[Execution] = deque()
        self._using_bytes: Execution | None = None
        self._storing: Execution | None = None

    def see(self, now: Watched, cycle: int, rtl: RtlState) -> None:
        before, self._before = self._before, now
        if now.fetched and (not before.fetched or now.position != before.position):
            self._dispatching(now.position, cycle, rtl)
        if self._storing and not unpack_footprint(now.stream_footprint).writes:
            _note_slots(self._storing, cycle, rtl)
            self._storing = None
        # The next instruction may start while the last rows are stored, but not before the bytes and flags are free.
        if self._using_bytes and (now.stream_starts or not now.stream_busy):
            self._using_bytes.memory, self._using_bytes.flags = rtl.memory(), rtl.flags()
            self._using_bytes.cycle, self._using_bytes = cycle, None
        if now.stream_starts:
            self._using_bytes = self._stream_queue.popleft()
            if self._using_bytes.instruction.footprint.writes:
                self._storing = self._using_bytes
        if _writes(before.arithmetic_draining) and not _writes(now.arithmetic_draining):
            _note_slots(self._arithmetic_queue.popleft(), cycle, rtl)

    def take_complete(self) -> Iterator[Execution]:
        while self.pending and self.pending[0].complete:
            yield self.pending.popleft()

    def _dispatching(self, position: int, cycle: int, rtl: RtlState) -> None:
        """The sequencer has come to a new instruction, so it has done its part of the one before."""
        if self._entry is None:
            self._entry = position
        address = position - self._entry
        if self.pending:
            last = self.pending[-1]
            last.following, last.scalars, last.attempts, last.cycle = address, rtl.scalars(), rtl.attempts(), cycle
            operation = last.instruction.operation
            if operation and operation.is_barrier:
                last.flags = rtl.flags()
        inside = 0 <= address < len(self._instructions)
        execution = Execution(self._instructions[address] if inside else outside_image(address), cycle)
        self.pending.append(execution)
        if execution.instruction.engine is Engine.STREAM:
            self._stream_queue.append(execution)
        elif execution.instruction.engine is Engine.ARITHMETIC and execution.instruction.footprint.writes:
            self._arithmetic_queue.append(execution)


def _writes(footprint: int) -> bool:
    return bool(unpack_footprint(footprint).writes)


def _note_slots(execution: Execution, cycle: int, rtl: RtlState) -> None:
    execution.slots = {slot: rtl.slot(slot) for slot in execution.instruction.footprint.writes}
    execution.cycle = cycle
