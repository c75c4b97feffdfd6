"""The Arithmetic instructions."""

from collections.abc import Callable

from ._ring import RINGS, Ring
from ._state import Fields, State

# Each takes one coefficient of A, B and C, and the constant. For a product, A stands for A * B.
_POINTWISE: dict[str, Callable[[int, int, int, int], int]] = {
    "mul": lambda ab, b, c, k: ab,
    "mac": lambda ab, b, c, k: c + ab,
    "msub": lambda ab, b, c, k: c - ab,
    "add": lambda a, b, c, k: a + b,
    "sub": lambda a, b, c, k: a - b,
    "scale": lambda a, b, c, k: a * k,
    "scale.add": lambda a, b, c, k: c + a * k,
}
_PRODUCTS = frozenset({"mul", "mac", "msub"})
_TRANSFORMS = {"ntt": Ring.ntt, "intt": Ring.intt}

MNEMONICS = frozenset(_POINTWISE) | frozenset(_TRANSFORMS)


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    ring = RINGS[fields["modulus"]]
    a, b, c = (state.slots[fields[name]] for name in "abc")
    if mnemonic in _TRANSFORMS:
        result = _TRANSFORMS[mnemonic](ring, a)
    else:
        if mnemonic in _PRODUCTS:
            a = ring.multiply(a, b)
        function, constant = _POINTWISE[mnemonic], fields["constant"]
        result = [function(x, y, z, constant) % ring.q for x, y, z in zip(a, b, c, strict=True)]
    state.slots[fields["d"]] = result
