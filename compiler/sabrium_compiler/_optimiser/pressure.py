"""Bounds the number of live values while a superblock is reordered."""

from __future__ import annotations

from collections import Counter
from itertools import accumulate

from .._description import MACHINE
from .dependences import Superblock

# Unless the source order needs them, this many slots stay free, so that placement has a choice of banks.
_SPARE_SLOTS = 6


class Pressure:
    """Keeps the count of live values at each position of what is left, were that to run in source order.

    An instruction may go early only if the count stays within the limit everywhere. So the oldest one left can always
    go next, and scheduling never gets stuck.
    """

    def __init__(self, block: Superblock) -> None:
        length = len(block.instructions)
        writes = Counter([*block.values_in, *(i.result for i in block.instructions if i.result is not None)])
        # A value with several writes counts as live throughout.
        pinned = {value for value, times in writes.items() if times > 1}
        self._reads = [values - pinned - block.values_out for values in block.values_read]
        self._defines = [i.result is not None and i.result not in pinned for i in block.instructions]
        self._readers: dict[int, list[int]] = {}
        for position, values in enumerate(self._reads):
            for value in values:
                self._readers.setdefault(value, []).append(position)
        births = {i.result: position for position, i in enumerate(block.instructions) if self._defines[position]}
        changes = [0] * (length + 1)
        for value in writes:
            birth = births.get(value, 0)
            lasts = value in pinned or value in block.values_out
            changes[birth] += 1
            changes[length if lasts else self._readers.get(value, [min(birth + 1, length)])[-1]] -= 1
        self._live = list(accumulate(changes))
        self._limit = max(*self._live, MACHINE.slots - _SPARE_SLOTS)
        self._live[length] = self._limit
        self._taken = [False] * (length + 1)
        self._oldest = 0
        self._full_at = self._live.index(self._limit)

    def allows(self, position: int) -> bool:
        if position <= self._full_at or not self._defines[position]:
            return True
        return any(len(self._readers[value]) == 1 for value in self._reads[position])

    def take(self, position: int) -> None:
        if self._defines[position]:
            self._add(self._oldest, position, 1)
        for value in self._reads[position]:
            readers = self._readers[value]
            readers.remove(position)
            self._add(readers[-1] if readers else self._oldest, position, -1)
        self._taken[position] = True
        self._oldest = self._taken.index(False, self._oldest)
        self._full_at = self._live.index(self._limit, self._oldest)

    def _add(self, start: int, stop: int, change: int) -> None:
        self._live[start:stop] = [live + change for live in self._live[start:stop]]
