"""The syntax tree."""

from __future__ import annotations

from dataclasses import dataclass, field

from .._errors import Location


@dataclass(frozen=True, slots=True)
class Expression:
    """`kind` is the grammar's name for the node, and `text` its operator, name or literal."""

    kind: str
    text: str
    location: Location
    children: tuple[Expression, ...] = ()


@dataclass(frozen=True, slots=True)
class Operand:
    keyword: str | None
    value: Expression
    location: Location


@dataclass(frozen=True, slots=True)
class Declaration:
    """A name being introduced, with its array dimensions and, for bytes, its size."""

    name: str
    location: Location
    dimensions: tuple[Expression, ...] = ()
    size: Expression | None = None
    secret: bool = False
    fresh: bool = False


@dataclass(slots=True)
class Statement:
    """One line, with its block if it opens one.

    `kind` is a directive with its dot, "label", "field" or "instruction"; `word` is a mnemonic or a macro's name.
    An `.include` declares its namespace, if it has one, and its `operands` are the namespace's parameters.
    An `.elif` is an `.if` that stands alone in the `otherwise` of the one before.
    """

    kind: str
    location: Location
    line: str
    word: str = ""
    declarations: tuple[Declaration, ...] = ()
    expressions: tuple[Expression, ...] = ()
    operands: tuple[Operand, ...] = ()
    body: list[Statement] = field(default_factory=list)
    otherwise: list[Statement] = field(default_factory=list)
