"""The ring that a program sets, whose transforms take their factors from a table."""

from collections.abc import Iterable, Iterator
from operator import mul

from ._ring import N, Polynomial, Residues
from ._state import specified


class TabledRing(Residues):
    def __init__(self, q: int, degree: int, table: Polynomial) -> None:
        super().__init__(q)
        self._degree, self._table = degree, table

    def _nodes(self, halves: Iterable[int]) -> Iterator[tuple[int, slice, slice]]:
        """The factor of each node whose halves have one of these lengths, and the halves."""
        specified(self.q % 2 == 1, "its modulus is even")
        specified(max(self._table) < self.q, f"its table holds a factor that is not below {self.q}")
        for half in halves:
            for start in range(0, N, 2 * half):
                middle = start + half
                yield self._table[(N + start) // (2 * half)], slice(start, middle), slice(middle, middle + half)

    @property
    def _halves(self) -> list[int]:
        return [1 << bit for bit in range(self._degree.bit_length() - 1)]

    def ntt(self, polynomial: Polynomial) -> Polynomial:
        p, q = list(polynomial), self.q
        for w, low, high in self._nodes(reversed(self._halves)):
            pairs = [(x, w * y % q) for x, y in zip(p[low], p[high], strict=True)]
            p[low], p[high] = [x - y for x, y in pairs], [x + y for x, y in pairs]
        return p

    def intt(self, polynomial: Polynomial) -> Polynomial:
        p, q, half = list(polynomial), self.q, (self.q + 1) // 2
        for w, low, high in self._nodes(self._halves):
            pairs = list(zip(p[low], p[high], strict=True))
            p[low], p[high] = [(x + y) * half % q for x, y in pairs], [w * (y - x) % q for x, y in pairs]
        return p

    def multiply(self, a: Polynomial, b: Polynomial) -> Iterable[int]:
        return map(mul, a, b)
