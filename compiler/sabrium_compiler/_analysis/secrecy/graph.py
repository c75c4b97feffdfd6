"""Follows secrets along every path, with each call written out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cache
from heapq import heappop, heappush

from ..._errors import AssemblyError, Location
from ..._program import Declassification, Instruction, Program
from ..flow import Flow
from .steps import Step, declassifying_step, instruction_step, is_always_excused

# A loop can hand a secret one place further in each turn, and so take as many passes as it has instructions.
MAX_STEPS = 400_000


@dataclass(eq=False, slots=True)
class Node:
    """A step under one call stack."""

    number: int
    step: Step
    successors: list[Node] = field(default_factory=list)
    predecessors: list[Node] = field(default_factory=list)


class Graph:
    def __init__(self, program: Program, flow: Flow, public_outputs: int) -> None:
        self.nodes: list[Node] = []
        self._steps_taken = 0
        self._steps_of: defaultdict[Declassification, list[Step]] = defaultdict(list)
        first = program.instructions[0].source
        self._file = (first.expansions[-1] if first.expansions else first).location.file
        steps = {index: instruction_step(program.instructions[index], public_outputs) for index in flow.reachable}
        standing: defaultdict[int, list[tuple[int, Declassification]]] = defaultdict(list)
        for number, declassification in enumerate(program.declassifications):
            if declassification.place is not None or declassification.can_be_missed:
                standing[declassification.index].append((number, declassification))

        @cache
        def before(index: int, skipped: int) -> Step | None:
            met = [declassification for number, declassification in standing[index] if number >= skipped]
            step = declassifying_step(met)
            for declassification in met:
                self._steps_of[declassification].append(step)
            return step if met else None

        self.entry = self._append(None, Step())
        heads = {}
        tails = []
        for visit in flow.visits:
            tail = heads[visit] = self._append(None, steps[visit.block.start])
            for index in visit.block[1:]:
                tail = self._append(self._through(tail, before(index, 0)), steps[index])
            for successor in visit.successors:
                # A jump's target is the last successor. It misses the declassifications above its label.
                jumps = len(tail.successors) == len(visit.successors) - 1
                skipped = program.instructions[visit.block[-1]].declassifications_skipped if jumps else 0
                tails.append((self._append(tail, before(successor.block.start, skipped) or Step()), successor))
        for tail, successor in [(self._through(self.entry, before(0, 0)), flow.entry), *tails]:
            _link(tail, heads[successor])

    def _append(self, previous: Node | None, step: Step) -> Node:
        self.nodes.append(Node(len(self.nodes), step))
        if previous:
            _link(previous, self.nodes[-1])
        return self.nodes[-1]

    def _through(self, previous: Node, step: Step | None) -> Node:
        return self._append(previous, step) if step else previous

    def _count_step(self) -> None:
        self._steps_taken += 1
        if self._steps_taken > MAX_STEPS:
            cause = f"following secrets round the program's loops and calls takes more than {MAX_STEPS:,} steps"
            raise AssemblyError(Location(self._file, 0, 0), cause)

    def secrets(self, at_start: int, *, declassify: bool = True) -> list[int]:
        """For each node, the cells that can be secret before it."""

        def after(node: Node, secret: int) -> int:
            return node.step.after(secret) if declassify or node.step.instruction else secret

        return self._solve({self.entry.number: at_start}, after, forwards=True)

    def secrets_missing(self, at_start: int, declassifications: Collection[Declassification]) -> list[int]:
        """The same, on the paths that have passed none of these."""
        barred = {step for each in declassifications for step in self._steps_of[each]}

        def after(node: Node, secret: int) -> int:
            return 0 if node.step in barred else node.step.after(secret)

        return self._solve({self.entry.number: at_start}, after, forwards=True)

    def exposures(self, secrets: list[int]) -> list[int]:
        """For each node, the cells that would be shown undeclassified if they were secret after it."""

        def before(node: Node, exposed: int) -> int:
            step = node.step
            if step.instruction is None:
                # Of two declassifications in a row, this leaves the credit to the first.
                return exposed & ~(step.forgets & secrets[node.number])
            shown = 0 if is_always_excused(step.instruction) else step.shows
            return exposed & ~step.forgets | step.feeding(exposed) | shown

        return self._solve(dict.fromkeys(range(len(self.nodes)), 0), before, forwards=False)

    def _solve(self, seeds: dict[int, int], transfer: Callable[[Node, int], int], forwards: bool) -> list[int]:
        masks = [seeds.get(node.number, 0) for node in self.nodes]
        sign = 1 if forwards else -1
        waiting = set(seeds)
        pending = sorted(sign * number for number in waiting)
        while pending:
            node = self.nodes[sign * heappop(pending)]
            waiting.remove(node.number)
            self._count_step()
            passed = transfer(node, masks[node.number])
            for other in node.successors if forwards else node.predecessors:
                if (joined := masks[other.number] | passed) != masks[other.number]:
                    masks[other.number] = joined
                    if other.number not in waiting:
                        waiting.add(other.number)
                        heappush(pending, sign * other.number)
        return masks

    def trace(self, secrets: list[int], start: Node, secret: int) -> tuple[int, list[Instruction]]:
        """Cells that are secret at the start of a run and reach these, and the instructions that bring them."""
        seen = [0] * len(self.nodes)
        pending: list[tuple[Node, int, tuple[Instruction, ...]]] = [(start, secret, ())]
        while True:
            node, wanted, route = pending.pop()
            self._count_step()
            if node is self.entry:
                return wanted, list(route)
            for earlier in node.predecessors:
                step = earlier.step
                carriers: Iterable[Instruction] = [step.instruction] if step.instruction else []
                # Only the first and the last carrier are kept.
                ways = (step.feeding(wanted), (*carriers, *route[-1:])), (wanted & ~step.forgets, route)
                for sources, longer in ways:
                    if fresh := sources & secrets[earlier.number] & ~seen[earlier.number]:
                        seen[earlier.number] |= fresh
                        pending.append((earlier, fresh, longer))


def _link(first: Node, second: Node) -> None:
    first.successors.append(second)
    second.predecessors.append(first)
