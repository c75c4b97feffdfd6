"""Runs the directives that declare data: bytes, their layouts, polynomials, flags and scalars."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import prod

from .._errors import AssemblyError, AssemblyWarning, Expansion, Location
from .._image import Peer
from . import limits
from .buffers import Bytes, Field, Layout, Part
from .emitter import Emitter
from .roles import BUFFER_ROLES, VAULT_DIRECTIVES, check_vault_length
from .syntax import Declaration, Expression, Statement
from .values import Scope, Value, literal_bytes, mismatch

_Expansions = tuple[Expansion, ...]

_CHARACTERS_PER_STEP = 64  # of a part's name, which grows as layouts nest


class Declarer:
    """A statement of kind `.x` is run by the method `x`, and so is one of kind `.x.y`."""

    KINDS = (*BUFFER_ROLES, ".buffer", ".layout", ".poly", ".flag", ".scalar")

    def __init__(self, emitter: Emitter) -> None:
        self._emitter = emitter
        self._evaluator = emitter.evaluator
        self._storage = emitter.storage

    def poly(self, statement: Statement, scope: Scope, _: _Expansions) -> None:
        for declaration in statement.declarations:
            shape = self._counts(declaration.dimensions, scope)
            scope.declare(declaration, self._storage.new_polynomials(declaration, shape, self._emitter.ring_slots))

    def flag(self, statement: Statement, scope: Scope, expansions: _Expansions) -> None:
        for declaration in statement.declarations:
            if declaration.dimensions:
                raise AssemblyError(declaration.location, f"{statement.kind} declares no arrays")
            self._emitter.declare_register(statement, declaration, scope, expansions)

    scalar = flag

    def layout(self, statement: Statement, scope: Scope, expansions: _Expansions) -> None:
        (whole,) = statement.declarations
        layout = self._layout_of(statement, scope, expansions)
        if layout.length.bit_length() > limits.INTEGER_BITS:
            raise AssemblyError(whole.location, f"the size of this layout needs more than {limits.INTEGER_BITS} bits")
        scope.declare(whole, layout)

    def buffer(self, statement: Statement, scope: Scope, expansions: _Expansions) -> None:
        (whole,) = statement.declarations
        allocation = self._storage.allocate(statement.kind, whole, self._emitter.address)
        if whole.size is None:
            layout = self._layout_of(statement, scope, expansions)
            field, parts = Field(0, layout.length, (), layout), layout.parts
        else:
            field = self._field(whole, 0, scope)
            parts = self._parts(whole, field)
        if statement.kind in VAULT_DIRECTIVES:
            check_vault_length(statement.kind, whole, field.length)
            # Only a key has public parts, and only where its layout tells them from secret ones.
            if BUFFER_ROLES[statement.kind][1] is not Peer.KEY or not any(part.secret for part in parts):
                allocation.declaration = replace(whole, secret=True)
                parts = tuple(replace(part, secret=True) for part in parts)
        for part in parts:
            self._evaluator.step(part.location)
            self._storage.extend(part)
        if not parts or not all(part.secret for part in parts):
            self._warn_of_name(whole.name, whole, expansions)
        scope.declare(whole, Bytes(whole.name, allocation, 0, field.length, field.dimensions, field.layout))

    input = output = buffer

    def view(self, argument: Value, at: Location, parameter: Declaration, scope: Scope, outer: _Expansions) -> Bytes:
        """A macro's argument, in the shape that its parameter is declared with."""
        if (data := literal_bytes(argument)) is not None:
            argument = self._storage.constant(data, at)
        if not isinstance(argument, Bytes):
            raise mismatch(argument, f"bytes for {parameter.name}", at)
        field = self._field(parameter, 0, scope)
        if argument.length != field.length:
            cause = (
                f"'{argument.name}' has {argument.length} bytes, and the macro's '{parameter.name}' has {field.length}"
            )
            raise AssemblyError(at, cause)
        for part in self._parts(parameter, field):
            start = argument.offset + part.offset
            if part.secret and argument.allocation.is_public_input(range(start, start + part.length)):
                cause = (
                    f"'{argument.name}{part.suffix}' is a secret to the macro, but a public input, "
                    "so the constant-time check does not follow it: declare it `secret`"
                )
                self._emitter.warn(AssemblyWarning(at, cause, outer))
        return replace(argument, dimensions=field.dimensions, layout=field.layout)

    def _counts(self, nodes: tuple[Expression, ...], scope: Scope) -> tuple[int, ...]:
        return tuple(_count(self._evaluator.integer(node, scope), node) for node in nodes)

    def _field(self, declaration: Declaration, offset: int, scope: Scope) -> Field:
        assert declaration.size, "the parser gives every field a size"
        dimensions, size = self._counts(declaration.dimensions, scope), self._evaluator.value(declaration.size, scope)
        if isinstance(size, Layout):
            return Field(offset, prod(dimensions) * size.length, dimensions, size)
        if not isinstance(size, int):
            raise mismatch(size, "an integer or a layout", declaration.size.location)
        return Field(offset, prod(dimensions) * _count(size, declaration.size), dimensions)

    def _parts(self, declaration: Declaration, field: Field, suffix: str = "") -> tuple[Part, ...]:
        location = declaration.location
        if field.layout is None or not field.length:
            return (Part(suffix, location, field.offset, field.length, declaration.secret),)
        parts = []
        for number in range(prod(field.dimensions)):
            start, element = field.offset + number * field.layout.length, suffix + _indices(number, field.dimensions)
            for part in field.layout.parts:
                name, secret = element + part.suffix, declaration.secret or part.secret
                self._evaluator.step(location, 1 + len(name) // _CHARACTERS_PER_STEP)
                parts.append(Part(name, location, start + part.offset, part.length, secret))
        return tuple(parts)

    def _layout_of(self, statement: Statement, scope: Scope, expansions: _Expansions) -> Layout:
        (whole,) = statement.declarations
        fields: dict[str, Field] = {}
        parts: list[Part] = []
        length = 0
        for member in self._members(statement.body, scope):
            if member.name in fields:
                raise AssemblyError(member.location, f"'{whole.name}' already has a field '{member.name}'")
            field = fields[member.name] = self._field(member, length, scope)
            parts += self._parts(member, field, f".{member.name}")
            length += field.length
            if not whole.secret:
                self._warn_of_name(f"{whole.name}.{member.name}", member, expansions)
        return Layout(fields, tuple(parts), length)

    def _members(self, statements: list[Statement], scope: Scope) -> Iterator[Declaration]:
        pending = statements[::-1]
        while pending:
            statement = pending.pop()
            if statement.kind == ".if":
                pending += reversed(self._evaluator.branch(statement, scope))
            else:
                yield statement.declarations[0]

    def _warn_of_name(self, name: str, declaration: Declaration, expansions: _Expansions) -> None:
        if declaration.name.lower() == "secret" and not declaration.secret:
            cause = f"'{name}' is public, as `{declaration.name}` is its name here: a secret is declared `secret NAME`"
            self._emitter.warn(AssemblyWarning(declaration.location, cause, expansions))


def _count(value: int, node: Expression) -> int:
    if value < 0:
        raise AssemblyError(node.location, f"a size cannot be negative: {value}")
    return value


def _indices(number: int, dimensions: tuple[int, ...]) -> str:
    return "".join(f"[{number // prod(dimensions[at + 1 :]) % count}]" for at, count in enumerate(dimensions))
