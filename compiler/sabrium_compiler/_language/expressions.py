"""Evaluates expressions."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Collection
from math import prod

from .._errors import AssemblyError, Location
from ..isa._tables import BASE, FEATURES
from . import limits
from .spelling import suggestion
from .syntax import Expression
from .values import (
    Allocation,
    Bytes,
    Combination,
    Polynomial,
    PolynomialArray,
    Scalar,
    ScalarOffset,
    Scope,
    Value,
    mismatch,
)

_MOST_SLICES_NAMED = 4  # or a name would grow with each slice of a slice
_SURROGATES = range(0xD800, 0xE000)

_UNARY: dict[str, Callable[[int], int]] = {
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
    "not": operator.not_,
}
_BINARY: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Evaluator:
    """Also keeps the count of steps that stops runaway loops and macros."""

    def __init__(self, features: Collection[str] = BASE) -> None:
        self._features = features
        self._steps = 0

    def step(self, location: Location, count: int = 1) -> None:
        self._steps += count
        if self._steps > limits.EXPANSION_STEPS:
            cause = f"expansion takes more than {limits.EXPANSION_STEPS:,} steps: a loop or a macro runs away"
            raise AssemblyError(location, cause)

    def integer(self, node: Expression, scope: Scope) -> int:
        return _integer(self.value(node, scope), node)

    def string(self, node: Expression, scope: Scope) -> str:
        value = self.value(node, scope)
        if not isinstance(value, str):
            raise mismatch(value, "a string in double quotes", node.location)
        return value

    def value(self, node: Expression, scope: Scope) -> Value:
        self.step(node.location)
        match node.kind:
            case "name":
                return scope.lookup(node.text, node.location)
            case "number":
                return _number(node)
            case "string":
                if "\ufffd" in node.text:
                    raise AssemblyError(node.location, "this string is not UTF-8")
                return node.text[1:-1]
            case "unary":
                return _bounded(_UNARY[node.text](self.integer(node.children[0], scope)), node)
            case "binary":
                return self._binary(node, scope)
            case "conditional":
                return self.value(node.children[1 if self.integer(node.children[0], scope) else 2], scope)
            case "call":
                return self._call(node, scope)
            case "member":
                return self._member(node, scope)
            case "index":
                return self._index(node, scope)
            case _:
                return self._slice(node, scope)

    def _bytes(self, node: Expression, scope: Scope) -> Bytes:
        value = self.value(node, scope)
        if not isinstance(value, Bytes):
            raise mismatch(value, Bytes.noun, node.location)
        return value

    def _binary(self, node: Expression, scope: Scope) -> Value:
        first, second = node.children
        if node.text == "and":
            return int(self.integer(first, scope) != 0 and self.integer(second, scope) != 0)
        if node.text == "or":
            return int(self.integer(first, scope) != 0 or self.integer(second, scope) != 0)
        left, right = self.value(first, scope), self.value(second, scope)
        if node.text == "+" and isinstance(right, Scalar | ScalarOffset):
            left, right, first, second = right, left, second, first
        if node.text in ("+", "-") and isinstance(left, Scalar | ScalarOffset):
            offset = left.offset if isinstance(left, ScalarOffset) else 0
            return ScalarOffset(left.number, _arithmetic(offset, _integer(right, second), node))
        if node.text in ("+", "-") and isinstance(left, Polynomial):
            if not isinstance(right, Polynomial):
                raise mismatch(right, Polynomial.noun, second.location)
            return Combination(left, right, subtract=node.text == "-")
        return _arithmetic(_integer(left, first), _integer(right, second), node)

    def _call(self, node: Expression, scope: Scope) -> Value:
        match node.text.lower(), node.children:
            case "min", arguments:
                return min(self.integer(argument, scope) for argument in arguments)
            case "max", arguments:
                return max(self.integer(argument, scope) for argument in arguments)
            case "size", [argument]:
                return self._bytes(argument, scope).length
            case "span", [first, last]:
                return _span(self._bytes(first, scope), self._bytes(last, scope), node)
            case "text", parts:
                return self._text(parts, scope)
            case "has_feature", [argument]:
                if (name := self.string(argument, scope)) not in FEATURES:
                    raise AssemblyError(argument.location, f"there is no feature '{name}'{suggestion(name, FEATURES)}")
                return int(name in self._features)
            case "size" | "span", _:
                raise AssemblyError(node.location, "the forms are size(BYTES) and span(FIRST, LAST)")
            case "has_feature", _:
                raise AssemblyError(node.location, 'the form is has_feature("NAME")')
            case _:
                close = suggestion(node.text, ("min", "max", "size", "span", "text", "has_feature"))
                raise AssemblyError(node.location, f"unknown function '{node.text}'{close}")

    def _text(self, parts: tuple[Expression, ...], scope: Scope) -> str:
        text = ""
        for part in parts:
            value = self.value(part, scope)
            if isinstance(value, int):
                if not 0 < value <= sys.maxunicode or value in _SURROGATES:
                    raise AssemblyError(part.location, f"{value} is not the code of a character that text can hold")
                value = chr(value)
            if not isinstance(value, str):
                raise mismatch(value, "a string, or the code of a character", part.location)
            text += value
            if len(text) > limits.LINE_CHARACTERS:
                raise AssemblyError(part.location, f"a text has at most {limits.LINE_CHARACTERS:,} characters")
        return text

    def _member(self, node: Expression, scope: Scope) -> Bytes:
        block = self._bytes(node.children[0], scope)
        if node.text not in block.members:
            cause = f"'{block.name}' has no field '{node.text}'{suggestion(node.text, block.members)}"
            raise AssemblyError(node.location, cause)
        return block.members[node.text]

    def _index(self, node: Expression, scope: Scope) -> Value:
        array, index = self.value(node.children[0], scope), self.integer(node.children[1], scope)
        if isinstance(array, Bytes) and not array.dimensions:
            raise AssemblyError(node.location, f"'{array.name}' is not an array; one byte is [{index}:{index + 1}]")
        if not isinstance(array, Bytes | PolynomialArray):
            raise mismatch(array, "an array", node.location)
        count, inner = array.dimensions[0], array.dimensions[1:]
        if not 0 <= index < count:
            cause = f"index {index} is outside '{array.name}', which has {count} elements"
            raise AssemblyError(node.children[1].location, cause)
        name = f"{array.name}[{index}]"
        if isinstance(array, PolynomialArray):
            serial = array.first_serial + index * prod(inner)
            return PolynomialArray(name, serial, inner) if inner else Polynomial(name, serial)
        length = array.length // count
        return Bytes(name, array.allocation, array.offset + index * length, length, inner)

    def _slice(self, node: Expression, scope: Scope) -> Bytes:
        whole = self._bytes(node.children[0], scope)
        if whole.dimensions:
            cause = f"'{whole.name}' is an array: slice one of its elements, or join elements with span(FIRST, LAST)"
            raise AssemblyError(node.location, cause)
        start = 0 if node.text.startswith(":") else self.integer(node.children[1], scope)
        stop = whole.length if node.text.endswith(":") else self.integer(node.children[-1], scope)
        if start < 0 or max(start, stop) > whole.length:
            cause = f"[{start}:{stop}] overruns '{whole.name}', which has {whole.length} bytes"
            raise AssemblyError(node.location, cause)
        if stop < start:
            raise AssemblyError(node.location, f"[{start}:{stop}] ends before it starts")
        if whole.name.count(":") == _MOST_SLICES_NAMED:
            return _within(whole.allocation, whole.offset + start, stop - start)
        return Bytes(f"{whole.name}[{start}:{stop}]", whole.allocation, whole.offset + start, stop - start)


def _integer(value: Value, node: Expression) -> int:
    if not isinstance(value, int):
        raise mismatch(value, "an integer", node.location)
    return value


def _number(node: Expression) -> int:
    try:
        return _bounded(int(node.text, 0), node)
    except ValueError:
        cause = f"'{node.text}' is not a number: write 26, 0x1a or 0b11010, with no leading zero"
        raise AssemblyError(node.location, cause) from None


def _too_large(node: Expression) -> AssemblyError:
    return AssemblyError(node.location, f"this integer needs more than {limits.INTEGER_BITS} bits")


def _bounded(value: int, node: Expression) -> int:
    if value.bit_length() > limits.INTEGER_BITS:
        raise _too_large(node)
    return int(value)


def _arithmetic(left: int, right: int, node: Expression) -> int:
    if node.text in ("/", "%") and right == 0:
        raise AssemblyError(node.children[1].location, "division by zero")
    if node.text in ("**", "<<", ">>") and right < 0:
        raise AssemblyError(node.children[1].location, f"the right side of {node.text} is negative: {right}")
    if node.text in ("**", "<<") and right > limits.INTEGER_BITS:
        raise _too_large(node)
    return _bounded(_BINARY[node.text](left, right), node)


def _span(first: Bytes, last: Bytes, node: Expression) -> Bytes:
    if first.allocation is not last.allocation:
        raise AssemblyError(node.location, f"'{first.name}' and '{last.name}' are in different buffers")
    if last.offset < first.offset:
        raise AssemblyError(node.location, f"'{last.name}' comes before '{first.name}'")
    return _within(first.allocation, first.offset, last.offset + last.length - first.offset)


def _within(allocation: Allocation, offset: int, length: int) -> Bytes:
    return Bytes(f"{allocation.declaration.name}[{offset}:{offset + length}]", allocation, offset, length)
