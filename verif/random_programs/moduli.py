"""The moduli that random statements run under: a fixed one, which is its q, or a ring."""

from itertools import count
from math import isqrt
from random import Random

from sabrium_compiler._rings import Ring, polynomial_ring
from sabrium_compiler.isa import MACHINE
from sabrium_compiler.isa._description import RING, RING_BITS
from sabrium_compiler.isa._tables import MODULI_BY_CODE

Modulus = int | Ring

_NAMES = {modulus.q: modulus.name for modulus in MODULI_BY_CODE}


def as_ring(modulus: Modulus) -> Ring:
    """For its q, its degree and its slots."""
    return modulus if isinstance(modulus, Ring) else Ring(modulus)


def name_of(modulus: Modulus) -> str:
    """What the description calls it."""
    return RING if isinstance(modulus, Ring) else _NAMES[modulus]


def directive(modulus: Modulus) -> str:
    if not isinstance(modulus, Ring):
        return f".modulus {modulus}"
    is_plain = modulus.root is None and modulus.degree == MACHINE.coefficients
    return f".ring {modulus.q}" + ("" if is_plain else f", {modulus.degree}, cyclic={int(modulus.cyclic)}")


def any_width(random: Random, least: int, most: int) -> int:
    """Each bit length is about as likely as another, and so is each end of the range."""
    if random.random() < 0.15:
        return random.choice([least, most])
    bits = random.randint(least.bit_length(), most.bit_length())
    return random.randint(max(least, 1 << bits >> 1), min(most, (1 << bits) - 1))


def ring_with_transform(random: Random, degree: int) -> Ring:
    cyclic = random.random() < 0.3
    order = degree if cyclic else 2 * degree
    multiples = (1 << RING_BITS) // order - 1
    first = any_width(random, 1, multiples)
    candidates = ((first - step - 1) % multiples * order + order + 1 for step in count())
    q = next(q for q in candidates if all(q % divisor for divisor in range(3, isqrt(q) + 1, 2)))
    return polynomial_ring(q, degree, None, cyclic)


def ring_without_transform(random: Random, degree: int) -> Ring:
    """Only a power of two can have another degree than a slot's."""
    if random.random() < 0.4:
        return Ring(1 << random.randint(1, RING_BITS - 1), degree)
    return Ring(any_width(random, 2, (1 << RING_BITS) - 1))
