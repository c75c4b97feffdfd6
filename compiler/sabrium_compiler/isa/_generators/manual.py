"""Writes the instruction reference."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from importlib import resources

from .._description import RING, WORD_BITS, Access, Engine, Field, Format, Operation
from .._tables import ENUMS, FEATURES, FORMATS, MACHINE, MODULI_BY_CODE, OPERATIONS, SMALL, VERSION, operations_of

_DOMAINS = {"normal": "normal", "ntt": "NTT"}
_ENGINES = {
    Engine.CONTROL: "the controller",
    Engine.STREAM: "the stream engine",
    Engine.ARITHMETIC: "the arithmetic engine",
}

_INTRODUCTION = f"""\
<!-- Generated from compiler/sabrium_compiler/instruction_set.toml by `make generate`. Do not edit. -->

# Instruction set

This is version {VERSION}. [assembly.md](assembly.md) describes the language around the instructions.

## The machine

| State | Size |
|---|---|
| Polynomials | {MACHINE.slots} slots of {MACHINE.coefficients} coefficients in [0, q). \
A slot's bank is its number mod {MACHINE.banks} |
| Byte memory | {MACHINE.bytes:,} bytes, or {MACHINE.indexed_bytes:,} with the feature `indexing` |
| Program memory | {MACHINE.program_length:,} instructions |
| Flags | {MACHINE.flags}. A flag stays set until `clear` |
| Scalars | {MACHINE.scalars - 1} of 16 bits (32 with `indexing`), numbered from 1. Scalar 0 reads as zero |
| Call stack | {MACHINE.call_depth} addresses |
| Sponge | One Keccak state |
| Ring | With `rings`: a modulus, and {MACHINE.twiddle_tables} tables of {MACHINE.coefficients} twiddles |
| Accumulator | With `{SMALL.feature}`: one polynomial modulo 2^13 |

