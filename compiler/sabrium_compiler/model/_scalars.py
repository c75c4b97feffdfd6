"""The Scalar instructions, and what the prefixes among them do to the next instruction."""

import operator
from collections.abc import Callable

from ..isa._description import RING_BITS, Format
from ..isa._encoding import reciprocal
from ..isa._tables import MACHINE
from ._state import FaultCode, Fields, Prefixes, State, Trap, specified

_MASK = (1 << 32) - 1

# Each takes A and VALUE.
_RESULTS: dict[str, Callable[[int, int], int]] = {
    "set.long": lambda a, value: value,
    "set.add": operator.add,
    "set.sub": operator.sub,
    "set.mul": operator.mul,
    "set.and": operator.and_,
    "set.or": operator.or_,
    "set.xor": operator.xor,
    "set.left": lambda a, value: a << value % 32,
    "set.right": lambda a, value: a >> value % 32,
    "set.less": lambda a, value: int(a < value),
    "set.swap": lambda a, value: int.from_bytes(a.to_bytes(4, "big"), "little"),
}
CONDITIONS: dict[str, Callable[[int, int], bool]] = {
    "branch.equal": operator.eq,
    "branch.unequal": operator.ne,
    "branch.less": operator.lt,
    "branch.greater": operator.gt,
}
_SIDES = {"index.source": "source", "index.target": "target"}

MNEMONICS = frozenset({*_RESULTS, *_SIDES, "raise", "supply", "ring"})

# The fields that each side's offset moves.
_ADDRESSES = {"source": ("source", "bitmap"), "target": ("target", "list")}
_WORD_ADDRESS_BITS = 11


def operands(state: State, fields: Fields) -> tuple[int, int]:
    return state.scalars[fields["left"]], state.scalars[fields["right"]] + fields["constant"] & _MASK


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    a, value = operands(state, fields)
    if mnemonic in _RESULTS:
        state.set_scalar(fields["scalar"], _RESULTS[mnemonic](a, value) & _MASK)
    elif mnemonic == "raise":
        state.raise_flag(fields["flag"], a != 0)
    elif mnemonic == "ring":
        q = fields["constant"]
        specified(2 <= q < 1 << RING_BITS and not fields["right"], f"its modulus is not 2 to 2^{RING_BITS} - 1")
        specified(fields["factor"] == reciprocal(q), "its reciprocal is wrong")
        state.ring = q
    else:
        state.prefixes = prefixes = state.prefixes or Prefixes()
        if mnemonic == "supply":
            prefixes.supplied = value
        else:
            _index(prefixes, _SIDES[mnemonic], value, fields)


def _index(prefixes: Prefixes, side: str, value: int, fields: Fields) -> None:
    specified(fields["factor"] <= 0xFFFF, "its stride is above 65,535")
    offset = prefixes.offsets.get(side, 0) + value * fields["factor"] + fields["page"] * MACHINE.bytes
    if value >= fields["value"] or offset >= MACHINE.indexed_bytes:
        raise Trap(FaultCode.OUT_OF_RANGE)
    prefixes.offsets[side] = offset


def prefixed(prefixes: Prefixes, format: Format, fields: Fields) -> Fields:
    """An instruction's fields with its prefixes applied."""
    changed = dict(fields)
    for side, offset in prefixes.offsets.items():
        for field in filter(None, map(format.field, _ADDRESSES[side])):
            unit = 8 if field.bits == _WORD_ADDRESS_BITS else 1
            if offset % unit:
                raise Trap(FaultCode.OUT_OF_RANGE)
            changed[field.name] += offset // unit
    if prefixes.supplied is not None and format.name != "Scalar" and "constant" in fields:
        changed["constant"] = prefixes.supplied if format.name == "Items" else prefixes.supplied % (1 << RING_BITS)
    return changed
