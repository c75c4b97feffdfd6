"""The Arithmetic instructions."""

from collections.abc import Callable, Iterable
from operator import add, sub

from ..isa._encoding import coefficient_count
from ._ring import RINGS, Polynomial, Ring
from ._state import Fields, State, specified
from ._tabled_ring import TabledRing

# Each takes the ring, a reader of the slots that the fields name, and the constant. It need not reduce its result.
_OPERATIONS: dict[str, Callable[[Ring | TabledRing, Callable[[str], Polynomial], int], Iterable[int]]] = {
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
    q = state.modulus(fields)
    ring: Ring | TabledRing = RINGS[fields["modulus"]]
    if fields["ring"]:
        ring = TabledRing(q, coefficient_count(fields), state.twiddles[fields["table"]])
    reduced = fields["constant"] < q
    specified(reduced or bool(fields["ring"]), f"its factor is not below {q}")

    def slot(name: str) -> Polynomial:
        reduces = mnemonic == "scale" and fields["ring"] and reduced
        return state.slots[fields[name]] if reduces else state.polynomial(fields[name], q)

    result = _OPERATIONS[mnemonic](ring, slot, fields["constant"])
    state.slots[fields["d"]] = [x % q for x in result]
