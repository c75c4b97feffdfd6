"""Bounds the number of live values while a superblock is reordered."""

from __future__ import annotations

from collections import Counter
from itertools import accumulate

from .dependences import Superblock

# Unless the source order needs them, this many slots, or a quarter, stay free, so that placement has a choice of banks.
_SPARE_SLOTS = 6
_ADDING = {change: bytes((byte + change) % 256 for byte in range(256)) for change in (-1, 1)}


class Pressure:
    """Keeps the room for more live values at each position of what is left, were that to run in source order.

    An instruction may go early only if the count stays within the limit everywhere. So the oldest one left can always
    go next, and scheduling never gets stuck.
    """

    def __init__(self, block: Superblock, slots: int) -> None:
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
        live = list(accumulate(changes))
        limit = max(*live, slots - min(_SPARE_SLOTS, slots // 4))
        # As bytes, so that changing and searching a long stretch takes no step of Python for each position.
        self._room = bytearray([*((limit - count) % 256 for count in live[:length]), 0])
        self._taken = [False] * (length + 1)
        self.oldest = 0
        self._full_at = self._room.index(0)

    def allows(self, position: int) -> bool:
        if position <= self._full_at or not self._defines[position]:
            return True
        return any(len(self._readers[value]) == 1 for value in self._reads[position])

    def take(self, position: int) -> None:
        if self._defines[position]:
            self._add(self.oldest, position, 1)
        for value in self._reads[position]:
            readers = self._readers[value]
            readers.remove(position)
            self._add(readers[-1] if readers else self.oldest, position, -1)
        self._taken[position] = True
        self.oldest = self._taken.index(False, self.oldest)
        self._full_at = self._room.index(0, self.oldest)

    def _add(self, start: int, stop: int, change: int) -> None:
        self._room[start:stop] = self._room[start:stop].translate(_ADDING[-change])
