"""The functions that an expression can call."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Sequence
from decimal import Context, Decimal, localcontext
from itertools import accumulate

from .._errors import AssemblyError
from .._rings import reversed_bits
from ..isa._tables import FEATURES, MACHINE
from . import limits
from .buffers import Bytes, Layout
from .spelling import suggestion
from .storage import Storage, aligned
from .syntax import Expression
from .values import Given, Value, mismatch

_SURROGATES = range(0xD800, 0xE000)


# A form that ends with "..." takes any number of its last argument.
_FORMS = {
    "min": "INTEGER, ...",
    "max": "INTEGER, ...",
    "pow": "BASE, EXPONENT, MODULUS",
    "bit_length": "INTEGER",
    "reverse_bits": "INTEGER, BITS",
    "size": "BYTES",
    "span": "FIRST, LAST",
    "text": "PART, ...",
    "bytes": "PART, ...",
    "hex": '"DIGITS"',
    "fields": "BITS, INTEGER, ...",
    "gaussian": "NUMERATOR, DENOMINATOR, TAIL, PRECISION",
    "stored": "LITERAL",
    "has_feature": '"NAME"',
}
LABORIOUS = ("gaussian",)  # each byte that these give takes a step's time
_JOINING = ("text", "bytes", "fields")  # a series that is empty may leave these nothing to join


class Functions:
    """The function `x` is the method `_x`."""

    def __init__(self, features: Collection[str], storage: Storage) -> None:
        self._features = features
        self._storage = storage

    def call(self, node: Expression, arguments: Callable[[], Sequence[Given]]) -> Value:
        name = node.text.lower()
        if name not in _FORMS:
            raise AssemblyError(node.location, f"unknown function '{node.text}'{suggestion(node.text, _FORMS)}")
        given, (*needed, last) = arguments(), _FORMS[name].split(", ")
        least = len(needed) - (name in _JOINING and node.children[-1].kind == "series")
        if len(given) < least if last == "..." else len(given) != len(needed) + 1:
            raise AssemblyError(node.location, f"the form is {name}({_FORMS[name]})")
        try:
            result: Value = getattr(self, f"_{name}")(*given)
        except _Refusal as refusal:
            raise AssemblyError(node.location, str(refusal)) from None
        return result

    def _min(self, *values: Given) -> int:
        return min(value.integer() for value in values)

    def _max(self, *values: Given) -> int:
        return max(value.integer() for value in values)

    def _pow(self, *given: Given) -> int:
        base, exponent, modulus = (each.integer() for each in given)
        if modulus < 1:
            raise _Refusal(f"the modulus must be positive, not {modulus}")
        try:
            return pow(base, exponent, modulus)
        except ValueError:
            raise _Refusal(f"{base} has no inverse modulo {modulus}") from None

    def _bit_length(self, value: Given) -> int:
        return value.integer().bit_length()

    def _reverse_bits(self, value: Given, bits: Given) -> int:
        return reversed_bits(value.integer(), bits.integer(0, limits.INTEGER_BITS))

    def _size(self, given: Given) -> int:
        if isinstance(given.value, Bytes | Layout):
            return given.value.length
        return len(given.literal("bytes or a layout"))

    def _span(self, *ends: Given) -> Bytes:
        first, last = (end.buffer() for end in ends)
        if first.allocation is not last.allocation:
            raise _Refusal(f"'{first.name}' and '{last.name}' are in different buffers")
        if first.indices != last.indices:
            raise _Refusal(f"'{first.name}' and '{last.name}' have different indices")
        if last.offset < first.offset:
            raise _Refusal(f"'{last.name}' comes before '{first.name}'")
        return first.stretch(0, last.offset + last.length - first.offset)

    def _text(self, *parts: Given) -> str:
        text = ""
        for value, location in parts:
            if isinstance(value, int):
                if not 0 < value <= sys.maxunicode or value in _SURROGATES:
                    raise AssemblyError(location, f"{value} is not the code of a character that text can hold")
                value = chr(value)
            if not isinstance(value, str):
                raise mismatch(value, "a string, or the code of a character", location)
            text += value
            if len(text) > limits.LINE_CHARACTERS:
                raise AssemblyError(location, f"a text has at most {limits.LINE_CHARACTERS:,} characters")
        return text

    def _bytes(self, *parts: Given) -> bytes:
        wanted = "a byte's value, a string or literal bytes"
        pieces = [bytes([p.integer(0, 255)]) if isinstance(p.value, int) else p.literal(wanted) for p in parts]
        _require_room(sum(map(len, pieces)))
        return b"".join(pieces)

    def _hex(self, digits: Given) -> bytes:
        try:
            return bytes.fromhex(digits.string())
        except ValueError:
            raise _Refusal("hex takes pairs of hexadecimal digits, with spaces only between pairs") from None

    def _fields(self, width: Given, *values: Given) -> bytes:
        bits = width.integer(1, limits.INTEGER_BITS)
        _require_room(bits * len(values) // 8)
        return packed([value.integer(-1 << bits - 1, (1 << bits) - 1) for value in values], bits)

    def _gaussian(self, numerator: Given, denominator: Given, tail: Given, precision: Given) -> bytes:
        """The table by which sample.table gives a discrete Gaussian, of width numerator / denominator, up to `tail`."""
        bits, most = precision.integer(1, 32), tail.integer(1, 256)
        with localcontext(Context(prec=40)):  # the same digits on every machine
            sigma = Decimal(numerator.integer(1, 1 << 32)) / denominator.integer(1, 1 << 32)
            sums = list(accumulate((2 if x else 1) * (-((x / sigma) ** 2) / 2).exp() for x in range(most + 1)))
            entries = [max(0, round(each / sums[-1] * (1 << bits)) - 1) for each in sums[:-1]]
        table = packed(entries, 16 if bits <= 16 else 32)
        return table.ljust(aligned(len(table)), b"\xff")

    def _stored(self, literal: Given) -> Bytes:
        return self._storage.constant(literal.literal(), literal.location)

    def _has_feature(self, feature: Given) -> int:
        if (name := feature.string()) not in FEATURES:
            raise AssemblyError(feature.location, f"there is no feature '{name}'{suggestion(name, FEATURES)}")
        return int(name in self._features)


class _Refusal(Exception):
    """A mistake in a call as a whole."""


def _require_room(length: int) -> None:
    if length > MACHINE.indexed_bytes:
        raise _Refusal(f"literal bytes are at most {MACHINE.indexed_bytes:,}")


def packed(values: Sequence[int], bits: int) -> bytes:
    """Little-endian fields, each modulo 2^bits. Zeros fill the last byte."""
    digits = "".join(f"{value % (1 << bits):0{bits}b}" for value in reversed(values))
    return int(digits or "0", 2).to_bytes(-(-len(digits) // 8), "little")
