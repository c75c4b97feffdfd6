"""Writes package Isa: the types and decoding functions that the hardware uses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby

from .._description import FORMAT_BITS, OPERATION_BITS, RING, RING_BITS, WORD_BITS, Feature, Field, Format
from .._tables import BASE, ENUMS, FEATURES, FORMATS, MACHINE, MODULI_BY_CODE, SMALL, operations_of

_RESERVED = {"table": "twiddle_table"}  # fields whose names are keywords of BSV
_ENCODED = ("Control", "Bytes")  # the formats of the instructions that the hardware writes itself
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
        *(_encoder(format) for format in FORMATS if format.name in _ENCODED),
        _legality("isLegalWithBase", _base_terms),
        _legality("isLegalWithout", _small_terms),
        "// The other functions mean something only for a legal word.\n"
        "function Bool isLegal(InstructionWord word) = hasBase ? isLegalWithBase(word) : isLegalWithout(word);",
        "endpackage",
    ]
    return "\n\n".join(parts) + "\n"


def _machine() -> str:
    sizes = {
        "SlotCount": MACHINE.slots,
        "BankCount": MACHINE.banks,
        "PageBytes": MACHINE.bytes,
        "SmallSlotCount": SMALL.slots,
        "TableCount": MACHINE.twiddle_tables,
        "ProgramLength": MACHINE.program_length,
        "FlagCount": MACHINE.flags,
        "ScalarCount": MACHINE.scalars,
        "CallDepth": MACHINE.call_depth,
    }
    indices = {"Slot": MACHINE.slots, "Flag": MACHINE.flags, "Scalar": MACHINE.scalars}
    return "\n".join(
        [
            *(f"typedef {size} {name};" for name, size in sizes.items()),
            f"\ntypedef Bit#({WORD_BITS}) InstructionWord;",
            *(f"typedef UInt#({(count - 1).bit_length()}) {name};" for name, count in indices.items()),
        ]
    )


def _has(feature: Feature | None) -> str:
    assert feature, "only a field that a feature adds is asked for it"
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
    first, *rest = _RESERVED.get(field.name, field.name).split("_")
    return first + "".join(part.capitalize() for part in rest)


def _struct(format: Format) -> str:
    members = [f"    {format.name}Op op;"]
    members += [f"    {f.type or f'UInt#({f.bits})'} {_member(f)};  // {f.text}" for f in format.fields]
    return "\n".join(["typedef struct {", *members, f"}} {format.name}Instruction {_DERIVING};"])


def _slice(offset: int, bits: int) -> str:
    return f"word[{offset + bits - 1}:{offset}]"


def _encoder(format: Format) -> str:
    lines = [
        f"function InstructionWord {format.name.lower()}Word({format.name}Instruction instruction);",
        "    InstructionWord word = extend(pack(instruction.op));",
        f"    {_FORMAT} = pack(Format'({format.name}));",
        *(f"    {_slice(f.offset, f.bits)} = pack(instruction.{_member(f)});" for f in format.fields),
    ]
    return "\n".join([*lines, "    return word;", "endfunction"])


def _decoded(field: Field) -> str:
    """Bits that a build cannot have set are constant there."""
    bits = field.most.bit_length() if field.type in _OWN_ENUMS else field.bits
    value = _slice(field.offset, bits)
    if field.feature:
        value = f"{_has(field.feature)} ? {value} : {value} & {(1 << field.base_most.bit_length()) - 1}"
    elif field.name in SMALL.most:
        value = f"hasBase ? {value} : {value} & {(1 << SMALL.most[field.name].bit_length()) - 1}"
    return f"asModulus({value})" if field.type == "Modulus" else f"unpack({value})"


def _decoder(format: Format) -> str:
    members = [f"op: unpack({_slice(0, len(operations_of(format)).bit_length())})"]
    members += [f"{_member(field)}: {_decoded(field)}" for field in format.fields]
    struct = f"{format.name}Instruction"
    body = ",\n".join(f"    {member}" for member in members)
    return f"function {struct} as{format.name}(InstructionWord word) = {struct} {{\n{body}\n}};"


def _modulus_terms(format: Format) -> list[str]:
    """For each modulus, the feature that it needs, and the operations and constants that it rules out."""
    terms = []
    if (modulus := format.field("modulus")) and (ring := format.field("ring")):
        fixed = f"{_slice(ring.offset, ring.bits)} == 0"
        needs = [f"{_slice(modulus.offset, modulus.bits)} == 0"]
        needs += [f"op != {op.code}" for op in operations_of(format) if RING not in op.under]
        needs += [f"{_slice(f.offset, f.bits)} < {f.bits}'d{1 << RING_BITS}" for f in format.fields if f.residue]
        terms.append(f"(!{_has(ring.feature)} || {fixed}\n                || ({' && '.join(needs)}))")
        for each in MODULI_BY_CODE:
            needs = [] if each.feature.name in BASE else [_has(each.feature)]
            needs += [f"op != {op.code}" for op in operations_of(format) if each.name not in op.under]
            needs += [f"{_slice(f.offset, f.bits)} < {f.bits}'d{each.q}" for f in format.fields if f.residue]
            if needs:
                other = f"{_slice(modulus.offset, modulus.bits)} != {modulus.bits}'d{each.code}"
                other += f" || ({_has(ring.feature)} && !({fixed}))"
                terms.append(f"({other}\n                || ({' && '.join(needs)}))")
    return terms


def _operation_terms(format: Format) -> list[str]:
    """One comparison with the last code that the build has, and one for each code below it that the build lacks."""
    last, holes = "0", []
    runs = [(feature, list(run)) for feature, run in groupby(operations_of(format), lambda op: op.feature)]
    for number, (feature, run) in enumerate(runs):
        last = f"({_has(feature)} ? {run[-1].code} : {last})"
        if feature.name not in BASE and (later := [_has(other) for other, _ in runs[number + 1 :]]):
            outside = f"op < {run[0].code} || op > {run[-1].code}"
            holes.append(f"({_has(feature)} || !({' || '.join(later)}) || {outside})")
    return [f"op <= {last}", *holes]


def _small_terms(format: Format) -> list[str]:
    """The operations that the small machine has, and its limits on their fields."""
    present = [op for op in operations_of(format) if SMALL.has(op)]
    codes = []
    for feature, run in groupby(present, lambda op: None if op.feature.name in BASE else op.feature):
        choice = " || ".join(f"op == {op.code}" for op in run)
        codes.append(f"({_has(feature)} && ({choice}))" if feature else choice)
    limits = [f"{_slice(f.offset, f.bits)} <= {f.bits}'d{most}" for f, most in SMALL.limits(format).items()]
    return [f"({' || '.join(codes)})", *limits] if present else ["False"]


def _base_terms(format: Format) -> list[str]:
    return _operation_terms(format) + _modulus_terms(format)


def _legality(name: str, own_terms: Callable[[Format], list[str]]) -> str:
    lines = [
        f"function Bool {name}(InstructionWord word);",
        f"    Bit#({OPERATION_BITS}) op = {_OPERATION};",
        f"    Bit#({FORMAT_BITS}) format = {_FORMAT};",
        "    return op != 0 && (case (format)",
    ]
    for format in FORMATS:
        terms = own_terms(format)
        for field in format.fields:
            most = f"{field.bits}'d{field.most}"
            if field.feature:
                most = f"({_has(field.feature)} ? {most} : {field.base_most})"
            if field.base_most < (1 << field.bits) - 1:
                terms.append(f"{_slice(field.offset, field.bits)} <= {most}")
        if spare := WORD_BITS - format.bits:
            terms.append(f"{_slice(format.bits, spare)} == {spare}'d0")
        lines.append(f"        {format.code}: ({_AND.join(terms)});")
    return "\n".join([*lines, "        default: False;", "    endcase);", "endfunction"])
