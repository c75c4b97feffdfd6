"""The rings that a program can set, and the factors of their transforms."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from math import isqrt

from .isa._description import RING_BITS
from .isa._tables import MACHINE

DEGREES = tuple(1 << bits for bits in range(6, 12))

_SLOT = MACHINE.coefficients
_SLOT_LAYERS = _SLOT.bit_length() - 1


class RingError(ValueError):
    """Says why there is no such ring."""


def reversed_bits(value: int, bits: int) -> int:
    return int(f"{value % (1 << bits):0{bits}b}"[::-1], 2) if bits else 0


@dataclass(frozen=True)
class Ring:
    """Z_q[X]/(X^degree + 1), or X^degree - 1 if it is cyclic. Without a root it has no transform."""

    q: int
    degree: int = _SLOT
    root: int | None = None
    cyclic: bool = False

    @property
    def slots(self) -> int:
        return max(1, self.degree // _SLOT)

    @property
    def span(self) -> int:
        """The code of how much of a slot a polynomial fills."""
        return max(1, _SLOT // self.degree).bit_length()

    def factor(self, node: int) -> int:
        """The w for which this node of the transform's tree splits into X^half - w and X^half + w."""
        assert self.root, "only a ring with a transform has factors"
        layers = self.degree.bit_length() - 1
        if self.cyclic:
            return pow(self.root, reversed_bits(node - (1 << node.bit_length() - 1), layers - 1), self.q)
        return pow(self.root, reversed_bits(node, layers), self.q)

    def table(self, slot: int, inverse: bool) -> list[int]:
        """What `twiddles` loads for the layers within one of a polynomial's slots."""
        idle = self.span - 1
        factors = [0] * (1 << idle)
        for layer in range(idle, _SLOT_LAYERS):
            width = 1 << layer - idle
            factors += [self.factor((self.slots + slot) * width + node % width) for node in range(1 << layer)]
        return [-(pow(2 * w, -1, self.q) if inverse and w else w) % self.q for w in factors]


@dataclass(frozen=True)
class OwnTwiddles:
    """What a table holds once the program has filled it itself."""

    q: int


def checked_modulus(q: int) -> int:
    if not 2 <= q < 1 << RING_BITS:
        raise RingError(f"a ring's modulus is 2 to 2^{RING_BITS} - 1, not {q}")
    return q


@functools.lru_cache(maxsize=64)
def polynomial_ring(q: int, degree: int, root: int | None, cyclic: bool) -> Ring:
    """A prime must have the transform. The least root of the right order stands in for one that is not given."""
    checked_modulus(q)
    if degree not in DEGREES:
        raise RingError(f"a ring's degree is a power of two from {DEGREES[0]} to {DEGREES[-1]:,}, not {degree}")
    if q.bit_count() == 1 and root is None:
        return Ring(q, degree, None, cyclic)
    order = degree if cyclic else 2 * degree
    _require_transform(q, degree, order)
    if root is None:
        candidates = (pow(base, (q - 1) // order, q) for base in range(2, q))
        some = next(each for each in candidates if pow(each, order // 2, q) == q - 1)
        root = min(pow(some, exponent, q) for exponent in range(1, order, 2))
    if pow(root, order // 2, q) != q - 1:
        raise RingError(f"{root} is no root of order {order} modulo {q}: its power {order // 2} is not -1")
    return Ring(q, degree, root % q, cyclic)


def _require_transform(q: int, degree: int, order: int) -> None:
    lacks = f"there is no transform of degree {degree} modulo {q}"
    if divisor := next((d for d in range(2, isqrt(q) + 1) if q % d == 0), None):
        raise RingError(f"{lacks}, which is not prime: {divisor} divides it")
    if (q - 1) % order:
        most = (q - 1 & 1 - q) * degree // order
        enough = f"its greatest degree is {most}" if most >= DEGREES[0] else "it has none of any degree from 64"
        raise RingError(f"{lacks}: that needs a root of order {order}, which does not divide q - 1; {enough}")
