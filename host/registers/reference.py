"""The descriptions as reference pages."""

from collections.abc import Iterable, Iterator

from systemrdl.node import AddrmapNode, FieldNode, RegNode

from .description import description, encoding, layouts, named_fields, reset_value, windows, word_count, word_index


def _access(readable: bool, writable: bool) -> str:
    return "r" * readable + "w" * writable


def _bit_range(field: FieldNode) -> str:
    return str(field.low) if field.width == 1 else f"{field.high}:{field.low}"


def _code_tables(register: RegNode) -> Iterator[str]:
    for codes in filter(None, map(encoding, register.fields())):
        yield "\n| Code | Name | Meaning |\n|---|---|---|"
        yield from (f"| {code.value} | {code.name} | {code.rdl_desc} |" for code in codes)


def _register_section(register: RegNode) -> Iterator[str]:
    if named_fields(register):
        yield "\n| Bits | Field | After reset | Meaning |\n|---|---|---|---|"
    for field in named_fields(register):
        reset = "" if reset_value(field) is None else reset_value(field)
        yield f"| {_bit_range(field)} | {field.inst_name.upper()} | {reset} | {description(field)} |"
    yield from _code_tables(register)


def _registers(top: AddrmapNode, heading: str) -> Iterator[str]:
    yield f"{heading} Registers\n\n{description(top)}\n"
    yield "| Address | Name | Access | Meaning |\n|---|---|---|---|"
    for register in top.registers():
        mode = _access(register.has_sw_readable, register.has_sw_writable)
        meaning = description(register)
        if not named_fields(register) and (constant := reset_value(register.fields()[0])):
            meaning += f" Reads 0x{constant:08X}."
        yield f"| 0x{register.absolute_address:02X} | {register.inst_name.upper()} | {mode} | {meaning} |"
    for window in windows(top):
        span = f"0x{window.absolute_address:04X} to 0x{window.absolute_address + window.size - 1:04X}"
        mode = _access(window.is_sw_readable, window.is_sw_writable)
        yield f"| {span} | {window.inst_name.upper()} | {mode} | {description(window)} |"
    for register in top.registers():
        if section := list(_register_section(register)):
            yield from [f"\n{heading}# {register.inst_name.upper()}", *section]


def _record(record: AddrmapNode) -> Iterator[str]:
    yield f"\n## {record.get_property('name')}\n\n{description(record)} It has {record.size} bytes.\n"
    yield "| Word | Name | Meaning |\n|---|---|---|"
    for word in record.registers():
        place = f"{word_index(word)}" + f" to {word_index(word) + word_count(word) - 1}" * word.is_array
        layout = f" Its layout is {word.orig_type_name.upper()}." if word.orig_type_name else ""
        yield f"| {place} | {word.inst_name.upper()} | {description(word)}{layout} |"
    yield "\n| Layout | Bits | Field | Meaning |\n|---|---|---|---|"
    for name, word in layouts(record).items():
        for field in word.fields():
            yield f"| {name.upper()} | {_bit_range(field)} | {field.inst_name.upper()} | {description(field)} |"
    for word in record.registers():
        yield from _code_tables(word)


def register_page(notice: str, top: AddrmapNode) -> Iterator[str]:
    yield f"<!-- {notice} -->"
    yield from _registers(top, "#")


def formats_page(notice: str, unit: str, top: AddrmapNode, records: Iterable[AddrmapNode]) -> Iterator[str]:
    yield f"<!-- {notice} -->\n# The {unit}'s formats\n"
    yield f"[The {unit}]({unit.replace(' ', '-')}.md) explains how they are used.\n"
    yield from _registers(top, "##")
    for record in records:
        yield from _record(record)
