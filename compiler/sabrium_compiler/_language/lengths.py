"""Checks byte operands' lengths against each other and against widths, and derives the fields that they give."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from typing import cast

from .._errors import AssemblyError, Location
from .._program import Instruction
from .._rings import DEGREES
from ..isa._description import Access
from ..isa._encoding import BYTES_PER_BIT, RESULT_BYTES, coefficient_count
from .buffers import Bytes
from .operands import Argument

_Operands = Mapping[str, tuple[Bytes, Location]]

DEGREE_ADVICE = "a polynomial has the degree of the `.ring` above its `.poly`"
_LONGEST = 32_767  # bytes of an operand
_WIDTH_FIELDS = {"IN": "in_bits", "OUT": "out_bits"}


def derive(instruction: Instruction, operands: _Operands, arguments: Mapping[str, Argument]) -> None:
    for name, (value, location) in operands.items():
        least, most = arguments[name].operand.range or (0, _LONGEST)
        if not least <= value.length <= most and name != "OUT":
            raise AssemblyError(
                location, f"'{value.name}' has {value.length} bytes, and {name} has {least} to {most:,}"
            )
    match instruction.operation.format.name:
        case "Bytes" if operands:
            _bytes(instruction, operands)
        case "Hints":
            _hints(instruction, operands)
        case "Coefficient":
            _coefficient(instruction, operands, arguments)
        case "Items":
            _items(instruction, operands)
    require_apart(arguments)


def require_apart(arguments: Mapping[str, Argument]) -> None:
    in_memory = [(each.value, each) for each in arguments.values() if isinstance(each.value, Bytes)]
    if len(in_memory) == 2 and any(each.operand.access is not Access.READS for _, each in in_memory):
        (first, _), (second, argument) = in_memory
        start = max(first.offset, second.offset)
        stop = min(first.offset + first.length, second.offset + second.length)
        if first.allocation is second.allocation and first.indices == second.indices and start < stop:
            raise AssemblyError(argument.location, f"'{second.name}' overlaps '{first.name}'")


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


def _items(instruction: Instruction, operands: _Operands) -> None:
    fields, field = instruction.fields, instruction.operation.format.field("count")
    assert field, "the format counts its items"
    for name, (value, location) in operands.items():
        if name != "OUT":
            fields["length"] = value.length
            continue
        fields["count"], rest = divmod(8 * value.length, fields["out_bits"])
        if rest or not 1 <= fields["count"] <= field.most:
            needed = f"1 to {field.most:,} whole fields of {fields['out_bits']} bits"
            raise AssemblyError(location, f"'{value.name}' has {value.length} bytes, but needs {needed}")


def _coefficient(instruction: Instruction, operands: _Operands, arguments: Mapping[str, Argument]) -> None:
    operation, fields = instruction.operation, instruction.fields
    widest = cast(int, arguments[operation.widest].value) if operation.widest else inf
    for field in _WIDTH_FIELDS.values():
        if fields.get(field, 0) > widest:
            raise instruction.error(f"{operation.mnemonic} cannot take {fields[field]} bits from {widest}")
    per_bit = coefficient_count(fields) // 8
    for name, (value, location) in operands.items():
        if name == "RESULT":
            if value.length != RESULT_BYTES:
                raise AssemblyError(location, f"'{value.name}' has {value.length} bytes, but {name} has {RESULT_BYTES}")
            continue
        match operation.widths.get(name):
            case str(giver):
                fields[_WIDTH_FIELDS[name]] = arguments[giver].operand.widths[cast(int, arguments[giver].value)]
            case (int(least), int(most)):
                most = int(min(most, widest))
                fields[_WIDTH_FIELDS[name]] = _multiple(value, location, least, most, "bits a coefficient", per_bit)
        bits = fields[_WIDTH_FIELDS[name]]
        if value.length != bits * per_bit:
            raise AssemblyError(location, _wrong_length(value, bits, coefficient_count(fields)))


def _wrong_length(value: Bytes, bits: int, count: int) -> str:
    cause = f"'{value.name}' has {value.length} bytes, but {count} coefficients of {bits} bits take {count * bits // 8}"
    fits_another = not value.dimensions and any(degree * bits == 8 * value.length for degree in DEGREES)
    return f"{cause}: {DEGREE_ADVICE}" if fits_another else cause


def _multiple(value: Bytes, location: Location, least: int, most: int, unit: str, each: int = BYTES_PER_BIT) -> int:
    count, rest = divmod(value.length, each)
    if rest or not least <= count <= most:
        needed = f"{each} for each of {least} to {most} {unit}"
        raise AssemblyError(location, f"'{value.name}' has {value.length} bytes, but needs {needed}")
    return count
