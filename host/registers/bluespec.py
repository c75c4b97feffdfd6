"""The descriptions as BSV packages."""

from collections.abc import Iterator, Sequence

from systemrdl.node import AddrmapNode, FieldNode, RegNode

from .description import (
    WORD_SIZE,
    encoding,
    encodings,
    layout_name,
    layouts,
    named_fields,
    reset_value,
    vault_numbers,
    windows,
    word_count,
    word_index,
)


def _pascal(name: str) -> str:
    return name.title().replace("_", "")


def _camel(name: str) -> str:
    return name[0].lower() + _pascal(name)[1:]


def _field_type(field: FieldNode) -> str:
    if codes := encoding(field):
        return _pascal(codes.type_name)
    return "Bool" if field.width == 1 else f"UInt#({field.width})"


def _struct(name: str, register: RegNode) -> Iterator[str]:
    word = f"Bit#({register.get_property('regwidth')})"
    packs, unpacks = [], []
    yield "typedef struct {"
    for field in register.fields():
        member, bits = _camel(field.inst_name), f"word[{field.high}:{field.low}]"
        yield f"    {_field_type(field)} {member};"
        if encoding(field):
            packs.append(f"    {bits} = Bit#({field.width})'(zeroExtend(pack(value.{member})));")
        else:
            packs.append(f"    {bits} = pack(value.{member});")
        unpacks.append(f"    value.{member} = unpack(truncate(word >> {field.low}));")
    yield f"}} {name} deriving (Bits, Eq, FShow);\n"
    yield from [f"function {word} pack{name}({name} value);", f"    {word} word = 0;", *packs]
    yield "    return word;\nendfunction\n"
    yield from [f"function {name} unpack{name}({word} word);", f"    {name} value = ?;", *unpacks]
    yield "    return value;\nendfunction\n"


def _enums(*tops: AddrmapNode) -> Iterator[str]:
    for codes in encodings(*tops):
        members = ",\n".join(f"    {_pascal(code.name)} = {code.value}" for code in codes)
        yield f"typedef enum {{\n{members}\n}} {_pascal(codes.type_name)} deriving (Bits, Eq, FShow);\n"


def _registers(top: AddrmapNode, records: Sequence[AddrmapNode] = ()) -> Iterator[str]:
    for place in (*top.registers(), *windows(top)):
        yield f"Bit#(16) {_camel(place.inst_name)}Address = 16'h{place.absolute_address:04X};"
    yield ""
    yield from _enums(top, *records)
    for register in top.registers():
        if named_fields(register):
            yield from _struct(f"{_pascal(register.inst_name)}Register", register)


def _record(record: AddrmapNode) -> Iterator[str]:
    name = _pascal(record.inst_name)
    words = f"Vector#({name}Words, Bit#(64))"
    for layout, word in layouts(record).items():
        yield from _struct(_pascal(layout), word)
    packs, unpacks = [], []
    yield f"typedef {record.size // WORD_SIZE} {name}Words;\n\ntypedef struct {{"
    for word in record.registers():
        member, layout = _camel(word.inst_name), _pascal(layout_name(word)) if named_fields(word) else ""
        kind = layout or "Bit#(64)"
        yield f"    {f'Vector#({word_count(word)}, {kind})' if word.is_array else kind} {member};"
        for index in range(word_count(word)):
            value, place = f"value.{member}{f'[{index}]' * word.is_array}", f"words[{word_index(word) + index}]"
            packs.append(f"    {place} = pack{layout}({value});")
            unpacks.append(f"    {value} = unpack{layout}({place});")
    yield f"}} {name} deriving (Bits, Eq, FShow);\n"
    yield from [f"function {words} pack{name}({name} value);", f"    {words} words = replicate(0);", *packs]
    yield "    return words;\nendfunction\n"
    yield from [f"function {name} unpack{name}({words} words);", f"    {name} value = ?;", *unpacks]
    yield "    return value;\nendfunction\n"


def register_package(notice: str, top: AddrmapNode) -> Iterator[str]:
    yield f"// {notice}\npackage RegisterMap;\n"
    yield f"Bit#(32) identityValue = 32'h{reset_value(top.find_by_path('identity.value')):08X};"
    yield f"Integer registerMapVersion = {reset_value(top.find_by_path('version.register_map'))};\n"
    yield from _registers(top)
    yield "endpackage"


def queue_package(notice: str, top: AddrmapNode, records: Sequence[AddrmapNode]) -> Iterator[str]:
    setup = next(register for register in top.registers() if register.inst_name == "queue_setup")
    yield f"// {notice}\npackage QueueMap;\n\nimport Vector :: *;\n"
    yield f"UInt#(16) queueFormat = {reset_value(top.find_by_path('queue_version.format'))};"
    yield f"Bit#(32) queueSetupAtReset = 'h{sum((reset_value(each) or 0) << each.low for each in setup.fields()):X};\n"
    yield from _registers(top, records)
    for record in records:
        yield from _record(record)
    yield "endpackage"


def vault_package(notice: str, top: AddrmapNode, manifest: AddrmapNode) -> Iterator[str]:
    numbers = vault_numbers(top)
    yield f"// {notice}\npackage VaultMap;\n\nimport Vector :: *;\n"
    yield f"UInt#(16) vaultFormat = {numbers['format']};"
    yield f"typedef {numbers['slots']} VaultSlots;\ntypedef {numbers['approvals']} VaultApprovals;"
    yield f"typedef {numbers['slot_size'] // WORD_SIZE} VaultSlotWords;\n"
    yield from _registers(top)
    yield from _record(manifest)
    yield "endpackage"


def spi_package(notice: str, top: AddrmapNode) -> Iterator[str]:
    header, check, _ = top.registers()
    yield f"// {notice}\npackage SpiFormat;\n"
    yield f"UInt#(4) spiFormat = {reset_value(header.get_child_by_name('format'))};"
    for field in check.fields():
        yield f"Bit#({field.width}) spiCheck{_pascal(field.inst_name)} = 'h{reset_value(field):04X};"
    yield ""
    yield from _enums(top)
    yield from _struct(_pascal(header.inst_name), header)
    yield "endpackage"
