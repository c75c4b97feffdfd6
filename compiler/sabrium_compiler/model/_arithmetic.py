"""The Arithmetic instructions."""

from collections.abc import Callable

from ._ring import Q, intt, ntt
from ._state import Fields, State

# Each takes one coefficient of A, B and C, and the constant.
_POINTWISE: dict[str, Callable[[int, int, int, int], int]] = {
    "mul": lambda a, b, c, k: a * b,
    "mac": lambda a, b, c, k: c + a * b,
    "msub": lambda a, b, c, k: c - a * b,
    "add": lambda a, b, c, k: a + b,
    "sub": lambda a, b, c, k: a - b,
    "scale": lambda a, b, c, k: a * k,
    "scale.add": lambda a, b, c, k: c + a * k,
}
_TRANSFORMS = {"ntt": ntt, "intt": intt}

MNEMONICS = frozenset(_POINTWISE) | frozenset(_TRANSFORMS)


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    sources = [state.slots[fields[name]] for name in "abc"]
    if mnemonic in _TRANSFORMS:
        result = _TRANSFORMS[mnemonic](sources[0])
    else:
        function, constant = _POINTWISE[mnemonic], fields["constant"]
        result = [function(a, b, c, constant) % Q for a, b, c in zip(*sources, strict=True)]
    state.slots[fields["d"]] = result
