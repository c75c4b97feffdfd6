"""Writes one instruction in the syntax that the description gives it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby

from ..isa._description import Operand
from ..isa._encoding import Decoded, addresses
from ..isa._tables import ENUMS, OPERATIONS
from .names import Names


def target_of(instruction: Decoded, address: int) -> int | None:
    has_label = any(operand.kind == "label" for operand in OPERATIONS[instruction.mnemonic].operands)
    return (address + instruction.fields["value"]) & 0xFFFF if has_label else None


def statement(instruction: Decoded, address: int, names: Names, reasons: Sequence[str]) -> str:
    """For a word that the assembler would not have made, this may not assemble, or not to that word."""
    written = []
    for operand in OPERATIONS[instruction.mnemonic].operands:
        if operand.optional_group is None or _is_given(operand, instruction.fields):
            text = _operand(operand, instruction, address, names, reasons)
            written.append(f"{operand.keyword}={text}" if operand.keyword else text)
    return f"{instruction.mnemonic} {', '.join(written)}".rstrip()


def _is_given(operand: Operand, fields: Mapping[str, int]) -> bool:
    if operand.kind == "table":
        return bool(fields["ring"])
    if operand.default:
        return fields[operand.fields[0]] != fields["d"]
    if operand.name in ("BOUND", "FLAG"):
        return fields["constant"] != 0
    if operand.name in ("U8", "U16"):
        return operand.name == f"U{8 * fields['suffix']}"
    return bool(fields[operand.fields[0]] if operand.kind == "integer" else addresses(operand, fields))


def _operand(operand: Operand, instruction: Decoded, address: int, names: Names, reasons: Sequence[str]) -> str:
    fields = instruction.fields
    value, *more = (fields[name] for name in operand.fields)
    match operand.kind:
        case "polynomial":
            return names.slot(value)
        case "combination":
            sign = {"sum": "+", "difference": "-"}.get(ENUMS["Combine"][fields["combine"]])
            return f"{names.slot(value)} {sign} {names.slot(more[0])}" if sign else names.slot(value)
        case "input" if fields["sponge"]:
            return "sponge"
        case "input" | "words" | "bytes":
            span = addresses(operand, fields)
            return names.bytes(span.start, len(span))
        case "flag":
            return names.flag(value)
        case "scalar":
            return names.scalar(value)
        case "offset" if value:
            return f"{names.scalar(value)} + {more[0]}" if more[0] else names.scalar(value)
        case "offset":
            return str(more[0])
        case "hash":
            return ENUMS["HashFunction"][value]
        case "label":
            return names.label((address + value) & 0xFFFF)
        case "reason":
            return _string(reasons[value - 1]) if 1 <= value <= len(reasons) else '""'
        case "power":
            return str(1 << value)
        case "choice" if value < len(operand.choices):
            return str(operand.choices[value])
        case _:
            return str(value)


def _string(text: str) -> str:
    """What a string cannot hold, or a terminal would act on, is given by its code."""
    parts = []
    for is_plain, characters in groupby(text, lambda char: char.isprintable() and char not in '"\ufffd'):
        run = "".join(characters)
        parts += [f'"{run}"'] if is_plain else [str(ord(char)) for char in run]
    return parts[0] if parts == [f'"{text}"'] else f"text({', '.join(parts)})"
