"""Checks byte operands' lengths against each other and against widths, and derives the fields that they give."""

from __future__ import annotations

from collections.abc import Mapping

from .._description import MACHINE
from .._errors import AssemblyError, Location
from .._program import Instruction
from .values import Bytes

_Operands = Mapping[str, tuple[Bytes, Location]]

_BYTES_PER_BIT = MACHINE.coefficients // 8
_HIGH_PART_BITS = (6, 4)  # by the code of GAMMA2
_MOST_PACKED_BITS = 23


def derive(instruction: Instruction, operands: _Operands) -> None:
    match instruction.operation.format.name:
        case "Bytes" if operands:
            _bytes(instruction, operands)
        case "Hints":
            _hints(instruction, operands)
        case "Coefficient":
            _coefficient(instruction, operands)
    if len(operands) == 2 and instruction.mnemonic != "compare":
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
    rows = _multiple(*operands["BITMAP"], most["rows"], "rows")
    hints, location = operands["LIST"]
    if not 1 <= hints.length - rows <= most["omega"]:
        cause = f"'{hints.name}' has {hints.length} bytes, but needs {rows} + omega, with omega 1 to {most['omega']}"
        raise AssemblyError(location, cause)
    instruction.fields.update(rows=rows, omega=hints.length - rows)


def _coefficient(instruction: Instruction, operands: _Operands) -> None:
    fields = instruction.fields
    match instruction.mnemonic:
        case "sample.binomial" if "OUT" in operands:
            fields["out_bits"] = _multiple(*operands["OUT"], _MOST_PACKED_BITS, "bits a coefficient")
        case "sample.eta" if "OUT" in operands:
            fields["out_bits"] = fields["shift"] + 2  # the bits of 2 * ETA
        case "round":
            if fields["out_bits"] > fields["shift"]:
                raise instruction.error(f"round cannot take {fields['out_bits']} bits from {fields['shift']}")
            if "IN" in operands:
                fields["in_bits"] = _multiple(*operands["IN"], fields["shift"], "bits a coefficient")
        case "decompose" | "usehint":
            fields["out_bits"] = _HIGH_PART_BITS[fields["shift"]]
        case "makehint":
            fields["in_bits"] = _HIGH_PART_BITS[fields["shift"]]
    for name, (value, location) in operands.items():
        bits = fields["in_bits" if name == "IN" else "out_bits"]
        if value.length != bits * _BYTES_PER_BIT:
            cause = f"'{value.name}' has {value.length} bytes, but {bits}-bit coefficients take {bits * _BYTES_PER_BIT}"
            raise AssemblyError(location, cause)


def _multiple(value: Bytes, location: Location, most: int, unit: str) -> int:
    count, rest = divmod(value.length, _BYTES_PER_BIT)
    if rest or not 1 <= count <= most:
        cause = f"'{value.name}' has {value.length} bytes, but needs {_BYTES_PER_BIT} for each of 1 to {most} {unit}"
        raise AssemblyError(location, cause)
    return count
