"""Reads the tables of instruction_set.toml, and refuses a description that leaves anything to be guessed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from ._description import (
    FORMAT_BITS,
    OPERATION_BITS,
    RING,
    WORD_BITS,
    Access,
    Control,
    Cost,
    Engine,
    Feature,
    Field,
    Format,
    Modulus,
    Operand,
    Operation,
    Variant,
)
from ._rules import DescriptionError, check_operation, require

_T = TypeVar("_T")
_Table = Mapping[str, Any]

_REQUIRED = {"syntax", "code", "feature", "control", "timing", "cost", "reads", "writes", "text"}
_OPTIONAL = {"sets", "unspecified", "bytewise", "sponge", "implies", "ranges", "even", "widths", "widest"}
_OPTIONAL |= {"acts_if", "defaults", "only", "under", "domain", "fits_any_modulus"}
_OPTIONAL |= {"fits_larger_modulus", "unreduced", "whole_words", "prefix", "requires", "small"}


class Reader:
    """Formats, their operations and the members of enums come in the order of their codes."""

    def __init__(self, tables: _Table) -> None:
        self.features: dict[str, Feature] = {}
        self.enums: dict[str, list[str]] = {}
        self.formats: list[Format] = []
        self.operations: dict[str, Operation] = {}
        for name, table in tables["features"].items():
            with _about(f"feature {name}"):
                taken = table["bit"] in (feature.bit for feature in self.features.values())
                require(not taken, f"bit {table['bit']} is given twice")
                version, needs = table.get("version", 1), tuple(table.get("needs", ()))
                self.features[name] = Feature(name, table["bit"], table["text"], version, needs)
        for name, members in tables["enums"].items():
            with _about(f"enum {name}"):
                require(isinstance(members, dict), "each member needs a code")
                self.enums[name] = _by_code([(code, member) for member, code in members.items()], 0)
        moduli = [self._modulus(name, table) for name, table in tables["moduli"].items()]
        with _about("the moduli"):
            self.moduli = _by_code([(modulus.code, modulus) for modulus in moduli], 0)
        self.enums["Modulus"] = [modulus.name for modulus in self.moduli]
        formats = [self._format(table) for table in tables["format"]]
        with _about("the formats"):
            coded = _by_code([(pair[0].code, pair) for pair in formats], 0, FORMAT_BITS)
        for format, operations in coded:
            self.formats.append(format)
            for operation in operations:
                with _about(operation.mnemonic):
                    require(operation.mnemonic not in self.operations, "it is described twice")
                self.operations[operation.mnemonic] = operation

    def _modulus(self, name: str, table: _Table) -> Modulus:
        with _about(f"modulus {name}"):
            code, q, root, layers = (table[key] for key in ("code", "q", "root", "layers"))
            require(pow(root, 1 << layers, q) == q - 1, f"its root does not have the order {2 << layers}")
            return Modulus(name, code, q, root, layers, self._feature(table))

    def _feature(self, table: _Table) -> Feature:
        require(table["feature"] in self.features, f"there is no feature '{table['feature']}'")
        return self.features[table["feature"]]

    def _format(self, table: _Table) -> tuple[Format, list[Operation]]:
        with _about(f"format {table['name']}"):
            texts = {name: operand["text"] for name, operand in table["operands"].items()}
            fields = tuple(self._fields(table["fields"]))
            format = Format(table["name"], table["code"], Engine(table["engine"]), fields, texts, table["text"])
            require(format.bits <= WORD_BITS, f"its fields end at bit {format.bits}, past the word")
            operations = [self._operation(format, entry, table["operands"]) for entry in table["instruction"]]
            return format, _by_code([(operation.code, operation) for operation in operations], 1, OPERATION_BITS)

    def _fields(self, tables: Iterable[_Table]) -> Iterator[Field]:
        offset = OPERATION_BITS + FORMAT_BITS
        for table in tables:
            kind, bits = table.get("type"), table["bits"]
            most = len(self.enums[kind]) - 1 if kind in self.enums else table.get("most", (1 << bits) - 1)
            require(most < 1 << bits, f"field '{table['name']}' is too narrow for {most}")
            feature, base_most = (self._feature(table), table["base_most"]) if "feature" in table else (None, most)
            residue, side = table.get("residue", False), table.get("side")
            yield Field(table["name"], offset, bits, most, residue, kind, table["text"], feature, base_most, side)
            offset += bits

    def _operation(self, format: Format, table: _Table, operands: _Table) -> Operation:
        mnemonic, _, pattern = table["syntax"].partition(" ")
        with _about(mnemonic):
            for key in sorted(table.keys() ^ _REQUIRED):
                require(key in _OPTIONAL, f"'{key}' is {'missing' if key in _REQUIRED else 'not a key'}")
            timing = table["timing"]
            is_list = isinstance(timing, list) and bool(timing)
            require(is_list or timing == "constant", "'timing' is \"constant\", or a list of what it depends on")
            accesses = _accesses(table)
            possible = [*self.enums["Modulus"], RING] if format.field("modulus") else []
            moduli = table.get("only", possible)
            for name in (*moduli, *table.get("under", {})):
                require(name in possible, f"it cannot have the modulus '{name}'")
            needs, gives = table.get("domain", ("any", "same"))
            operation = Operation(
                mnemonic=mnemonic,
                format=format,
                code=table["code"],
                syntax=table["syntax"],
                feature=self._feature(table),
                control=Control(table["control"]),
                acts_if=table.get("acts_if"),
                timing=tuple(timing) if is_list else (),
                cost=Cost(table["cost"]),
                accesses=accesses,
                unspecified=tuple(table.get("unspecified", ())),
                bytewise=table.get("bytewise", False),
                operands=tuple(
                    _operand(written, group if part.startswith("[") else None, table, operands, accesses)
                    for group, part in enumerate(re.split(r"(\[.*?\])", pattern))
                    for written in re.findall(r"[\w=]+", part)
                ),
                implies=table.get("implies", {}),
                ranges=_variant(table).ranges,
                widths={name: w if isinstance(w, str) else (w[0], w[1]) for name, w in table.get("widths", {}).items()},
                widest=table.get("widest"),
                requires=table.get("requires", {}),
                under={name: _variant(table.get("under", {}).get(name, {})) for name in moduli},
                fits_any_modulus=table.get("fits_any_modulus", False),
                fits_larger_modulus=table.get("fits_larger_modulus", False),
                unreduced=table.get("unreduced", False),
                whole_words=table.get("whole_words", False),
                prefix=table.get("prefix", False),
                small=table.get("small", False),
                domain=(needs, gives),
                sponge=(table["sponge"][0], table["sponge"][1]) if "sponge" in table else None,
                text=table["text"],
            )
            check_operation(operation)
            return operation


@contextmanager
def _about(subject: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise DescriptionError(f"{subject}: {error} is missing") from None
    except ValueError as error:
        raise DescriptionError(f"{subject}: {error}") from None


def _by_code(coded: Sequence[tuple[int, _T]], first: int, bits: int = WORD_BITS) -> list[_T]:
    """The hardware tells a legal code by one comparison, so there may be no gap."""
    by_code: dict[int, _T] = {}
    for code, item in coded:
        require(code not in by_code, f"code {code} is given twice")
        by_code[code] = item
    codes = range(first, first + len(coded))
    for code in codes:
        require(code in by_code, f"nothing has code {code}")
        require(code < 1 << bits, f"code {code} does not fit in {bits} bits")
    return [by_code[code] for code in codes]


def _accesses(table: _Table) -> dict[str, Access]:
    accesses = dict.fromkeys(table["reads"], Access.READS)
    accesses |= {name: Access.UPDATES if name in accesses else Access.WRITES for name in table["writes"]}
    for name in table.get("sets", ()):
        require(name not in accesses, f"{name} is in 'sets', so it cannot be in 'reads' or 'writes'")
        accesses[name] = Access.SETS
    return accesses


def _operand(
    written: str, group: int | None, table: _Table, operands: _Table, accesses: Mapping[str, Access]
) -> Operand:
    keyword, _, name = written.rpartition("=")
    shared = operands[name]
    bounds = table.get("ranges", {}).get(name, shared.get("range"))
    return Operand(
        name=name,
        kind=shared["kind"],
        fields=tuple(shared["fields"]),
        access=accesses.get(name, Access.READS),  # the rules let only a constant go unlisted
        keyword=keyword or None,
        optional_group=group,
        default=table.get("defaults", {}).get(name),
        range=(bounds[0], bounds[1]) if bounds else None,
        even=name in table.get("even", ()),
        choices=tuple(shared.get("choices", ())),
        widths={int(value): bits for value, bits in shared.get("widths", {}).items()},
    )


def _variant(table: _Table) -> Variant:
    ranges = {name: (low, high) for name, (low, high) in table.get("ranges", {}).items()}
    return Variant(table.get("implies", {}), ranges)
