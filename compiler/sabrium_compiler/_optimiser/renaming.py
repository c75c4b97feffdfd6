"""Splits polynomial names into values, so that reusing a name orders nothing.

A value is a set of writes and reads joined by "this write can reach that read". Most have a single write.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from .._analysis.flow import Flow, bits, polynomial_masks
from .._program import Instruction


class _Partition:
    def __init__(self) -> None:
        self._parent: dict[Hashable, Hashable] = {}

    def root(self, item: Hashable) -> Hashable:
        while (parent := self._parent.setdefault(item, item)) != item:
            self._parent[item] = item = self._parent[parent]
        return item

    def join(self, first: Hashable, second: Hashable) -> None:
        self._parent[self.root(first)] = self.root(second)


def rename(instructions: Sequence[Instruction], flow: Flow) -> None:
    """Replaces names' numbers by values' numbers. Unreachable instructions are left as they are."""
    live_in = flow.live_in(*polynomial_masks(instructions))
    # Its items are a write (index), a read (index, field), and a name on entering a visit (visit, name).
    partition = _Partition()
    for visit in flow.visits:
        written: dict[int, Hashable] = {}
        for index in visit.block:
            instruction = instructions[index]
            for field, name in instruction.sources.items():
                partition.join((index, field), written.get(name, (visit, name)))
            if instruction.result is not None:
                written[instruction.result] = index
        for successor in visit.successors:
            for name in bits(live_in[successor]):
                partition.join((successor, name), written.get(name, (visit, name)))
    numbers: dict[Hashable, int] = {}

    def value_of(item: Hashable) -> int:
        return numbers.setdefault(partition.root(item), len(numbers))

    for index in flow.reachable:
        instruction = instructions[index]
        instruction.sources = {field: value_of((index, field)) for field in instruction.sources}
        if instruction.result is not None:
            instruction.result = value_of(index)
