"""Follows the outputs and the message along the paths that the flags allow."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from .._program import Instruction, Program, Register
from ..isa._description import Access
from .cells import cells
from .flow import Flow, Visit

# Past this the search for paths stops. What it has found by then is true, but it may have missed some.
MAX_STEPS = 100_000


class _Known(NamedTuple):
    """Masks of the flags that a path has surely left clear, and surely set."""

    clear: int = -1
    set: int = 0


class Pending(NamedTuple):
    """What holds on some path: a mask of the bytes of outputs that are unwritten, and that the message is taken."""

    unwritten: int
    taken: bool


def written_by(instructions: Iterable[Instruction]) -> int:
    written = 0
    for instruction in instructions:
        for place, access in instruction.effects:
            if isinstance(place, range) and access is not Access.READS:
                written |= cells(place)
    return written


def follow(program: Program, flow: Flow, outputs: int) -> list[tuple[Visit, Pending]]:
    """For each visit, what is unwritten after it and whether the message is taken before it.

    Paths are kept apart by what they show of the flags, so that two branches on one flag agree.
    """

    @cache
    def effect(block: range) -> Pending:
        instructions = program.instructions[block.start : block.stop]
        return Pending(~written_by(instructions), any(each.operation.reads_message for each in instructions))

    @cache
    def ways(block: range, known: _Known) -> list[_Known | None]:
        return _ways_out(program.instructions[block.start : block.stop], known)

    states = {(flow.entry, _Known()): Pending(outputs, False)}
    waiting = dict.fromkeys(states)
    for _ in range(MAX_STEPS):
        if not waiting:
            break
        (visit, known), _ = waiting.popitem()
        before, block = states[visit, known], effect(visit.block)
        after = Pending(before.unwritten & block.unwritten, before.taken or block.taken)
        for successor, way in zip(visit.successors, ways(visit.block, known), strict=False):
            if way is not None:
                old = states.get((successor, way))
                new = Pending(old.unwritten | after.unwritten, old.taken or after.taken) if old else after
                if new != old:
                    states[successor, way], waiting[successor, way] = new, None
    merged: dict[Visit, Pending] = {}
    for (visit, _), (unwritten, taken) in states.items():
        old = merged.get(visit, Pending(0, False))
        merged[visit] = Pending(old.unwritten | unwritten & effect(visit.block).unwritten, old.taken or taken)
    return list(merged.items())


def _ways_out(block: list[Instruction], known: _Known) -> list[_Known | None]:
    """What is known on going on from a block, and on going to its label. None where the flags rule that out."""
    clear, is_set = known
    tested = 0
    for instruction in block:
        for place, access in instruction.effects:
            if isinstance(place, Register) and place.kind == "flag":
                tested = flag = 1 << place.number
                if access is Access.WRITES:
                    clear, is_set = clear | flag, is_set & ~flag
                elif access is not Access.READS:
                    clear &= ~flag
    if not (acts_if := block[-1].operation.acts_if):
        return [_Known(clear, is_set)] * 2
    if_set = None if clear & tested else _Known(clear, is_set | tested)
    if_clear = None if is_set & tested else _Known(clear | tested, is_set)
    return [if_clear, if_set] if acts_if == "flag set" else [if_set, if_clear]
