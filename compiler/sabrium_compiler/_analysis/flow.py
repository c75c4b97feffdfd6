"""The control-flow graph, and liveness over it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from .._program import Instruction
from ..isa._description import Control
from ..isa._tables import MACHINE

MAX_INLINED_LENGTH = 16_384


@dataclass(eq=False)
class Visit:
    """A basic block under one call stack. Keeping callers apart lets no `return` lead to another caller."""

    block: range
    stack: tuple[int, ...]
    successors: list[Visit] = field(default_factory=list)
    predecessors: list[Visit] = field(default_factory=list)


def bits(mask: int) -> Iterator[int]:
    """The members of a set that is held as a bit mask."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Flow:
    """Holds what a run can reach. Refuses a program that can run off its end or misuse the call stack."""

    def __init__(self, instructions: Sequence[Instruction]) -> None:
        self._instructions = instructions
        starts = {0, len(instructions)}
        for index, instruction in enumerate(instructions):
            if instruction.target is not None:
                starts |= {instruction.target, index + 1}
            elif instruction.control is not Control.CONTINUES:
                starts.add(index + 1)
        blocks = {start: range(start, stop) for start, stop in pairwise(sorted(starts))}
        self.entry = Visit(blocks[0], ())
        self.visits = [self.entry]
        known = {(0, self.entry.stack): self.entry}
        length = len(self.entry.block)
        for visit in self.visits:
            last = instructions[visit.block[-1]]
            for start, stack in self._next(visit):
                if start == len(instructions):
                    raise last.error("the program can run off its end after this instruction: it needs a halt")
                if (start, stack) not in known:
                    known[start, stack] = Visit(blocks[start], stack)
                    self.visits.append(known[start, stack])
                    length += len(blocks[start])
                    if length > MAX_INLINED_LENGTH:
                        cause = f"with each call written out, there are over {MAX_INLINED_LENGTH:,} instructions"
                        raise last.error(cause)
                visit.successors.append(known[start, stack])
                known[start, stack].predecessors.append(visit)
        self.reachable = sorted({index for visit in self.visits for index in visit.block})

    def _next(self, visit: Visit) -> list[tuple[int, tuple[int, ...]]]:
        last, following, stack = self._instructions[visit.block[-1]], visit.block.stop, visit.stack
        match last.control, last.target:
            case Control.HALTS, _:
                return []
            case Control.RETURNS, _:
                if not stack:
                    raise last.error("this return can be reached without a call")
                return [(stack[-1], stack[:-1])]
            case Control.CALLS, int(target):
                if len(stack) == MACHINE.call_depth:
                    raise last.error(f"calls can nest more than {MACHINE.call_depth} deep here")
                return [(target, (*stack, following))]
            case Control.JUMPS, int(target):
                return [(target, stack)]
            case _, int(target):
                return [(following, stack), (target, stack)]
            case _:
                return [(following, stack)]

    def live_in(self, uses: Sequence[int], kills: Sequence[int]) -> dict[Visit, int]:
        """What is live on entering each visit, given a mask for what each instruction uses and overwrites."""
        summaries = {}
        for block in {visit.block for visit in self.visits}:
            used = killed = 0
            for index in reversed(block):
                used = used & ~kills[index] | uses[index]
                killed |= kills[index]
            summaries[block] = used, killed
        live = dict.fromkeys(self.visits, 0)
        pending = dict.fromkeys(self.visits)
        while pending:
            visit, _ = pending.popitem()
            used, killed = summaries[visit.block]
            entering = live_out(visit, live) & ~killed | used
            if entering != live[visit]:
                live[visit] = entering
                pending.update(dict.fromkeys(visit.predecessors))
        return live


def live_out(visit: Visit, live_in: dict[Visit, int]) -> int:
    live = 0
    for successor in visit.successors:
        live |= live_in[successor]
    return live


def polynomial_masks(instructions: Sequence[Instruction]) -> tuple[list[int], list[int]]:
    """For each instruction, the polynomials that it reads and the one that it writes."""
    uses = [sum(1 << source for source in set(instruction.sources.values())) for instruction in instructions]
    kills = [0 if instruction.result is None else 1 << instruction.result for instruction in instructions]
    return uses, kills


def live_beside_results(instructions: Sequence[Instruction]) -> Iterator[tuple[int, int, int]]:
    """For each write of a polynomial in each visit: its index, its result, and the others that are live after it."""
    flow, (uses, kills) = Flow(instructions), polynomial_masks(instructions)
    live_in = flow.live_in(uses, kills)
    for visit in flow.visits:
        live = live_out(visit, live_in)
        for index in reversed(visit.block):
            live &= ~kills[index]
            if (result := instructions[index].result) is not None:
                yield index, result, live
            live |= uses[index]
