"""Evaluates expressions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection
from dataclasses import replace

from .._errors import AssemblyError, Location
from .._rings import Ring
from ..isa._description import Modulus
from ..isa._tables import BASE, MODULI_BY_CODE
from . import limits
from .functions import LABORIOUS, Functions
from .members import member
from .selections import element, slice_of, slice_of_literal
from .storage import Storage
from .syntax import Declaration, Expression, Statement
from .values import (
    Combination,
    CurrentRing,
    Given,
    Polynomial,
    Scalar,
    Scope,
    Value,
    is_polynomial,
    mismatch,
)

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

    def __init__(self, features: Collection[str] = BASE, storage: Storage | None = None) -> None:
        self.modulus: Modulus | Ring = MODULI_BY_CODE[0]
        self._functions = Functions(features, storage or Storage())
        self._steps = 0

    def step(self, location: Location, count: int = 1) -> None:
        self._steps += count
        if self._steps > limits.EXPANSION_STEPS:
            cause = f"expansion takes more than {limits.EXPANSION_STEPS:,} steps: a loop or a macro runs away"
            raise AssemblyError(location, cause)

    def charge(self, value: Value, location: Location) -> None:
        """Counts the work of making or of reading a literal."""
        self.step(location, len(value) // limits.BYTES_PER_STEP if isinstance(value, bytes | str) else 0)

    def integer(self, node: Expression, scope: Scope) -> int:
        return self._given(node, scope).integer()

    def branch(self, statement: Statement, scope: Scope) -> list[Statement]:
        """The side of an `.if` that is kept."""
        return statement.body if self.integer(statement.expressions[0], scope) else statement.otherwise

    def string(self, node: Expression, scope: Scope) -> str:
        return self._given(node, scope).string()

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
                return element(self.value(node.children[0], scope), self._given(node.children[1], scope), node.location)
            case _:
                return self._slice(node, scope)

    def _binary(self, node: Expression, scope: Scope) -> Value:
        first, second = node.children
        if node.text == "and":
            return int(self.integer(first, scope) != 0 and self.integer(second, scope) != 0)
        if node.text == "or":
            return int(self.integer(first, scope) != 0 or self.integer(second, scope) != 0)
        left, right = self._given(first, scope), self._given(second, scope)
        if node.text == "+" and isinstance(right.value, Scalar) and not isinstance(left.value, Scalar):
            left, right = right, left
        if node.text in ("+", "-") and isinstance(scalar := left.value, Scalar) and not isinstance(right.value, Scalar):
            return replace(scalar, offset=_arithmetic(scalar.offset, right.integer(), node), is_sum=True)
        if node.text in ("+", "-") and is_polynomial(left.value):
            if not is_polynomial(right.value):
                raise mismatch(right.value, Polynomial.noun, right.location)
            return Combination(left.value, right.value, subtract=node.text == "-")
        for value, location in (left, right):
            if isinstance(value, Scalar):
                raise AssemblyError(location, "an expression can only add a constant to a scalar; see `set.add`")
            if isinstance(value, Combination) or is_polynomial(value):
                raise AssemblyError(location, "an expression can only add or subtract two polynomials")
        return _arithmetic(left.integer(), right.integer(), node)

    def _given(self, node: Expression, scope: Scope) -> Given:
        return Given(self.value(node, scope), node.location)

    def _arguments(self, call: Expression, scope: Scope) -> list[Given]:
        given = []
        for node in call.children:
            if node.kind != "series":
                given.append(self._given(node, scope))
                continue
            term, *bounds = node.children
            for number in range(*(self.integer(bound, scope) for bound in bounds)):
                inner = Scope(scope)
                inner.declare(Declaration(node.text, node.location), number)
                given.append(self._given(term, inner))
        return given

    def _call(self, node: Expression, scope: Scope) -> Value:
        result = self._functions.call(node, lambda: self._arguments(node, scope))
        self.charge(result, node.location)
        self.step(node.location, len(result) * (node.text.lower() in LABORIOUS) if isinstance(result, bytes) else 0)
        return result

    def _member(self, node: Expression, scope: Scope) -> Value:
        whole = self.value(node.children[0], scope)
        if not isinstance(whole, CurrentRing):
            return member(whole, node)
        ring = self.modulus if isinstance(self.modulus, Ring) else Ring(self.modulus.q, root=self.modulus.root)
        facts = {"q": ring.q, "n": ring.degree, "slots": ring.slots, "root": ring.root or 0, "cyclic": int(ring.cyclic)}
        if node.text not in facts:
            raise AssemblyError(node.location, f"`ring` has no '{node.text}', only {', '.join(facts)}")
        return facts[node.text]

    def _slice(self, node: Expression, scope: Scope) -> Value:
        whole = self._given(node.children[0], scope)
        first = None if node.text.startswith(":") else self._given(node.children[1], scope)
        limit = None if node.text.endswith(":") else self._given(node.children[-1], scope)
        if isinstance(whole.value, bytes):
            part = slice_of_literal(whole.value, first, limit, node.location)
            self.charge(part, node.location)
            return part
        return slice_of(whole.buffer(), first, limit, node.location)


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