A run starts with flags and scalars zero and the sponge closed. Each instruction on polynomials names its
[modulus](#features) q, or takes the [ring's](rings.md). Using a polynomial under another modulus has an unspecified
result. `centre(x)` is the representative of x in (-q/2, q/2]. Algorithms named in CamelCase are those of FIPS 204 and
FIPS 203.

A program means what it would mean run one instruction at a time. The stream engine and the arithmetic engine each
run an instruction at once, unless one writes a slot that the other uses, or both read one bank, or both write one bank.
So the order of instructions and the choice of slots affect only the time.

An instruction's time and addresses follow its fields alone, unless its entry says what else they depend on.
[constant-time.md](constant-time.md) has the rules for those.

## Encoding

An instruction is {WORD_BITS} bits, stored little-endian. Bits 4:0 hold the operation and bits 7:5 the format, whose
fields follow from bit 8. The assembler leaves unused fields zero. A word is illegal, and a fault, if its format, its
operation or a field's value is not listed here, or if a bit above its last field is set. A zero word is illegal,
and so is one that needs a feature that the core lacks.

A legal word that the assembler would not write, from `.word`, means the same on the model as on every build. Each field
acts as its format says, even where the syntax has no operand for it: `begin` and `finish` absorb their source and
suffix, and a format's addresses are checked though they go unused. The exceptions have no defined result, and there the
model stops with an error that names the cause: byte operands that overlap, a value that is not between -q and q, a
width beyond the instruction's range, and more than its digest from SHA-3."""


def render() -> str:
    paper = tomllib.loads(resources.files(__package__).joinpath("paper.toml").read_text(encoding="utf-8"))
    overview = [
        (f"[{f.name}](#{f.name.lower()})", f.code, _ENGINES[f.engine], len(operations_of(f)), f.bits) for f in FORMATS
    ]
    moduli = [(each.q, each.code, each.root, each.layers, f"`{each.feature.name}`") for each in MODULI_BY_CODE]
    parts = [
        _INTRODUCTION,
        _table(("Format", "Code", "Runs on", "Operations", "Bits used"), overview),
        "## Features",
        "An instruction needs its own feature and that of its modulus. An image states all that it needs, and a core\n"
        "reports those that it has.",
        _table(("Feature", "Bit", "For"), [(f"`{f.name}`", f.bit, f.text) for f in FEATURES.values()]),
        _table(("Modulus", "Code", "Root", "Layers", "Feature"), moduli),
        _small_machine(),
        *(_section(format) for format in FORMATS),
        "## Counterparts of the paper's instructions",
        "These are the entries of Table 2 of Aikata et al., who divide them into two sets. The stream engine has the\n"
        "first, and all of the second that has no multiplications, so that it takes none of the multipliers' time.",
        _table(("In the paper", "Its set", "Here"), [(name, *row) for name, row in paper.items()]),
    ]
    return "\n\n".join(parts) + "\n"


def _small_machine() -> str:
    limits = ", ".join(f"`{name}` {most}" for name, most in SMALL.most.items())
    rows = [
        ("Slots", SMALL.slots),
        ("Byte memory", f"{SMALL.bytes:,} bytes"),
        ("Whole formats", " and ".join(SMALL.formats)),
        ("Further instructions", ", ".join(f"`{name}`" for name, each in OPERATIONS.items() if each.small)),
        ("The most that a field holds", limits),
    ]
    text = f"A core with `{SMALL.feature}` lacks `base`, but has this much of it, with the same words and meanings."
    return "\n\n".join(["## The small machine", text, _table(("Part", "It has"), rows)])


def _section(format: Format) -> str:
    instructions = [
        (f"`{op.opcode:#04x}`", f"`{op.syntax}`", _effect(op), *_uses(op), f"`{op.feature.name}`")
        for op in operations_of(format)
    ]
    fields = [(_bits(field), f"`{field.name}`", _meaning(field)) for field in format.fields]
    return "\n\n".join(
        [
            f"## {format.name}",
            format.text,
            _table(("Bits 7:0", "Syntax", "Effect", "Reads", "Writes", "Feature"), instructions),
            _table(("Operand", "Is"), format.operand_texts.items()),
            _table(("Bits", "Field", "Holds"), fields),
        ]
    )


def _uses(operation: Operation) -> tuple[str, str]:
    accesses = operation.accesses.items()
    read = [name for name, access in accesses if access in (Access.READS, Access.UPDATES)]
    return ", ".join(read), ", ".join(name for name, access in accesses if access is not Access.READS)


def _effect(operation: Operation) -> str:
    sentences = [operation.text]
    if operation.timing:
        shown = (name if name.isupper() else f"the {name}" for name in operation.timing)
        sentences.append(f"{'The path' if operation.control.decides else 'Its time'} depends on {' and '.join(shown)}.")
    sentences += [f"{bounds}." for bounds in _ranges(operation, operation.ranges)]
    if operation.requires:
        sentences.append(f"It needs {', and '.join(operation.requires)}.")
    needs, gives = (_DOMAINS.get(domain) for domain in operation.domain)
    if needs or gives:
        sentences.append(f"Domain: {' → '.join(filter(None, (needs, gives)))}.")
    if operation.sponge:
        before, after = operation.sponge
        sentences.append(f"Sponge: {before}." if before == after else f"Sponge: {before} → {after}.")
    if operation.implies:
        sentences.append(f"Encoded with {' and '.join(_settings(operation.implies))}.")
    names = {each.name: str(each.q) for each in MODULI_BY_CODE} | {RING: "a ring"}
    variants = {name: operation.under[key] for key, name in names.items() if key in operation.under}
    if 0 < len(variants) < len(names):
        sentences.append(f"Legal only under {' or '.join(variants)}.")
    for q, variant in variants.items():
        if differences := _ranges(operation, variant.ranges) + _settings(variant.implies):
            sentences.append(f"Under {q}, {' and '.join(differences)}.")
    return " ".join(sentences)


def _ranges(operation: Operation, ranges: Mapping[str, tuple[int, int]]) -> list[str]:
    units = {operand.name: " bytes" * operand.is_in_memory for operand in operation.operands}
    return [f"{name} is {low} to {high}{units[name]}" for name, (low, high) in ranges.items()]


def _settings(fields: Mapping[str, int]) -> list[str]:
    return [f"`{name} = {value}`" for name, value in fields.items()]


def _bits(field: Field) -> str:
    return f"{field.offset + field.bits - 1}:{field.offset}" if field.bits > 1 else str(field.offset)


def _meaning(field: Field) -> str:
    if field.type and field.type in ENUMS:
        later = f". Those above {field.base_most} need the feature `{field.feature.name}`" if field.feature else ""
        return f"{field.text}: " + ", ".join(f"{code} `{name}`" for code, name in enumerate(ENUMS[field.type])) + later
    if field.feature and not field.base_most:
        return f"{field.text}. It is 0 without the feature `{field.feature.name}`"
    return field.text if field.most == (1 << field.bits) - 1 else f"{field.text}. At most {field.most}"


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(str(cell).replace("\n", " ").replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])
