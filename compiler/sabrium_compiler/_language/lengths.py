"""Checks byte operands' lengths against each other and against widths, and derives the fields that they give."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from typing import cast

from .._errors import AssemblyError, Location
from .._program import Instruction
from ..isa._description import Access
from ..isa._tables import MACHINE
from .operands import Argument
from .values import Bytes

_Operands = Mapping[str, tuple[Bytes, Location]]

_BYTES_PER_BIT = MACHINE.coefficients // 8
_WIDTH_FIELDS = {"IN": "in_bits", "OUT": "out_bits"}


def derive(instruction: Instruction, operands: _Operands, arguments: Mapping[str, Argument]) -> None:
    match instruction.operation.format.name:
        case "Bytes" if operands:
            _bytes(instruction, operands)
        case "Hints":
            _hints(instruction, operands)
        case "Coefficient":
            _coefficient(instruction, operands, arguments)
    if len(operands) == 2 and any(arguments[name].operand.access is not Access.READS for name in operands):
        (first, _), (second, location) = operands.values()
        start = max(first.offset, second.offset)
        stop = min(first.offset + first.length, second.offset + second.length)
        if first.allocation is second.allocation and start < stop:
            raise AssemblyError(location, f"'{second.name}' overlaps '{first.name}'")


def _bytes(instruction: Instruction, operands: _Operands) -> None:
    (first, _), *others = operands.values()
    instruction.fields["length"] = first.length
    for other, location in others:
        if other.length != first.length:
            cause = f"'{other.name}' has {other.length} bytes, but '{first.name}' has {first.length}"
            raise AssemblyError(location, cause)


def _hints(instruction: Instruction, operands: _Operands) -> None:
    most = {field.name: field.most for field in instruction.operation.format.fields}
    rows = _multiple(*operands["BITMAP"], 1, most["rows"], "rows")
    hints, location = operands["LIST"]
    if not 1 <= hints.length - rows <= most["omega"]:
        cause = f"'{hints.name}' has {hints.length} bytes, but needs {rows} + omega, with omega 1 to {most['omega']}"
        raise AssemblyError(location, cause)
    instruction.fields.update(rows=rows, omega=hints.length - rows)


def _coefficient(instruction: Instruction, operands: _Operands, arguments: Mapping[str, Argument]) -> None:
    operation, fields = instruction.operation, instruction.fields
    widest = cast(int, arguments[operation.widest].value) if operation.widest else inf
    for field in _WIDTH_FIELDS.values():
        if fields.get(field, 0) > widest:
            raise instruction.error(f"{operation.mnemonic} cannot take {fields[field]} bits from {widest}")
    for name, (value, location) in operands.items():
        match operation.widths.get(name):
            case str(giver):
                fields[_WIDTH_FIELDS[name]] = arguments[giver].operand.widths[cast(int, arguments[giver].value)]
            case (int(least), int(most)):
                most = int(min(most, widest))
                fields[_WIDTH_FIELDS[name]] = _multiple(value, location, least, most, "bits a coefficient")
        bits = fields[_WIDTH_FIELDS[name]]
        if value.length != bits * _BYTES_PER_BIT:
            cause = f"'{value.name}' has {value.length} bytes, but {bits}-bit coefficients take {bits * _BYTES_PER_BIT}"
            raise AssemblyError(location, cause)


def _multiple(value: Bytes, location: Location, least: int, most: int, unit: str) -> int:
    count, rest = divmod(value.length, _BYTES_PER_BIT)
    if rest or not least <= count <= most:
        needed = f"{_BYTES_PER_BIT} for each of {least} to {most} {unit}"
        raise AssemblyError(location, f"'{value.name}' has {value.length} bytes, but needs {needed}")
    return count
