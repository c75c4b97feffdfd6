"""What the generators ask of a SystemRDL description."""

from pathlib import Path
from typing import TypeAlias

from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddrmapNode, FieldNode, MemNode, Node, RegNode
from systemrdl.rdltypes.user_enum import UserEnum

Encoding: TypeAlias = type[UserEnum]

WORD_SIZE = 8  # bytes in a word of a record


def address_maps(source: str, *names: str) -> list[AddrmapNode]:
    compiler = RDLCompiler()
    compiler.compile_file(str(Path(__file__).with_name(source)))
    return [compiler.elaborate(name).top for name in names]


def description(node: Node) -> str:
    return " ".join((node.get_property("desc") or "").split())


def encoding(field: FieldNode) -> Encoding | None:
    return field.get_property("encode")


def encodings(*tops: AddrmapNode) -> list[Encoding]:
    fields = (field for top in tops for register in top.registers() for field in register.fields())
    return list(filter(None, map(encoding, fields)))


def windows(top: AddrmapNode) -> list[MemNode]:
    return [child for child in top.children() if isinstance(child, MemNode)]


def named_fields(register: RegNode) -> list[FieldNode]:
    """A register that is one plain number calls its field `value`, and needs no names for it."""
    return [field for field in register.fields() if field.inst_name != "value"]


def reset_value(field: Node | None) -> int | None:
    value = field.get_property("reset") if isinstance(field, FieldNode) else None
    return value if isinstance(value, int) else None


def vault_numbers(top: AddrmapNode) -> dict[str, int]:
    """Its format and its sizes, which its first two registers report."""
    version, slot_size, *_ = top.registers()
    fields = {field.inst_name: field for field in version.fields()} | {"slot_size": slot_size.fields()[0]}
    return {name: reset_value(field) or 0 for name, field in fields.items()}


def word_index(word: RegNode) -> int:
    return word.raw_address_offset // WORD_SIZE


def word_count(word: RegNode) -> int:
    return word.total_size // WORD_SIZE


def layouts(record: AddrmapNode) -> dict[str, RegNode]:
    """The kinds of word that have fields, by name. Words of one type share a layout."""
    return {layout_name(word): word for word in record.registers() if named_fields(word)}


def layout_name(word: RegNode) -> str:
    return word.orig_type_name or word.inst_name
