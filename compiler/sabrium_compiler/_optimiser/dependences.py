"""Cuts a program into superblocks, and finds what must come before what in each.

A superblock is entered only at its top and may leave early by its exits. An exit counts as reading everything that
its target needs. That one rule keeps such work above it, and keeps below it whatever would overwrite that state.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise

from .._description import Access, Engine
from .._program import ATTEMPTS, MESSAGE_QUEUE, SPONGE, Instruction, Register
from ..image import Buffer
from .flow import Flow, bits, live_out, polynomial_masks
from .timing import Timing, result_delay

_EXITS = ("refuse", "branch.set", "branch.clear")
# These stay where they are. A `loop` is mostly taken, so work hoisted above it would mostly be wasted.
_TERMINATORS = ("halt", "jump", "call", "return", "loop")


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
            if instruction.mnemonic in ("halt", "refuse"):
                self.reads[index] |= seen_by_host
            for what, access in instruction.effects:
                mask = self.mask(what)
                self.reads[index] |= mask if access in (Access.READS, Access.UPDATES) else 0
                self.writes[index] |= mask if access in (Access.WRITES, Access.UPDATES) else 0
                # A malformed list leaves old bytes in the bitmap, so no secret may be hoisted into it.
                if access is Access.WRITES and instruction.mnemonic != "hint.decode":
                    self.overwrites[index] |= mask
                self.sets[index] |= mask if access is Access.SETS else 0

    def mask(self, what: range | Register) -> int:
        if isinstance(what, range):
            return (1 << self._run_at[what.stop]) - (1 << self._run_at[what.start])
        return 1 << self._registers.setdefault(what, self._first_register + len(self._registers))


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
        if instruction.mnemonic in _TERMINATORS:
            starts.add(index + 1)
    found = []
    for start, stop in pairwise(sorted(starts)):
        span = range(start, stop - (instructions[stop - 1].mnemonic in _TERMINATORS))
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
    ancestors: dict[int, int] = {}
    for second in span:
        reads, writes, sets = state.reads[second], state.writes[second], state.sets[second]
        is_exit = instructions[second].mnemonic in _EXITS
        # Byte writes never sink below an exit: one may be there to erase a secret.
        after_writes = reads | writes | sets | (state.bytes if is_exit else 0)
        # A declassification holds only on the paths that pass it, so what it allows must not run on others.
        stays_below_exits = is_exit or instructions[second].reveals
        edges, ancestors[second] = {}, 0
        for first in reversed(range(span.start, second)):
            # An order that holds already needs no edge, unless a polynomial takes a while to arrive.
            if ancestors[second] >> first & 1 and not state.writes[first] & reads & state.values:
                continue
            if (
                state.writes[first] & after_writes
                or state.reads[first] & (writes | sets)
                or state.sets[first] & (reads | writes)
                or (stays_below_exits and instructions[first].mnemonic in _EXITS)
            ):
                edges[first - span.start] = delay(first, second)
                ancestors[second] |= ancestors[first] | 1 << first
        found.append(edges)
    return found
