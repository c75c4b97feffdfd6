"""Reads instruction_set.toml into typed tables."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from importlib import resources
from typing import Any

WORD_BITS = 96
OPERATION_BITS = 5
FORMAT_BITS = 3


class Engine(Enum):
    CONTROL = "control"
    STREAM = "stream"
    ARITHMETIC = "arithmetic"


class Access(Enum):
    READS = "reads"
    WRITES = "writes"
    SETS = "sets"
    UPDATES = "updates"


@dataclass(frozen=True)
class Machine:
    q: int
    coefficients: int
    slots: int
    banks: int
    bytes: int
    program_length: int
    flags: int
    scalars: int
    call_depth: int


@dataclass(frozen=True)
class Field:
    name: str
    offset: int
    bits: int
    most: int
    residue: bool
    type: str | None
    text: str


@dataclass(frozen=True)
class Operand:
    name: str
    kind: str
    fields: tuple[str, ...]
    access: Access
    keyword: str | None
    optional_group: int | None
    default: str | None
    range: tuple[int, int] | None
    choices: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Format:
    name: str
    code: int
    engine: Engine
    fields: tuple[Field, ...]
    operand_texts: Mapping[str, str]
    text: str

    @property
    def bits(self) -> int:
        return self.fields[-1].offset + self.fields[-1].bits


@dataclass(frozen=True)
class Variant:
    """What differs under one modulus."""

    implies: Mapping[str, int]
    ranges: Mapping[str, tuple[int, int]]


@dataclass(frozen=True, eq=False)
class Operation:
    mnemonic: str
    format: Format
    code: int
    syntax: str
    operands: tuple[Operand, ...]
    implies: Mapping[str, int]
    ranges: Mapping[str, tuple[int, int]]
    under: Mapping[str, Variant]  # by the moduli that it is legal under; empty if it takes no modulus
    domain: tuple[str, str]
    sponge: tuple[str, str] | None
    text: str


def _format(code: int, table: Mapping[str, Any]) -> Format:
    fields = []
    offset = OPERATION_BITS + FORMAT_BITS
    for field in table["fields"]:
        kind = field.get("type")
        most = len(ENUMS[kind]) - 1 if kind in ENUMS else field.get("most", (1 << field["bits"]) - 1)
        fields.append(
            Field(field["name"], offset, field["bits"], most, field.get("residue", False), kind, field["text"])
        )
        offset += field["bits"]
    texts = {name: operand["text"] for name, operand in table["operands"].items()}
    return Format(table["name"], code, Engine(table["engine"]), tuple(fields), texts, table["text"])


def _operand(written: str, group: int | None, table: Mapping[str, Any], operands: Mapping[str, Any]) -> Operand:
    keyword, _, name = written.rpartition("=")
    shared = operands[name]
    bounds = table.get("ranges", {}).get(name, shared.get("range"))
    return Operand(
        name=name,
        kind=shared["kind"],
        fields=tuple(shared["fields"]),
        access=next((access for access in Access if name in table.get(access.value, ())), Access.READS),
        keyword=keyword or None,
        optional_group=group,
        default=table.get("defaults", {}).get(name),
        range=(bounds[0], bounds[1]) if bounds else None,
        choices=tuple(shared.get("choices", ())),
    )


def _variant(table: Mapping[str, Any]) -> Variant:
    ranges = {name: (low, high) for name, (low, high) in table.get("ranges", {}).items()}
    return Variant(table.get("implies", {}), ranges)


def _operation(format: Format, code: int, table: Mapping[str, Any], operands: Mapping[str, Any]) -> Operation:
    mnemonic, _, pattern = table["syntax"].partition(" ")
    parsed = [
        _operand(written, group if part.startswith("[") else None, table, operands)
        for group, part in enumerate(re.split(r"(\[.*?\])", pattern))
        for written in re.findall(r"[\w=]+", part)
    ]
    has_modulus = any(field.name == "modulus" for field in format.fields)
    moduli = [name for name in MODULI if has_modulus and table.get("only", name) == name]
    needs, gives = table.get("domain", ("any", "same"))
    return Operation(
        mnemonic=mnemonic,
        format=format,
        code=code,
        syntax=table["syntax"],
        operands=tuple(parsed),
        implies=table.get("implies", {}),
        ranges=_variant(table).ranges,
        under={name: _variant(table.get("under", {}).get(name, {})) for name in moduli},
        domain=(needs, gives),
        sponge=(table["sponge"][0], table["sponge"][1]) if "sponge" in table else None,
        text=table["text"],
    )


_TABLES = tomllib.loads(resources.files(__package__).joinpath("instruction_set.toml").read_text(encoding="utf-8"))

VERSION: int = _TABLES["version"]
MACHINE = Machine(**_TABLES["machine"])
MODULI: Mapping[str, int] = _TABLES["moduli"]
ENUMS: Mapping[str, list[str]] = _TABLES["enums"] | {"Modulus": list(MODULI)}
FORMATS = tuple(_format(code, table) for code, table in enumerate(_TABLES["format"]))
OPERATIONS: Mapping[str, Operation] = {
    operation.mnemonic: operation
    for format, table in zip(FORMATS, _TABLES["format"], strict=True)
    for code, entry in enumerate(table["instruction"], start=1)
    for operation in [_operation(format, code, entry, table["operands"])]
}


def operations_of(format: Format) -> list[Operation]:
    return [operation for operation in OPERATIONS.values() if operation.format is format]
