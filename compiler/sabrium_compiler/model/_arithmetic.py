"""The Arithmetic instructions."""

from collections.abc import Callable, Iterable
from operator import add, sub

from ._ring import RINGS, Polynomial, Ring
from ._state import Fields, State

# Each takes the ring, a reader of the slots that the fields name, and the constant. It need not reduce its result.
_OPERATIONS: dict[str, Callable[[Ring, Callable[[str], Polynomial], int], Iterable[int]]] = {
    "ntt": lambda ring, slot, k: ring.ntt(slot("a")),
    "intt": lambda ring, slot, k: ring.intt(slot("a")),
    "mul": lambda ring, slot, k: ring.multiply(slot("a"), slot("b")),
    "mac": lambda ring, slot, k: map(add, slot("c"), ring.multiply(slot("a"), slot("b"))),
    "msub": lambda ring, slot, k: map(sub, slot("c"), ring.multiply(slot("a"), slot("b"))),
    "add": lambda ring, slot, k: map(add, slot("a"), slot("b")),
    "sub": lambda ring, slot, k: map(sub, slot("a"), slot("b")),
    "scale": lambda ring, slot, k: (x * k for x in slot("a")),
    "scale.add": lambda ring, slot, k: map(add, slot("c"), (x * k for x in slot("a"))),
}

MNEMONICS = frozenset(_OPERATIONS)


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    ring = RINGS[fields["modulus"]]
    q = ring.q
    result = _OPERATIONS[mnemonic](ring, lambda name: state.polynomial(fields[name], q), fields["constant"])
    state.slots[fields["d"]] = [x % q for x in result]
