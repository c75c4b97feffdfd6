"""Writes sabrium_isa.h: what C needs to know of the instruction set."""

from .._description import Operation
from .._tables import FEATURES, OPERATIONS, SMALL


def _branch_target(operation: Operation) -> tuple[int, int] | None:
    """The offset and width of the field that holds it."""
    names = [operand.fields[0] for operand in operation.operands if operand.kind == "label"]
    return next(((field.offset, field.bits) for field in operation.format.fields if field.name in names), None)


def render() -> str:
    branches = {op.opcode: target for op in OPERATIONS.values() if (target := _branch_target(op))}
    ((offset, bits),) = set(branches.values())
    lines = [
        "/* Generated from compiler/sabrium_compiler/instruction_set.toml by `make generate`. Do not edit. */",
        "#ifndef SABRIUM_ISA_H\n#define SABRIUM_ISA_H\n",
        "/* The bits of sabrium_image.features and of the FEATURES register. */",
        *(f"#define SABRIUM_FEATURE_{f.name.upper()} 0x{1 << f.bit:X}u /* {f.text} */" for f in FEATURES.values()),
        "\n/* The driver's own: the first bytes of the instructions that have a target, and the bytes that hold it. */",
        f"#define SABRIUM_BRANCH_OPCODES_ {', '.join(f'0x{opcode:02X}' for opcode in branches)}",
        f"#define SABRIUM_BRANCH_TARGET_OFFSET_ {offset // 8}",
        f"#define SABRIUM_BRANCH_TARGET_SIZE_ {bits // 8}",
        f"\n#define SABRIUM_SMALL_BYTES_ {SMALL.bytes}u /* of byte memory, with the feature `{SMALL.feature}` */",
        "\n#endif",
    ]
    return "\n".join(lines) + "\n"
