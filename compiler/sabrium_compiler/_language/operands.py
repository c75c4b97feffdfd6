"""An instruction with its arguments, which are what a line gives matched with the operands in its syntax."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from .._errors import AssemblyError, Location
from ..isa._description import Operand, Operation
from ..isa._tables import ROLES
from . import syntax
from .expressions import Evaluator
from .spelling import suggestion
from .values import LabelReference, Scope, Value, mismatch

_T = TypeVar("_T")


@dataclass(frozen=True)
class Argument:
    operand: Operand
    value: Value
    location: Location

    def expect(self, kind: type[_T], wanted: str) -> _T:
        if not isinstance(self.value, kind):
            raise mismatch(self.value, f"{wanted} for {self.operand.name}", self.location)
        return self.value

    def within(self, value: int, low: int, high: int) -> int:
        if not low <= value <= high:
            raise AssemblyError(self.location, f"{self.operand.name} must be {low} to {high}, not {value}")
        return value


@dataclass(frozen=True)
class Step:
    """One instruction. `twiddles` says which factors it loads or needs, if the assembler has chosen them."""

    operation: Operation
    arguments: Mapping[str, Argument] = field(default_factory=dict)
    twiddles: Hashable = None


def step(role: str, at: Location, **values: Value) -> Step:
    """An instruction that the assembler writes by itself, with its operands' values by their names."""
    operation = ROLES[role]
    arguments = {o.name: Argument(o, values[o.name], at) for o in operation.operands if o.name in values}
    return Step(operation, arguments)


def evaluate_arguments(
    operation: Operation, statement: syntax.Statement, scope: Scope, evaluator: Evaluator
) -> dict[str, Argument]:
    """The arguments by their operands' names, with defaults filled in."""
    given = _match(operation, statement)
    arguments: dict[str, Argument] = {}
    for operand in operation.operands:
        if operand.name in given:
            node = given[operand.name]
            is_label = operand.kind == "label" and node.kind == "name"
            value = LabelReference(node.text, scope, node.location) if is_label else evaluator.value(node, scope)
            arguments[operand.name] = Argument(operand, value, node.location)
        elif operand.default:
            stand_in = arguments[operand.default]
            arguments[operand.name] = Argument(operand, stand_in.value, stand_in.location)
    return arguments


def _match(operation: Operation, statement: syntax.Statement) -> dict[str, syntax.Expression]:
    form = f"(the form is: {operation.syntax})"
    positional = iter([operand for operand in operation.operands if operand.keyword is None])
    by_keyword = {operand.keyword: operand for operand in operation.operands if operand.keyword}
    given: dict[str, syntax.Expression] = {}
    for written in statement.operands:
        if written.keyword is None:
            operand = next(positional, None)
            if operand is None:
                raise AssemblyError(written.location, f"too many operands {form}")
        elif written.keyword in by_keyword:
            operand = by_keyword[written.keyword]
        else:
            close = suggestion(written.keyword, by_keyword) or f" {form}"
            raise AssemblyError(written.location, f"{operation.mnemonic} takes no '{written.keyword}='{close}")
        if operand.name in given:
            raise AssemblyError(written.location, f"'{operand.keyword}=' is given twice")
        given[operand.name] = written.value
    needed_groups = {None} | {operand.optional_group for operand in operation.operands if operand.name in given}
    for operand in operation.operands:
        if operand.name not in given and operand.optional_group in needed_groups:
            missing = f"'{operand.keyword}='" if operand.keyword else operand.name
            raise AssemblyError(statement.location, f"{missing} is missing {form}")
    return given
