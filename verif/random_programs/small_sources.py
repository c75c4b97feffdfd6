"""Random programs for the small machine, whose polynomials have 13 bits and take no sums."""

from collections.abc import Callable

from sabrium_compiler.isa._description import Engine
from sabrium_compiler.isa._tables import SMALL

from .sources import Q, RandomSource

_BITS = SMALL.most["in_bits"]
_NAMES = 5


class SmallSource(RandomSource):
    SLOTS = SMALL.slots
    WIDEST_FIELD = _BITS
    PACKING = "pack.signed"

    def __init__(self, seed: str, length: int, features: frozenset[str]) -> None:
        super().__init__(seed, _NAMES, (Q,), length, features)

    def _opening(self) -> list[str]:
        name = self._names[Q][0]
        return [*super()._opening(), f"convolve {name}, {self._names[Q][1]}"]

    def _test(self, flag: str, bound: Callable[[int], int]) -> list[str]:
        return [f"check {self._random.choice(self._names[Q])}, below={bound(1 << _BITS) + 1}, flag={flag}"]

    def _work(self, engine: Engine | None = None) -> list[str]:
        (any_engine,) = self._random.choices([Engine.STREAM, Engine.ARITHMETIC, Engine.CONTROL], self.ENGINE_WEIGHTS)
        return self._statements.lines(self._statements.any_operation(engine or any_engine))
