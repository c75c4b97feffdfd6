"""Draws an instruction's numbers, and the lengths of its bytes, within its ranges and what it `requires`."""

from collections.abc import Mapping, Sequence
from math import gcd
from random import Random
from typing import NamedTuple

from sabrium_compiler._language.requirements import unmet_requirement
from sabrium_compiler.isa import MACHINE
from sabrium_compiler.isa._description import Operand, Operation
from sabrium_compiler.isa._encoding import RESULT_BYTES

from .moduli import Modulus, any_width, as_ring, name_of

FIELD_BITS = 23
LARGEST_BOUND = (1 << FIELD_BITS) - 1
IN_MEMORY = ("bytes", "words", "input")

_NUMBERS = ("integer", "power", "choice", "residue")
_BYTES_PER_BIT = MACHINE.coefficients // 8
_WORD_BYTES = 8
_MOST_ITEMS = 128


class Extent(NamedTuple):
    length: int
    alignment: int


class Shape(NamedTuple):
    """By operands' names. `items` is the number of fields, for an instruction that counts them."""

    numbers: dict[str, int]
    extents: dict[str, Extent]
    items: int


def even_odds(q: int) -> int:
    """About half of all uniform polynomials have a coefficient this large, if a bound can be so large."""
    return min(q // 2 - q // 750, LARGEST_BOUND)


class Shapes:
    """For one instruction under one modulus. `most` has the limits of a machine that has its own, by field."""

    def __init__(self, random: Random, operation: Operation, modulus: Modulus, most: Mapping[str, int]) -> None:
        self._random, self._operation, self._most = random, operation, most
        self._ring = as_ring(modulus)
        self._variant = operation.under.get(name_of(modulus))
        self._counts_items = operation.format.field("count") is not None

    def draw(self, operands: Sequence[Operand]) -> Shape:
        in_memory = [operand for operand in operands if operand.kind in IN_MEMORY]
        while True:
            numbers: dict[str, int] = {}
            for operand in sorted(operands, key=lambda operand: operand.name != self._operation.widest):
                if operand.kind in _NUMBERS:
                    numbers[operand.name] = self._number(operand, numbers)
            shape = (self._items if self._counts_items else self._fixed_count)(in_memory, numbers)
            if not unmet_requirement(self._operation, self._ring.q, shape.items, numbers, shape.extents):
                return shape

    def _number(self, operand: Operand, numbers: Mapping[str, int]) -> int:
        if operand.kind == "residue":
            return self._random.randrange(self._ring.q)
        if operand.choices:
            return self._random.choice(operand.choices)
        bounds = self._variant.ranges.get(operand.name, operand.range) if self._variant else operand.range
        assert bounds
        low, high = bounds
        high = min(high, self._most.get(operand.fields[0], high))
        if operand.name == "BOUND":
            return min(self._bound(numbers), high)
        if operand.kind == "power":
            return 1 << self._random.randint(low.bit_length() - 1, high.bit_length() - 1)
        if operand.name.endswith("_BITS"):
            high = min(high, numbers.get(self._operation.widest or "", high))
        if high > 1 << 14:
            return any_width(self._random, low, high)
        return self._random.randrange(low, high + 1, 1 + operand.even)

    def _bound(self, numbers: Mapping[str, int]) -> int:
        if self._counts_items:  # enough must pass for a sampler to end soon
            top = 1 << numbers["OUT_BITS"]
            return self._random.randint(top // 4 + 1, top)
        top = 1 << numbers.get("IN_BITS", self._random.randint(1, 22))
        return self._random.choice([even_odds(self._ring.q), max(1, top - top // 400 - 1)])

    def _fixed_count(self, in_memory: Sequence[Operand], numbers: dict[str, int]) -> Shape:
        operation, slots = self._operation, self._ring.slots
        length, rows = self._random.randrange(200), self._random.randint(1, 4)
        lengths = {"SOURCE": length, "TARGET": length, "BITMAP": _BYTES_PER_BIT * rows}
        lengths["LIST"] = rows + self._random.randint(1, 255)
        lengths["RESULT"] = RESULT_BYTES if slots == 1 else _WORD_BYTES * slots
        # An instruction that fixes its span takes one whole slot.
        degree = MACHINE.coefficients if "ring" in operation.implies else self._ring.degree
        for name in ("IN", "OUT"):
            match operation.widths.get(name):
                case str(giver):
                    bits = next(o for o in operation.operands if o.name == giver).widths[numbers[giver]]
                case (int(low), int(high)):
                    high = min(high, self._most.get(f"{name.lower()}_bits", high))
                    bits = self._random.randint(low, min(high, numbers.get(operation.widest or "", high)))
                case _:
                    bits = numbers.get(f"{name}_BITS") or operation.implies.get(f"{name.lower()}_bits", 0)
            lengths[name] = degree // 8 * bits
        lengths |= {operand.name: self._random.randint(*operand.range) for operand in in_memory if operand.range}
        extents = {o.name: Extent(lengths[o.name], 1 if o.kind == "bytes" else _WORD_BYTES) for o in in_memory}
        return Shape(numbers, extents, 0)

    def _items(self, in_memory: Sequence[Operand], numbers: dict[str, int]) -> Shape:
        """Round counts and fitting lengths come often, since most of these instructions ask for some."""
        pick, out_bits = self._random.choice, numbers["OUT_BITS"]
        unit = 8 // gcd(8, out_bits)
        items = unit * pick([any_width(self._random, 1, _MOST_ITEMS // unit), 1 << self._random.randrange(5)])
        fitting = items * (numbers.get("IN_BITS") or numbers["SIZE"]) // 8
        extents = {}
        for operand in in_memory:
            if operand.kind != "bytes":
                extents[operand.name] = Extent(items * out_bits // 8, _WORD_BYTES)
                continue
            length = any_width(self._random, *(operand.range or (0, 4 * _MOST_ITEMS)))
            extents[operand.name] = Extent(length if operand.range else pick([length, fitting]), pick([1, 2, 4, 8]))
        return Shape(numbers, extents, items)
