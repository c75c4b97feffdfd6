"""Parses what follows the first word of a line into a statement."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache
from importlib import resources
from typing import cast

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from .._errors import AssemblyError, Location
from . import limits
from .roles import VAULT_DIRECTIVES
from .syntax import Declaration, Expression, Operand, Statement

# For each kind of statement, its rule in the grammar and its form as errors show it.
FORMS = {
    ".include": ("include", '.include "FILE", or .include <SHIPPED FILE>, then [as NAME, PARAMETER=INTEGER, ...]'),
    ".const": ("assignment", ".const NAME = VALUE"),
    ".default": ("assignment", ".default NAME = INTEGER"),
    ".assert": ("expressions", '.assert CONDITION, "MESSAGE"'),
    ".if": ("expressions", ".if CONDITION"),
    ".elif": ("expressions", ".elif CONDITION"),
    ".else": ("nothing", ".else"),
    ".end": ("nothing", ".end"),
    ".for": ("loop", ".for NAME in FIRST..LIMIT"),
    ".macro": ("signature", ".macro NAME PARAMETER, [secret] PARAMETER: SIZE, ..."),
    ".input": ("storage", ".input [secret] NAME: SIZE"),
    ".output": ("storage", ".output [secret] NAME: SIZE"),
    **{directive: ("storage", f"{directive} NAME: SIZE") for directive in VAULT_DIRECTIVES},
    ".buffer": ("storage", ".buffer [secret] NAME: SIZE"),
    ".layout": ("name", ".layout NAME"),
    ".poly": ("declarations", ".poly NAME, NAME[COUNT], ..."),
    ".flag": ("registers", ".flag [fresh] NAME, ..."),
    ".scalar": ("registers", ".scalar [fresh] NAME, ..."),
    ".modulus": ("expressions", ".modulus Q"),
    ".ring": ("operands", ".ring Q [, N] [, root=ROOT] [, cyclic=1]"),
    ".domains": ("declarations", ".domains on, or .domains off"),
    ".declassify": ("expressions", '.declassify WHAT, ..., "REASON"'),
    ".literal": ("nothing", ".literal"),
    ".word": ("expressions", ".word INTEGER"),
    "field": ("storage", "[secret] NAME: SIZE, or .end after the last field"),
    "instruction": ("operands", "MNEMONIC OPERAND, OPERAND, ..."),
}


# For habits from other languages and from word processors, by what stands where the parser stops.
_ADVICE = {
    re.compile(r'"[^"]*$'): "this string has no closing quote",
    re.compile("['\u2018\u2019\u201c\u201d]"): "a string stands in plain double quotes",
    re.compile(r"#|/[/*]|(?<=/)[/*]"): "a comment starts with ';'",
    re.compile(r"(?<=\d\.)\d"): "numbers are integers",
    re.compile(r"(?<=&)&|(?<=\|)\||!"): "write `and`, `or` and `not`",
}


@cache
def _lark() -> Lark:
    grammar = resources.files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=sorted({rule for rule, _ in FORMS.values()}))


def parse_statement(kind: str, location: Location, line: str, start: int) -> Statement:
    """The statement at `location`, whose operands begin at index `start` of the line."""
    rule, form = FORMS[kind]
    try:
        tree = _lark().parse(" " * start + line[start:], start=rule)
    except UnexpectedCharacters as error:
        column, cause = error.column, f"unexpected character {error.char!r}"
    except UnexpectedToken as error:
        if error.token.type == "$END":
            column, cause = max(error.token.end_column or 0, start + 1), "the line ends too soon"
        else:
            column, cause = error.column, f"unexpected '{error.token}'"
    else:
        return _Builder(Statement(kind, location, line), form).build(tree)
    raise AssemblyError(replace(location, column=column), f"{cause}{_advice(line, column - 1)} (the form is: {form})")


def _advice(line: str, index: int) -> str:
    return next((f": {advice}" for pattern, advice in _ADVICE.items() if pattern.match(line, index)), "")


def _trees(tree: Tree[Token]) -> list[Tree[Token]]:
    return [child for child in tree.children if isinstance(child, Tree)]


def _tokens(tree: Tree[Token]) -> list[Token]:
    return [child for child in tree.children if isinstance(child, Token)]


class _Builder:
    def __init__(self, statement: Statement, form: str) -> None:
        self._statement = statement
        self._form = form

    def build(self, tree: Tree[Token]) -> Statement:
        statement = self._statement
        tokens, trees = _tokens(tree), _trees(tree)
        match tree.data:
            case "operands":
                statement.operands = tuple(map(self._operand, trees))
            case "declarations":
                statement.declarations = tuple(map(self._declaration, trees))
            case "registers":
                fresh = self._has_attribute(tokens, "fresh")
                statement.declarations = tuple(replace(self._declaration(each), fresh=fresh) for each in trees)
            case "storage":
                statement.declarations = (self._storage(tree),)
            case "signature":
                statement.word, statement.declarations = str(tokens[0]), tuple(map(self._storage, trees))
            case _:
                if tree.data == "include":
                    statement.operands, trees = tuple(map(self._parameter, trees[1:])), trees[:1]
                statement.declarations = tuple(Declaration(str(name), self._at(name)) for name in tokens)
                statement.expressions = tuple(map(self._expression, trees))
        if tree.data == "expressions" and "..." not in self._form and len(trees) != self._form.count(",") + 1:
            raise AssemblyError(statement.location, f"wrong number of operands (the form is: {self._form})")
        return statement

    def _at(self, token: Token) -> Location:
        line = self._statement.location
        return Location(line.file, line.line, cast(int, token.column))

    def _operand(self, tree: Tree[Token]) -> Operand:
        value = self._expression(_trees(tree)[0])
        for keyword in _tokens(tree):
            return Operand(keyword.lower(), value, self._at(keyword))
        return Operand(None, value, value.location)

    def _parameter(self, tree: Tree[Token]) -> Operand:
        (name,), (value,) = _tokens(tree), _trees(tree)
        return Operand(str(name), self._expression(value), self._at(name))

    def _declaration(self, tree: Tree[Token]) -> Declaration:
        (name,) = _tokens(tree)
        if len(_trees(tree)) > limits.ARRAY_DIMENSIONS:
            raise AssemblyError(self._at(name), f"an array has at most {limits.ARRAY_DIMENSIONS} dimensions")
        return Declaration(str(name), self._at(name), tuple(map(self._expression, _trees(tree))))

    def _has_attribute(self, attributes: list[Token], allowed: str) -> bool:
        for attribute in attributes:
            if attribute.lower() != allowed:
                raise AssemblyError(self._at(attribute), f"unexpected '{attribute}' (the form is: {self._form})")
        return bool(attributes)

    def _storage(self, tree: Tree[Token]) -> Declaration:
        secret, trees, kind = self._has_attribute(_tokens(tree), "secret"), _trees(tree), self._statement.kind
        size = self._expression(trees[1]) if trees[1:] else None
        declaration = replace(self._declaration(trees[0]), size=size, secret=secret)
        if size is None and (kind == "field" or declaration.dimensions or (kind == ".macro" and secret)):
            raise AssemblyError(declaration.location, f"'{declaration.name}' has no size (the form is: {self._form})")
        return declaration

    def _expression(self, tree: Tree[Token], depth: int = 1) -> Expression:
        if depth > limits.EXPRESSION_DEPTH:
            cause = f"an expression is more than {limits.EXPRESSION_DEPTH} operators deep"
            raise AssemblyError(self._statement.location, cause)
        kind, tokens = str(tree.data), _tokens(tree)
        children = tuple(self._expression(child, depth + 1) for child in _trees(tree))
        # A slice's text says which of its bounds are written.
        text = ":".join("" if c is None else "_" for c in tree.children[1:]) if kind == "slice" else "".join(tokens)
        location = self._at(tokens[0]) if isinstance(tree.children[0], Token) else children[0].location
        return Expression(kind, text, location, children)
