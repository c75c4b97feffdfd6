"""Writes the reference of the shipped macros from their comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from ._language.parser import parse
from ._language.syntax import Statement
from ._shipped import PROGRAMS_FOLDER
from .isa._description import Control
from .isa._tables import OPERATIONS

_INTRODUCTION = """\
<!-- Generated from the comments in programs/ by `make generate`. Do not edit. -->

# The library

These are the shipped files that are there to be included. [programs.md](programs.md#whole-operations) shows how to use
them. A macro's parameter that has a size takes any bytes of that size, and the others take what the description says.
"""


def render(folder: Path = PROGRAMS_FOLDER) -> str:
    """Every source under the folder is a library, unless it halts."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.sasm"))
    return "\n".join([_INTRODUCTION, *(part for name in names for part in _section(name, folder))])


def _section(name: str, folder: Path) -> Iterator[str]:
    text = (folder / name).read_text(encoding="utf-8")
    lines, statements = text.split("\n"), list(_outside_macros(parse(text, name)))
    operations = (OPERATIONS.get(each.word.lower()) for each in statements if each.kind == "instruction")
    if any(operation and operation.control is Control.HALTS for operation in operations):
        return

    def of_kind(kind: str) -> list[Statement]:
        return [each for each in statements if each.kind == kind]

    yield f"## `<{name}>`\n"
    if purpose := _prose(list(takewhile(_is_comment, lines))):
        yield f"{purpose}\n"
    if includes := of_kind(".include"):
        yield f"It includes {', '.join(_code(_operands(each)) for each in includes)}.\n"
    parameters = [(_operands(each), _escaped(each.line.partition(";")[2].strip())) for each in of_kind(".default")]
    yield from _table("Parameter", "Means", parameters)
    yield from _table("Layout", "Fields", [(_operands(each), _fields(each)) for each in of_kind(".layout")])
    yield from _table("Macro", "Does", [(_operands(each), _comment_above(each, lines)) for each in of_kind(".macro")])


def _outside_macros(statements: list[Statement]) -> Iterator[Statement]:
    for statement in statements:
        if statement.kind == ".if":
            yield from _outside_macros([*statement.body, *statement.otherwise])
        else:
            yield statement


def _table(subject: str, description: str, rows: list[tuple[str, str]]) -> Iterator[str]:
    if rows:
        body = "".join(f"| {_code(code)} | {text} |\n" for code, text in rows)
        yield f"| {subject} | {description} |\n|---|---|\n{body}"


def _words(statement: Statement) -> list[str]:
    return statement.line.partition(";")[0].split()


def _operands(statement: Statement) -> str:
    return " ".join(_words(statement)[1:])


def _fields(layout: Statement) -> str:
    return ", ".join(_code(" ".join(_words(field))) for field in _outside_macros(layout.body))


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(";")


def _comment_above(statement: Statement, lines: list[str]) -> str:
    above = reversed(lines[: statement.location.line - 1])
    return _prose(list(takewhile(_is_comment, above))[::-1]).replace("\n", " ")


def _prose(comments: list[str]) -> str:
    return "\n".join(_escaped(line.lstrip().removeprefix(";").strip()) for line in comments)


def _escaped(text: str) -> str:
    return re.sub(r"[|*<]|\b_|_\b", r"\\\g<0>", text)


def _code(text: str) -> str:
    return "`" + text.replace("|", r"\|") + "`"
