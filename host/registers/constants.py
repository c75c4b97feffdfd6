"""The descriptions as constants, which C and Python know by the same names."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from systemrdl.node import AddrmapNode, RegNode

from .description import (
    WORD_SIZE,
    Encoding,
    layouts,
    named_fields,
    reset_value,
    vault_numbers,
    windows,
    word_count,
    word_index,
)

Constant: TypeAlias = tuple[str, str]  # a name, and its value as C writes it
Groups: TypeAlias = Sequence[Sequence[Constant]]


def _fields(name: str, register: RegNode) -> Iterator[Constant]:
    digits, suffix = (16, "ull") if register.size == WORD_SIZE else (8, "u")
    for field in named_fields(register):
        prefix = f"{name}_{field.inst_name}".upper()
        mask = f"0x{((1 << field.width) - 1) << field.low:0{digits}X}{suffix}"
        if field.width == 1:
            yield prefix, mask
        else:
            yield f"{prefix}_MASK", mask
            yield f"{prefix}_SHIFT", str(field.low)


def _registers(top: AddrmapNode) -> Iterator[Constant]:
    for register in top.registers():
        yield f"REG_{register.inst_name.upper()}", f"0x{register.absolute_address:02X}u"
        yield from _fields(register.inst_name, register)


def _windows(top: AddrmapNode) -> Iterator[Constant]:
    for window in windows(top):
        yield f"WINDOW_{window.inst_name.upper()}", f"0x{window.absolute_address:04X}u"
        yield f"WINDOW_{window.inst_name.upper()}_SIZE", f"0x{window.size:04X}u"


def _record(record: AddrmapNode) -> Iterator[Constant]:
    name = record.inst_name.upper()
    yield f"{name}_WORDS", str(record.size // WORD_SIZE)
    for word in record.registers():
        yield f"{name}_{word.inst_name.upper()}", str(word_index(word))
        if word.is_array:
            yield f"{name}_{word.inst_name.upper()}_COUNT", str(word_count(word))
    for layout, word in layouts(record).items():
        yield from _fields(f"{name}_{layout}", word)


def _codes(codes: Encoding) -> list[Constant]:
    return [(f"{codes.type_name.upper()}_{code.name}", f"{code.value}u") for code in codes]


def register_groups(top: AddrmapNode) -> Groups:
    versions = [
        ("IDENTITY_VALUE", f"0x{reset_value(top.find_by_path('identity.value')):08X}u"),
        ("REGISTER_MAP_VERSION", f"{reset_value(top.find_by_path('version.register_map'))}u"),
    ]
    return [versions, list(_registers(top)), list(_windows(top))]


def queue_groups(top: AddrmapNode, records: Iterable[AddrmapNode]) -> Groups:
    version = [("QUEUE_FORMAT", f"{reset_value(top.find_by_path('queue_version.format'))}u")]
    return [version, list(_registers(top)), *(list(_record(record)) for record in records)]


def vault_groups(top: AddrmapNode, manifest: AddrmapNode) -> Groups:
    numbers = [(f"VAULT_{name.upper()}", f"{value}u") for name, value in vault_numbers(top).items()]
    return [numbers, list(_registers(top)), list(_record(manifest))]


def spi_groups(top: AddrmapNode) -> Groups:
    header, check, _ = top.registers()
    numbers = [("SPI_FORMAT", f"{reset_value(header.get_child_by_name('format'))}ul")]
    numbers += [(f"SPI_CHECK_{field.inst_name.upper()}", f"0x{reset_value(field):04X}u") for field in check.fields()]
    return [numbers, list(_fields(header.inst_name, header))]


def _defines(constants: Iterable[Constant]) -> str:
    return "\n" + "\n".join(f"#define SABRIUM_{name} {value}" for name, value in constants)


def c_header(notice: str, name: str, groups: Groups, encodings: Iterable[Encoding]) -> Iterator[str]:
    guard = name.replace(".", "_").upper()
    yield f"/* {notice} */\n#ifndef {guard}\n#define {guard}"
    yield from map(_defines, groups)
    for codes in encodings:
        yield _defines(_codes(codes))
        yield "/* Applies X(name, description) to each of the above. */"
        yield f"#define SABRIUM_{codes.type_name.upper()}_LIST(X) \\"
        yield " \\\n".join(f'    X({code.name}, "{code.rdl_desc}")' for code in codes)
    yield "\n#endif"


def python_module(notice: str, summary: str, groups: Groups, encodings: Iterable[Encoding]) -> Iterator[str]:
    yield f'# {notice}\n"""{summary}"""'
    for constants in (*groups, *map(_codes, encodings)):
        yield ""
        yield from (f"{name} = {value.rstrip('ul')}" for name, value in constants)
