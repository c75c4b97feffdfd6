"""A modulus as a build with rings takes it: at run time, with its width and its reciprocal."""

from dataclasses import dataclass
from typing import Self

import z3  # type: ignore[import, unused-ignore]

from sabrium_compiler.isa._description import RING, RING_BITS

from .circuit import Term, unsigned
from .standards import BITS

SAPPHIRE = (3329, 7681, 12289, 40961, 65537, 120833, 133121, 184321, 4205569, 4206593, 8058881, 8380417, 8404993)
RECIPROCAL_BITS, WIDTH_BITS = 26, 5


def reciprocal_of(q: int) -> int:
    return ((1 << q.bit_length() + 25) - 1) // q


@dataclass(frozen=True)
class Divisor:
    """It stands where the proofs take a fixed modulus. Its members are bsv/common/ProgramRing.bsv's."""

    value: Term
    reciprocal: Term
    width: Term
    name: str = RING

    @classmethod
    def of(cls, q: int) -> Self:
        members = (q, RING_BITS), (reciprocal_of(q), RECIPROCAL_BITS), (q.bit_length(), WIDTH_BITS)
        return cls(*(z3.BitVecVal(*member) for member in members))

    @classmethod
    def unknown(cls) -> Self:
        return cls(z3.BitVec("q", RING_BITS), z3.BitVec("reciprocal", RECIPROCAL_BITS), z3.BitVec("k", WIDTH_BITS))

    @property
    def q(self) -> Term:
        return unsigned(self.value, BITS)

    @property
    def code(self) -> Term:
        """The butterfly's port. The fixed modulus beside the divisor may be either."""
        return z3.Concat(z3.BitVec("fixed", 1), self.value, self.reciprocal, self.width)


def port_of(q: int) -> int:
    return (q << RECIPROCAL_BITS | reciprocal_of(q)) << WIDTH_BITS | q.bit_length()
