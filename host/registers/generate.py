"""Writes the BSV constants, the C header, the Python module and the reference page from registers.rdl."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddrmapNode, FieldNode, MemNode, Node, RegNode
from systemrdl.rdltypes.user_enum import UserEnum

ROOT = Path(__file__).resolve().parents[2]
SOURCE = Path(__file__).with_name("registers.rdl")
NOTICE = "Generated from host/registers/registers.rdl by `make generate`. Do not edit."

Encoding: TypeAlias = type[UserEnum]
Constant: TypeAlias = tuple[str, str]  # a name, and its value as C writes it


def pascal(name: str) -> str:
    return name.title().replace("_", "")


def camel(name: str) -> str:
    return name[0].lower() + pascal(name)[1:]


def description(node: Node) -> str:
    return " ".join((node.get_property("desc") or "").split())


def encoding(field: FieldNode) -> Encoding | None:
    return field.get_property("encode")


def encodings(top: AddrmapNode) -> list[Encoding]:
    return [codes for register in top.registers() for field in register.fields() if (codes := encoding(field))]


def windows(top: AddrmapNode) -> list[MemNode]:
    return [child for child in top.children() if isinstance(child, MemNode)]


def named_fields(register: RegNode) -> list[FieldNode]:
    """A register that is one plain number calls its field `value`, and needs no names for it."""
    return [field for field in register.fields() if field.inst_name != "value"]


def reset_value(field: Node | None) -> int | None:
    value = field.get_property("reset") if isinstance(field, FieldNode) else None
    return value if isinstance(value, int) else None


def bsv_type(field: FieldNode) -> str:
    if codes := encoding(field):
        return pascal(codes.type_name)
    return "Bool" if field.width == 1 else f"UInt#({field.width})"


def bsv_struct(register: RegNode) -> Iterator[str]:
    name = f"{pascal(register.inst_name)}Register"
    packs, unpacks = [], []
    yield "typedef struct {"
    for field in register.fields():
        member, bits = camel(field.inst_name), f"word[{field.high}:{field.low}]"
        yield f"    {bsv_type(field)} {member};"
        if encoding(field):
            packs.append(f"    {bits} = Bit#({field.width})'(zeroExtend(pack(value.{member})));")
        else:
            packs.append(f"    {bits} = pack(value.{member});")
        unpacks.append(f"    value.{member} = unpack(truncate(word >> {field.low}));")
    yield f"}} {name} deriving (Bits, Eq, FShow);\n"
    yield from [f"function Bit#(32) pack{name}({name} value);", "    Bit#(32) word = 0;", *packs]
    yield "    return word;\nendfunction\n"
    yield from [f"function {name} unpack{name}(Bit#(32) word);", f"    {name} value = ?;", *unpacks]
    yield "    return value;\nendfunction\n"


def bsv_package(top: AddrmapNode) -> Iterator[str]:
    yield f"// {NOTICE}\npackage RegisterMap;\n"
    yield f"Bit#(32) identityValue = 32'h{reset_value(top.find_by_path('identity.value')):08X};"
    yield f"Integer registerMapVersion = {reset_value(top.find_by_path('version.register_map'))};\n"
    for place in (*top.registers(), *windows(top)):
        yield f"Bit#(16) {camel(place.inst_name)}Address = 16'h{place.absolute_address:04X};"
    yield ""
    for codes in encodings(top):
        members = ",\n".join(f"    {pascal(code.name)} = {code.value}" for code in codes)
        yield f"typedef enum {{\n{members}\n}} {pascal(codes.type_name)} deriving (Bits, Eq, FShow);\n"
    for register in top.registers():
        if named_fields(register):
            yield from bsv_struct(register)
    yield "endpackage"


def version_constants(top: AddrmapNode) -> Iterator[Constant]:
    yield "IDENTITY_VALUE", f"0x{reset_value(top.find_by_path('identity.value')):08X}u"
    yield "REGISTER_MAP_VERSION", f"{reset_value(top.find_by_path('version.register_map'))}u"


def register_constants(top: AddrmapNode) -> Iterator[Constant]:
    for register in top.registers():
        name = register.inst_name.upper()
        yield f"REG_{name}", f"0x{register.absolute_address:02X}u"
        for field in named_fields(register):
            prefix = f"{name}_{field.inst_name.upper()}"
            mask = f"0x{((1 << field.width) - 1) << field.low:08X}u"
            if field.width == 1:
                yield prefix, mask
            else:
                yield f"{prefix}_MASK", mask
                yield f"{prefix}_SHIFT", str(field.low)


def window_constants(top: AddrmapNode) -> Iterator[Constant]:
    for window in windows(top):
        yield f"WINDOW_{window.inst_name.upper()}", f"0x{window.absolute_address:04X}u"
        yield f"WINDOW_{window.inst_name.upper()}_SIZE", f"0x{window.size:04X}u"


def layout_constants(top: AddrmapNode) -> list[Iterator[Constant]]:
    return [version_constants(top), register_constants(top), window_constants(top)]


def code_constants(codes: Encoding) -> Iterator[Constant]:
    return ((f"{codes.type_name.upper()}_{code.name}", f"{code.value}u") for code in codes)


def c_defines(constants: Iterator[Constant]) -> str:
    return "\n".join(f"#define SABRIUM_{name} {value}" for name, value in constants)


def c_header(top: AddrmapNode) -> Iterator[str]:
    yield f"/* {NOTICE} */\n#ifndef SABRIUM_REGISTERS_H\n#define SABRIUM_REGISTERS_H"
    yield from (f"\n{c_defines(constants)}" for constants in layout_constants(top))
    for codes in encodings(top):
        yield f"\n{c_defines(code_constants(codes))}"
        yield "/* Applies X(name, description) to each of the above. */"
        yield f"#define SABRIUM_{codes.type_name.upper()}_LIST(X) \\"
        yield " \\\n".join(f'    X({code.name}, "{code.rdl_desc}")' for code in codes)
    yield "\n#endif"


def python_module(top: AddrmapNode) -> Iterator[str]:
    yield f'# {NOTICE}\n"""The register map, in the names of sabrium_registers.h."""'
    for constants in (*layout_constants(top), *map(code_constants, encodings(top))):
        yield ""
        yield from (f"{name} = {value.removesuffix('u')}" for name, value in constants)


def access(readable: bool, writable: bool) -> str:
    return "r" * readable + "w" * writable


def bit_range(field: FieldNode) -> str:
    return str(field.low) if field.width == 1 else f"{field.high}:{field.low}"


def register_section(register: RegNode) -> Iterator[str]:
    if named_fields(register):
        yield "\n| Bits | Field | After reset | Meaning |\n|---|---|---|---|"
    for field in named_fields(register):
        reset = "" if reset_value(field) is None else reset_value(field)
        yield f"| {bit_range(field)} | {field.inst_name.upper()} | {reset} | {description(field)} |"
    for codes in filter(None, map(encoding, register.fields())):
        yield "\n| Code | Name | Meaning |\n|---|---|---|"
        yield from (f"| {code.value} | {code.name} | {code.rdl_desc} |" for code in codes)


def reference_page(top: AddrmapNode) -> Iterator[str]:
    yield f"<!-- {NOTICE} -->\n# Registers\n\n{description(top)}\n"
    yield "| Address | Name | Access | Meaning |\n|---|---|---|---|"
    for register in top.registers():
        mode = access(register.has_sw_readable, register.has_sw_writable)
        meaning = description(register)
        if not named_fields(register) and (constant := reset_value(register.fields()[0])):
            meaning += f" Reads 0x{constant:08X}."
        yield f"| 0x{register.absolute_address:02X} | {register.inst_name.upper()} | {mode} | {meaning} |"
    for window in windows(top):
        span = f"0x{window.absolute_address:04X} to 0x{window.absolute_address + window.size - 1:04X}"
        mode = access(window.is_sw_readable, window.is_sw_writable)
        yield f"| {span} | {window.inst_name.upper()} | {mode} | {description(window)} |"
    for register in top.registers():
        if section := list(register_section(register)):
            yield from [f"\n## {register.inst_name.upper()}", *section]


def generated_files() -> dict[Path, str]:
    compiler = RDLCompiler()
    compiler.compile_file(str(SOURCE))
    top = compiler.elaborate().top
    writers = {
        "bsv/isa/RegisterMap.bsv": bsv_package,
        "host/driver/include/sabrium_registers.h": c_header,
        "host/sabrium/_registers.py": python_module,
        "docs/hardware/registers.md": reference_page,
    }
    return {ROOT / name: "\n".join(write(top)) + "\n" for name, write in writers.items()}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
