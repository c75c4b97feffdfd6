"""The instruction encoding: fields to a 96-bit word and back."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from .._errors import EncodingError
from ._description import FORMAT_BITS, OPERATION_BITS, RING, RING_BITS, Operand, Operation
from ._tables import BASE, MACHINE, MODULI_BY_CODE, OPERATIONS, SMALL, foundation

MNEMONICS = tuple(OPERATIONS)

WORD_BYTES = 8  # of byte memory and of the sponge
BYTES_PER_BIT = MACHINE.coefficients // 8
RESULT_BYTES = 4
_BY_OPCODE = {operation.opcode: operation for operation in OPERATIONS.values()}


@dataclass(frozen=True)
class Decoded:
    """An instruction, with every field of its format."""

    mnemonic: str
    fields: Mapping[str, int]


def encode(mnemonic: str, **fields: int) -> int:
    """The word for an instruction. Fields that are not given are zero."""
    if mnemonic not in OPERATIONS:
        raise EncodingError(f"there is no instruction '{mnemonic}'")
    operation = OPERATIONS[mnemonic]
    values = {field.name: fields.pop(field.name, 0) for field in operation.format.fields}
    if fields:
        raise EncodingError(f"{mnemonic} has no field '{next(iter(fields))}'")
    _check(operation, values)
    return operation.opcode | sum(values[field.name] << field.offset for field in operation.format.fields)


def decode(word: int, features: Collection[str] = BASE) -> Decoded:
    """The instruction in a word. Raises EncodingError for exactly those that are illegal with just these features."""
    opcode = word & ((1 << OPERATION_BITS + FORMAT_BITS) - 1)
    if opcode not in _BY_OPCODE:
        raise EncodingError(f"opcode {opcode:#04x} is not an instruction")
    operation = _BY_OPCODE[opcode]
    if word >> operation.format.bits:
        raise EncodingError(f"{operation.mnemonic} has bits set above its last field")
    fields = {field.name: word >> field.offset & (1 << field.bits) - 1 for field in operation.format.fields}
    _check(operation, fields)
    for feature in needed_features(operation, fields, features):
        if feature not in features:
            raise EncodingError(f"this {operation.mnemonic} needs the feature {feature}")
    return Decoded(operation.mnemonic, fields)


def needed_features(operation: Operation, fields: Mapping[str, int], offered: Collection[str] = BASE) -> set[str]:
    """Where the small machine's feature is `offered`, it stands in for `base` as far as it goes."""
    needers = (operation, MODULI_BY_CODE[fields["modulus"]]) if operation.under else (operation,)
    features = [each.feature for each in needers]
    features += [f.feature for f in operation.format.fields if f.feature and fields.get(f.name, 0) > f.base_most]
    needed = {name for feature in features for name in (feature.name, *feature.needs)}
    if SMALL.has(operation) and needed & BASE and not beyond_small(operation, fields):
        return needed - BASE | (set() if SMALL.feature in needed else foundation(offered))
    return needed


def beyond_small(operation: Operation, fields: Mapping[str, int]) -> str | None:
    """Says which field the small machine cannot take."""
    limits = SMALL.limits(operation.format).items()
    excesses = (f"`{field.name}` above {most}" for field, most in limits if fields.get(field.name, 0) > most)
    return next(excesses, None)


def reciprocal(q: int) -> int:
    """Barrett's constant, as `ring` holds it."""
    return ((1 << q.bit_length() + 25) - 1) // q


def coefficient_count(fields: Mapping[str, int]) -> int:
    """How much of a slot an instruction's polynomials fill."""
    return MACHINE.coefficients >> max(0, fields.get("ring", 0) - 1)


def sponge_bytes(fields: Mapping[str, int]) -> int:
    """How many an instruction absorbs or squeezes, if it rejects none."""
    if "count" in fields:
        return fields["count"] * fields["in_bits"] // 8
    return fields.get("length", 0) + fields.get("suffix", 0) + fields.get("in_bits", 0) * coefficient_count(fields) // 8


def addresses(operand: Operand, fields: Mapping[str, int]) -> range:
    """The bytes that an operand in memory stands for."""
    match operand.name:
        case "OUT" if "count" in fields:
            length = -(-fields["count"] * fields["out_bits"] // 8)
        case "IN" | "OUT" if "count" not in fields:
            length = coefficient_count(fields) // 8 * fields[f"{operand.name.lower()}_bits"]
        case "RESULT":
            length = RESULT_BYTES
        case "BITMAP":
            length = BYTES_PER_BIT * fields["rows"]
        case "LIST":
            length = fields["omega"] + fields["rows"]
        case _:
            length = fields["length"]
    start = fields[operand.fields[0]] * (1 if operand.kind == "bytes" else WORD_BYTES)
    return range(start, start + length)


def _check(operation: Operation, fields: Mapping[str, int]) -> None:
    q = None
    for field in operation.format.fields:
        value, most = fields[field.name], q - 1 if field.residue and q else field.most
        if not 0 <= value <= most:
            raise EncodingError(f"{operation.mnemonic}: field '{field.name}' is {value}, outside 0 to {most}")
        if field.name == "modulus" and fields["ring"]:
            q = 1 << RING_BITS
            if value or RING not in operation.under:
                raise EncodingError(f"{operation.mnemonic} is not an instruction under a ring, with modulus {value}")
        elif field.name == "modulus":
            q = MODULI_BY_CODE[value].q
            if MODULI_BY_CODE[value].name not in operation.under:
                raise EncodingError(f"{operation.mnemonic} is not an instruction under modulus {q}")
