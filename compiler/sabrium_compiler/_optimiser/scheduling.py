"""Orders a superblock for two engines.

List scheduling needs to know how urgent each instruction is. A critical path says too little when an engine is the
limit, so the urgencies are refined by scheduling the block backwards from its end, and then forwards again.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace

from .._program import Instruction
from ..isa._description import Engine
from .dependences import Superblock
from .pressure import Pressure
from .timing import Timing

# How much more urgent an instruction must be for each cycle that an engine idles to wait for it.
_IDLE_PRICES = (1_000_000, 8, 2)
_REFINEMENTS = 2
# Each choice weighs at most this many ready instructions, which keeps the time linear in a very wide block.
_MOST_CANDIDATES = 64
# The assumed chance that a branch is taken. A `refuse` is assumed not to be.
_BRANCH_TAKEN = 0.15
_URGENCY_PER_BRANCH = 256
_STREAM, _ARITHMETIC = 0, 1


@dataclass(frozen=True)
class _Graph:
    """`successors` holds the least number of cycles from one start to another."""

    engines: list[int]
    busy: list[int]
    reading: list[int]
    tails: list[int]
    overlaps: list[bool]
    sources: list[tuple[int, ...]]
    successors: list[dict[int, int]]

    def mirrored(self) -> _Graph:
        """The same work with time running backwards."""
        successors: list[dict[int, int]] = [{} for _ in self.busy]
        for first, edges in enumerate(self.successors):
            for second, delay in edges.items():
                successors[second][first] = delay - self.busy[first] + self.busy[second]
        return replace(self, tails=[0] * len(self.busy), successors=successors)


def schedule(block: Superblock, timings: Mapping[Instruction, Timing], slots: int) -> list[Instruction]:
    """The instructions in an order that one-entry queues never hold up, if each starts when it is expected to."""
    instructions = block.instructions
    if len(instructions) < 2:
        return instructions
    graph = _graph(block, timings)
    backwards = graph.mirrored()
    branches = [position for position, i in enumerate(instructions) if i.target is not None]
    results = []
    for first_guess in _first_urgencies(graph, branches):
        for price in _IDLE_PRICES:
            starts = _list_schedule(graph, first_guess, price, Pressure(block, slots))
            results.append(starts)
            for _ in range(_REFINEMENTS):
                mirrored_starts = _list_schedule(backwards, _ends(graph, starts), price, None)
                starts = _list_schedule(graph, _ends(graph, mirrored_starts), price, Pressure(block, slots))
                results.append(starts)
    best = min(results, key=lambda starts: _expected_cycles(graph, starts, branches))
    fixed = {position for position, i in enumerate(instructions) if i.operation.format.engine is Engine.CONTROL}
    return [instructions[position] for position in _dispatch_order(graph, best, fixed)]


def _dispatch_order(graph: _Graph, starts: Mapping[int, int], fixed: Set[int]) -> list[int]:
    """Each instruction can enter its queue from the start of its engine's last one until its own.

    Ordering them by the middle of that time lets either engine run late without holding up the other.
    """
    order: list[int] = []
    middles, last_start = {}, [0, 0]
    for position, start in starts.items():
        engine = graph.engines[position]
        middles[position], last_start[engine] = (last_start[engine] + start) / 2, start
        place = len(order)
        while place and middles[before := order[place - 1]] > middles[position]:
            if position in graph.successors[before] or not fixed.isdisjoint((before, position)):
                break
            place -= 1
        order.insert(place, position)
    return order


def _graph(block: Superblock, timings: Mapping[Instruction, Timing]) -> _Graph:
    successors: list[dict[int, int]] = [{} for _ in block.instructions]
    for second, edges in enumerate(block.predecessors):
        for first, delay in edges.items():
            successors[first][second] = delay
    return _Graph(
        # Control instructions take their turn with the stream engine, as branches wait for it.
        engines=[int(i.operation.format.engine is Engine.ARITHMETIC) for i in block.instructions],
        busy=[timings[i].busy for i in block.instructions],
        reading=[timings[i].reading for i in block.instructions],
        tails=[timings[i].tail for i in block.instructions],
        overlaps=[timings[i].overlaps for i in block.instructions],
        sources=[tuple(i.sources.values()) for i in block.instructions],
        successors=successors,
    )


def _first_urgencies(graph: _Graph, branches: Sequence[int]) -> list[list[int]]:
    """Two guesses: the source order, and the critical path with a bonus for each branch that waits."""
    length = len(graph.busy)
    work_left, path, waiting = [0] * (length + 1), [0] * length, [0] * length
    for position in reversed(range(length)):
        edges = graph.successors[position]
        work_left[position] = work_left[position + 1] + graph.busy[position]
        path[position] = max([graph.busy[position], *(delay + path[later] for later, delay in edges.items())])
        waiting[position] = max((waiting[later] for later in edges), default=0) + (position in branches)
    return [work_left[:length], [cycles + _URGENCY_PER_BRANCH * n for cycles, n in zip(path, waiting, strict=True)]]


def _ends(graph: _Graph, starts: Mapping[int, int]) -> list[int]:
    return [starts[position] + busy for position, busy in enumerate(graph.busy)]


def _expected_cycles(graph: _Graph, starts: Mapping[int, int], branches: Sequence[int]) -> float:
    total, reached = 0.0, 1.0
    for branch in branches:
        total += reached * _BRANCH_TAKEN * starts[branch]
        reached *= 1 - _BRANCH_TAKEN
    return total + reached * max(_ends(graph, starts))


def _list_schedule(graph: _Graph, urgency: Sequence[int], price: int, pressure: Pressure | None) -> dict[int, int]:
    """Each position's start, in the order chosen."""
    waiting_for = [0] * len(graph.busy)
    for edges in graph.successors:
        for later in edges:
            waiting_for[later] += 1
    earliest = [0] * len(graph.busy)
    ready: tuple[list[tuple[int, int]], ...] = ([], [])  # for each engine, most urgent first
    free_at, drained_at, running = [0, 0], [0, 0], [-1, -1]
    now = 0
    starts: dict[int, int] = {}

    def choice(engine: int) -> tuple[int, int, int] | None:
        free, beside = max(now, free_at[engine]), running[1 - engine]
        # A transform amid pointwise work costs the gap that will follow it. The patient searches let that pass.
        is_pointwise = engine == _ARITHMETIC and running[engine] >= 0 and not graph.tails[running[engine]]
        charges_tail = is_pointwise and price == max(_IDLE_PRICES)
        being_read = set(graph.sources[beside]) if beside >= 0 else set()
        best, lowest = None, 0
        candidates = ready[engine]
        if len(candidates) > _MOST_CANDIDATES:
            candidates = candidates[:_MOST_CANDIDATES]
            if pressure and graph.engines[pressure.oldest] == engine:  # it may be the only one that has a slot
                candidates.append((-urgency[pressure.oldest], pressure.oldest))
        for rank, position in candidates:
            if best and free * price + rank >= lowest:
                break
            start = max(free, earliest[position])
            if not graph.overlaps[position]:
                start = max(start, drained_at[engine])
            if not being_read.isdisjoint(graph.sources[position]):
                start = max(start, starts[beside] + graph.reading[beside])
            cost = (start + graph.tails[position] * charges_tail) * price + rank
            if (not best or cost < lowest) and (not pressure or pressure.allows(position)):
                best, lowest = (start, rank, position), cost
        return best

    for position, count in enumerate(waiting_for):
        if not count:
            insort(ready[graph.engines[position]], (-urgency[position], position))
    while len(starts) < len(graph.busy):
        now, rank, position = min(filter(None, (choice(_STREAM), choice(_ARITHMETIC))))
        engine = graph.engines[position]
        ready[engine].remove((rank, position))
        starts[position] = now
        free_at[engine], running[engine] = now + graph.busy[position], position
        drained_at[engine] = max(drained_at[engine], free_at[engine] + graph.tails[position])
        if pressure:
            pressure.take(position)
        for later, delay in graph.successors[position].items():
            earliest[later] = max(earliest[later], now + delay)
            waiting_for[later] -= 1
            if not waiting_for[later]:
                insort(ready[graph.engines[later]], (-urgency[later], later))
    return starts
