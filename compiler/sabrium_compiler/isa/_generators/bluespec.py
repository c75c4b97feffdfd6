"""Writes package Isa: the types and decoding functions that the hardware uses."""

from __future__ import annotations

from collections.abc import Sequence

from .._description import FORMAT_BITS, OPERATION_BITS, WORD_BITS, Feature, Field, Format
from .._tables import BASE, ENUMS, FEATURES, FORMATS, MACHINE, MODULI_BY_CODE, VERSION, operations_of

_DERIVING = "deriving (Bits, Eq, FShow)"
_AND = "\n            && "
_OPERATION = f"word[{OPERATION_BITS - 1}:0]"
_FORMAT = f"word[{OPERATION_BITS + FORMAT_BITS - 1}:{OPERATION_BITS}]"
# A build's Config has its own Modulus, no wider than its moduli need.
_OWN_ENUMS = {name: members for name, members in ENUMS.items() if name != "Modulus"}


def render() -> str:
    parts = [
        "// Generated from compiler/sabrium_compiler/instruction_set.toml by `make generate`. Do not edit.",
        "package Isa;",
        "import Config :: *;",
        _machine(),
        _enum("Format", [format.name for format in FORMATS], first=0),
        _features(),
        *(_enum(name, [member.capitalize() for member in members], first=0) for name, members in _OWN_ENUMS.items()),
        _modulus_decoder(),
        f"function Format formatOf(InstructionWord word) = unpack({_FORMAT});",
        *(part for format in FORMATS for part in (_operations(format), _struct(format), _decoder(format))),
        _legality(),
        "endpackage",
    ]
    return "\n\n".join(parts) + "\n"


def _machine() -> str:
    sizes = {
        "SlotCount": MACHINE.slots,
        "BankCount": MACHINE.banks,
        "ByteCount": MACHINE.bytes,
        "ProgramLength": MACHINE.program_length,
        "FlagCount": MACHINE.flags,
        "ScalarCount": MACHINE.scalars,
        "CallDepth": MACHINE.call_depth,
    }
    indices = {"Slot": MACHINE.slots, "Flag": MACHINE.flags, "Scalar": MACHINE.scalars}
    return "\n".join(
        [
            f"Integer isaVersion = {VERSION};\n",
            *(f"typedef {size} {name};" for name, size in sizes.items()),
            f"\ntypedef Bit#({WORD_BITS}) InstructionWord;",
            *(f"typedef UInt#({(count - 1).bit_length()}) {name};" for name, count in indices.items()),
        ]
    )


def _has(feature: Feature) -> str:
    return f"has{feature.name.title().replace('_', '')}"


def _features() -> str:
    return "\n".join(f"Bool {_has(feature)} = features[{feature.bit}] == 1;" for feature in FEATURES.values())


def _modulus_decoder() -> str:
    bits = next(field.bits for format in FORMATS for field in format.fields if field.type == "Modulus")
    return f"function Modulus asModulus(Bit#({bits}) code) = unpack(truncate(code));"


def _enum(name: str, members: Sequence[str], first: int) -> str:
    body = ",\n".join(f"    {member} = {code}" for code, member in enumerate(members, start=first))
    return f"typedef enum {{\n{body}\n}} {name} {_DERIVING};"


def _operations(format: Format) -> str:
    names = ["".join(part.capitalize() for part in op.mnemonic.split(".")) for op in operations_of(format)]
    return _enum(f"{format.name}Op", names, first=1)


def _member(field: Field) -> str:
    first, *rest = field.name.split("_")
    return first + "".join(part.capitalize() for part in rest)


def _struct(format: Format) -> str:
    members = [f"    {format.name}Op op;"]
    members += [f"    {f.type or f'UInt#({f.bits})'} {_member(f)};  // {f.text}" for f in format.fields]
    return "\n".join(["typedef struct {", *members, f"}} {format.name}Instruction {_DERIVING};"])


def _slice(offset: int, bits: int) -> str:
    return f"word[{offset + bits - 1}:{offset}]"


def _decoded(field: Field) -> str:
    if field.type == "Modulus":
        return f"asModulus({_slice(field.offset, field.bits)})"
    if field.type is None or field.type not in ENUMS:
        return f"unpack({_slice(field.offset, field.bits)})"
    return f"unpack({_slice(field.offset, field.most.bit_length())})"


def _decoder(format: Format) -> str:
    members = [f"op: unpack({_slice(0, len(operations_of(format)).bit_length())})"]
    members += [f"{_member(field)}: {_decoded(field)}" for field in format.fields]
    struct = f"{format.name}Instruction"
    body = ",\n".join(f"    {member}" for member in members)
    return f"function {struct} as{format.name}(InstructionWord word) = {struct} {{\n{body}\n}};"


def _modulus_terms(format: Format) -> list[str]:
    """For each modulus, the feature that it needs, and the operations and constants that it rules out."""
    terms = []
    for modulus in (field for field in format.fields if field.name == "modulus"):
        for each in MODULI_BY_CODE:
            needs = [] if each.feature.name in BASE else [_has(each.feature)]
            needs += [f"op != {op.code}" for op in operations_of(format) if each.name not in op.under]
            needs += [f"{_slice(f.offset, f.bits)} < {f.bits}'d{each.q}" for f in format.fields if f.residue]
            if needs:
                other = f"{_slice(modulus.offset, modulus.bits)} != {modulus.bits}'d{each.code}"
                terms.append(f"({other}\n                || ({' && '.join(needs)}))")
    return terms


def _legality() -> str:
    lines = [
        "// The other functions mean something only for a legal word.",
        "function Bool isLegal(InstructionWord word);",
        f"    Bit#({OPERATION_BITS}) op = {_OPERATION};",
        f"    Bit#({FORMAT_BITS}) format = {_FORMAT};",
        "    return op != 0 && (case (format)",
    ]
    for format in FORMATS:
        terms = [f"op <= {len(operations_of(format))}"]
        terms += [
            f"(op != {op.code} || {_has(op.feature)})" for op in operations_of(format) if op.feature.name not in BASE
        ]
        for field in format.fields:
            if field.most < (1 << field.bits) - 1:
                terms.append(f"{_slice(field.offset, field.bits)} <= {field.bits}'d{field.most}")
        terms += _modulus_terms(format)
        if spare := WORD_BITS - format.bits:
            terms.append(f"{_slice(format.bits, spare)} == {spare}'d0")
        lines.append(f"        {format.code}: ({_AND.join(terms)});")
    return "\n".join([*lines, "        default: False;", "    endcase);", "endfunction"])
