"""The rings Z_q[X]/(X^256 + 1), and polynomials as fields of bits."""

import functools
import struct
from collections.abc import Iterable
from operator import add, mul, sub

from ..isa._tables import MACHINE, MODULI_BY_CODE

N = MACHINE.coefficients
FIELD_BITS = 23  # the most that a field gives to a coefficient, or takes from one, under a fixed modulus

Polynomial = list[int]

_WORD_BITS = 32
_WORDS = struct.Struct(f"<{N}I")


class Residues:
    """The integers modulo q."""

    def __init__(self, q: int) -> None:
        self.q = q

    def centre(self, polynomial: Polynomial) -> list[int]:
        """Each coefficient's representative in (-q/2, q/2]."""
        q, half = self.q, self.q // 2
        return [x - q if x > half else x for x in polynomial]


class Ring(Residues):
    """The ring for one q. Its transform leaves 2^layers residues, each modulo X^(256 / 2^layers) - gamma."""

    def __init__(self, q: int, zeta: int, layers: int) -> None:
        super().__init__(q)
        self._degree = N >> layers
        exponents = [int(f"{k:0{layers}b}"[::-1], 2) for k in range(1 << layers)]
        zetas = [pow(zeta, exponent, q) for exponent in exponents]
        # For each layer, the factor of each butterfly, in the order in which the transforms meet them.
        self._zetas = [zetas[1 << layer : 2 << layer] * (1 << layers - layer - 1) for layer in range(layers)]
        self._scale = pow(2, -layers, q)
        self._gammas = [pow(zeta, 2 * exponent + 1, q) for exponent in exponents]

    def ntt(self, polynomial: Polynomial) -> Polynomial:
        """Each layer pairs the two halves and interleaves the results (Pease's order), so it works on whole lists."""
        result, q = list(polynomial), self.q
        for term in range(self._degree):
            w = polynomial[term :: self._degree]
            for zetas in self._zetas:
                low, high = w[: len(zetas)], w[len(zetas) :]
                products = [zeta * x % q for zeta, x in zip(zetas, high, strict=True)]
                w[::2], w[1::2] = map(add, low, products), map(sub, low, products)
            result[term :: self._degree] = [x % q for x in w]
        return result

    def intt(self, polynomial: Polynomial) -> Polynomial:
        result, q = list(polynomial), self.q
        for term in range(self._degree):
            w = polynomial[term :: self._degree]
            for zetas in reversed(self._zetas):
                low, high = w[::2], w[1::2]
                w = list(map(add, low, high))
                w += [zeta * (y - x) % q for zeta, x, y in zip(reversed(zetas), low, high, strict=True)]
            result[term :: self._degree] = [x * self._scale % q for x in w]
        return result

    def multiply(self, a: Polynomial, b: Polynomial) -> Iterable[int]:
        """The product of two transforms, residue by residue, not yet reduced modulo q."""
        if len(self._gammas) == N:
            return map(mul, a, b)
        product = []
        for a0, a1, b0, b1, gamma in zip(a[::2], a[1::2], b[::2], b[1::2], self._gammas, strict=True):
            product += [a0 * b0 + a1 * b1 * gamma, a0 * b1 + a1 * b0]
        return product


RINGS = tuple(Ring(modulus.q, modulus.root, modulus.layers) for modulus in MODULI_BY_CODE)


@functools.cache
def _spreading_steps(bits: int) -> list[tuple[int, int]]:
    """Moves 256 adjacent fields of one integer apart, until each has a word to itself.

    Each step is a mask and a distance: it moves the upper half of every run of fields that are still adjacent.
    """
    steps = []
    for half in (N >> step for step in range(1, N.bit_length())):
        upper_half = (1 << half * bits) - 1 << half * bits
        mask = sum(upper_half << first * _WORD_BITS for first in range(0, N, 2 * half))
        steps.append((mask, half * (_WORD_BITS - bits)))
    return steps


def pack_fields(values: Iterable[int], bits: int) -> bytes:
    """256 values, each modulo 2^bits, as little-endian fields."""
    field = (1 << bits) - 1
    number = int.from_bytes(_WORDS.pack(*[value & field for value in values]), "little")
    for mask, distance in reversed(_spreading_steps(bits)):
        moving = number & mask << distance
        number = number ^ moving | moving >> distance
    return number.to_bytes(N * bits // 8, "little")


def unpack_fields(data: bytes, bits: int) -> list[int]:
    number = int.from_bytes(data[: N * bits // 8], "little")
    for mask, distance in _spreading_steps(bits):
        moving = number & mask
        number = number ^ moving | moving << distance
    return list(_WORDS.unpack(number.to_bytes(_WORDS.size, "little")))
