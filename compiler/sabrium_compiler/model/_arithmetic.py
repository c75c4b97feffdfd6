"""The Arithmetic instructions."""

from collections.abc import Callable, Iterable
from operator import add, sub

from ._ring import RINGS, Polynomial, Ring
from ._state import Fields, State

# Each takes the ring, A, B, C and the constant, and gives coefficients that are not yet reduced.
_OPERATIONS: dict[str, Callable[[Ring, Polynomial, Polynomial, Polynomial, int], Iterable[int]]] = {
    "ntt": lambda ring, a, b, c, k: ring.ntt(a),
    "intt": lambda ring, a, b, c, k: ring.intt(a),
    "mul": lambda ring, a, b, c, k: ring.multiply(a, b),
    "mac": lambda ring, a, b, c, k: map(add, c, ring.multiply(a, b)),
    "msub": lambda ring, a, b, c, k: map(sub, c, ring.multiply(a, b)),
    "add": lambda ring, a, b, c, k: map(add, a, b),
    "sub": lambda ring, a, b, c, k: map(sub, a, b),
    "scale": lambda ring, a, b, c, k: (x * k for x in a),
    "scale.add": lambda ring, a, b, c, k: map(add, c, (x * k for x in a)),
}

MNEMONICS = frozenset(_OPERATIONS)


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    ring = RINGS[fields["modulus"]]
    a, b, c = (state.slots[fields[name]] for name in "abc")
    q = ring.q
    state.slots[fields["d"]] = [x % q for x in _OPERATIONS[mnemonic](ring, a, b, c, fields["constant"])]
