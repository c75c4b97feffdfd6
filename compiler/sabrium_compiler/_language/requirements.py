"""Holds an instruction's operands to what its description `requires`, in the language's own expressions."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping

from .._errors import Location
from .._program import Instruction
from ..isa._description import Operation
from .buffers import Bytes
from .expressions import Evaluator
from .lines import parse_statement
from .operands import Argument
from .syntax import Declaration, Expression
from .values import Scope

_NOWHERE = Location("instruction_set.toml", 0, 0)


@functools.cache
def _parsed(condition: str) -> Expression:
    return parse_statement(".if", _NOWHERE, condition, 0).expressions[0]


def _names(node: Expression) -> Iterator[str]:
    if node.kind == "name":
        yield node.text
    for child in node.children:
        yield from _names(child)


def check_requirements(instruction: Instruction, arguments: Mapping[str, Argument]) -> None:
    values = {name: argument.value for name, argument in arguments.items()}
    numbers = {name: value for name, value in values.items() if isinstance(value, int)}
    extents = {name: (value.length, value.alignment) for name, value in values.items() if isinstance(value, Bytes)}
    count = instruction.fields.get("count", 0)
    if cause := unmet_requirement(instruction.operation, instruction.q, count, numbers, extents):
        raise instruction.error(cause)


def unmet_requirement(
    operation: Operation, q: int, count: int, numbers: Mapping[str, int], extents: Mapping[str, tuple[int, int]]
) -> str | None:
    """Says which is the first. `extents` has the length and the alignment of each operand in memory."""
    if not operation.requires:
        return None
    values = {operand.name: 0 for operand in operation.operands} | {"q": q, "count": count, **numbers}
    for name, (length, alignment) in extents.items():
        values |= {f"{name}_BYTES": length, f"{name}_ALIGNMENT": alignment}
    scope = Scope(None)
    for name, number in values.items():
        scope.declare(Declaration(name, _NOWHERE), number)
    for need, condition in operation.requires.items():
        if not Evaluator().integer(_parsed(condition), scope):
            found = ", ".join(f"{name} = {values[name]}" for name in dict.fromkeys(_names(_parsed(condition))))
            return f"{operation.mnemonic} needs {need} ({condition}), and here {found}"
    return None
