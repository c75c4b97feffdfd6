"""Cuts a program into superblocks, and finds what must come before what in each.

A superblock is entered only at its top and may leave early by its exits. An exit counts as reading everything that
its target needs. That one rule keeps such work above it, and keeps below it whatever would overwrite that state.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise

from .._analysis.flow import Flow, bits, live_out, polynomial_masks
from .._image import Buffer
from .._program import ATTEMPTS, MESSAGE_QUEUE, SPONGE, Instruction, Register
from ..isa._description import Access, Control, Engine
from .timing import Timing, result_delay

_EXITS = (Control.REFUSES, Control.BRANCHES)
# These stay where they are. A loop is mostly taken, so work hoisted above it would mostly be wasted.
_TERMINATORS = (Control.HALTS, Control.JUMPS, Control.CALLS, Control.RETURNS, Control.LOOPS)


@dataclass
class Superblock:
    """Positions count from `start`, in source order."""

    start: int
    instructions: list[Instruction]
    predecessors: list[dict[int, int]]  # with the least number of cycles from each one's start
    values_read: list[set[int]]
    values_in: set[int]
    values_out: set[int]


class _State:
    """Numbers the pieces of state as bits: values, then runs of bytes that no operand cuts, then registers."""

    def __init__(self, instructions: Sequence[Instruction], buffers: Sequence[Buffer]) -> None:
        self.reads, self.overwrites = polynomial_masks(instructions)
        first_run = max(self.overwrites).bit_length()
        host_bytes = [range(buffer.address, buffer.address + buffer.length) for buffer in buffers]
        spans = host_bytes + [what for i in instructions for what, _ in i.effects if isinstance(what, range)]
        cuts = sorted({address for span in spans for address in (span.start, span.stop)})
        self._run_at = dict(zip(cuts, count(first_run), strict=False))
        self._registers: dict[Register, int] = {}
        self._first_register = first_run + len(cuts)
        self.values = (1 << first_run) - 1
        self.bytes = (1 << self._first_register) - 1 & ~self.values
        self.writes = list(self.overwrites)
        self.sets = [0] * len(instructions)
        seen_by_host = sum(map(self.mask, host_bytes)) | self.mask(ATTEMPTS) | self.mask(MESSAGE_QUEUE)
        for index, instruction in enumerate(instructions):
            if instruction.control in (Control.HALTS, Control.REFUSES):
                self.reads[index] |= seen_by_host
            for what, access in instruction.effects:
                mask = self.mask(what)
                self.reads[index] |= mask if access in (Access.READS, Access.UPDATES) else 0
                self.writes[index] |= mask if access in (Access.WRITES, Access.UPDATES) else 0
                # What is left unspecified may keep its old bytes, so no secret may be hoisted into it.
                if access is Access.WRITES and what not in instruction.unspecified:
                    self.overwrites[index] |= mask
                self.sets[index] |= mask if access is Access.SETS else 0

    def mask(self, what: range | Register) -> int:
        if isinstance(what, range):
            return (1 << self._run_at[what.stop]) - (1 << self._run_at[what.start])
        return 1 << self._registers.setdefault(what, self._first_register + len(self._registers))


class _Users:
    """For each piece of state, the positions that have used it in one way, as a bit mask."""

    def __init__(self) -> None:
        self._positions: defaultdict[int, int] = defaultdict(int)
        self._used = 0

    def add(self, position: int, pieces: int) -> None:
        self._used |= pieces
        for piece in bits(pieces):
            self._positions[piece] |= 1 << position

    def of(self, pieces: int) -> int:
        positions = 0
        for piece in bits(pieces & self._used):
            positions |= self._positions[piece]
        return positions


def _terminates(instruction: Instruction, index: int) -> bool:
    """A comparison that goes back closes a loop. A flag that does so is taken to ask for a retry, which is rarer."""
    goes_back = instruction.target is not None and instruction.target <= index
    return instruction.control in _TERMINATORS or (goes_back and not instruction.operation.has_operand("flag"))


def superblocks(
    instructions: Sequence[Instruction], buffers: Sequence[Buffer], timings: Mapping[Instruction, Timing]
) -> list[Superblock]:
    state, flow = _State(instructions, buffers), Flow(instructions)
    live_in = flow.live_in(state.reads, state.overwrites)
    live_before, live_after = [0] * len(instructions), [0] * len(instructions)
    for visit in flow.visits:
        live_before[visit.block.start] |= live_in[visit]
        live_after[visit.block[-1]] |= live_out(visit, live_in)
    starts = {0, len(instructions)}
    for index, instruction in enumerate(instructions):
        if instruction.target is not None:
            starts.add(instruction.target)
            state.reads[index] |= live_before[instruction.target]
        if _terminates(instruction, index):
            starts.add(index + 1)
    found = []
    for start, stop in pairwise(sorted(starts)):
        span = range(start, stop - _terminates(instructions[stop - 1], stop - 1))
        found.append(
            Superblock(
                start,
                [instructions[index] for index in span],
                _predecessors(instructions, span, state, timings),
                [set(bits(state.reads[index] & state.values)) for index in span],
                set(bits(live_before[start] & state.values)),
                set(bits(live_after[stop - 1] & state.values)),
            )
        )
    return found


def _predecessors(
    instructions: Sequence[Instruction], span: range, state: _State, timings: Mapping[Instruction, Timing]
) -> list[dict[int, int]]:
    sponge = state.mask(SPONGE)

    def delay(first: int, second: int) -> int:
        before, after = instructions[first], instructions[second]
        timing = timings[before]
        if after.operation.format.engine is Engine.CONTROL:
            return 0
        if before.result is not None and before.result in (after.result, *after.sources.values()):
            return result_delay(before, timing, after)
        return timing.sponge_ready if state.writes[first] & state.reads[second] & sponge else timing.busy

    found = []
    ancestors: list[int] = []
    readers, writers, setters, exits = _Users(), _Users(), _Users(), 0
    for position, index in enumerate(span):
        reads, writes, sets = state.reads[index], state.writes[index], state.sets[index]
        is_exit = instructions[index].control in _EXITS
        # Byte writes never sink below an exit: one may be there to erase a secret.
        before = writers.of(reads | writes | sets | (state.bytes if is_exit else 0))
        before |= readers.of(writes | sets) | setters.of(reads | writes)
        # A declassification holds only on the paths that pass it, so what it allows must not run on others.
        # Nor may an index, which an exit may be there to keep in range.
        before |= exits if is_exit or instructions[index].reveals or instructions[index].indices else 0
        producers = writers.of(reads & state.values)
        edges, ordered = {}, 0
        while before:
            latest = before.bit_length() - 1
            edges[latest] = delay(span[latest], index)
            ordered |= ancestors[latest] | 1 << latest
            # An order that holds already needs no edge, unless a polynomial takes a while to arrive.
            before = (before ^ 1 << latest) & (~ordered | producers)
        found.append(edges)
        ancestors.append(ordered)
        for users, pieces in ((readers, reads), (writers, writes), (setters, sets)):
            users.add(position, pieces)
        exits |= is_exit << position
    return found
