"""An image's instructions, with what a profile must know of each: its engine, its slots and its source line."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from sabrium_compiler import EncodingError, Image, SourceLine, isa
from sabrium_compiler._listing import route_to
from sabrium_compiler._text import printable
from sabrium_compiler.isa._description import Access, Cost, Engine, Operation
from sabrium_compiler.isa._tables import FEATURES, MODULI_BY_CODE, OPERATIONS

from .footprints import NO_FOOTPRINT, Footprint, banks

_LONGEST_TEXT = 72
_CYCLES_PER_FIELD_BIT = 4  # 256 fields, at 64 bits a cycle
_COEFFICIENTS = 256


@dataclass(frozen=True)
class Line:
    """What stalls are summed by. Both parts are printable, and neither holds a line break."""

    place: str
    text: str

    def __str__(self) -> str:
        return f"{self.place}: {self.text}"


@dataclass(frozen=True)
class Reading:
    """How long an instruction takes to read operands that are in separate banks."""

    passes: int
    widest_field: int

    def cycles(self, lanes: int) -> int:
        return max(self.passes * _COEFFICIENTS // lanes, _CYCLES_PER_FIELD_BIT * self.widest_field)


@dataclass(frozen=True, eq=False)
class Instruction:
    address: int
    line: Line
    mnemonic: str = ""
    engine: Engine = Engine.CONTROL
    operation: Operation | None = None
    operands: frozenset[int] = frozenset()
    footprint: Footprint = NO_FOOTPRINT
    unshared: Reading | None = None  # only if two operands share a bank


def outside_image(address: int) -> Instruction:
    return Instruction(address, Line(f"instruction {address}", "outside the image"))


def instructions_of(image: Image) -> list[Instruction]:
    lines: Sequence[Line | None] = _source_lines(image.source_map) or [None for _ in image.words]
    return [_decoded(address, *pair) for address, pair in enumerate(zip(image.words, lines, strict=True))]


def _decoded(address: int, word: int, line: Line | None) -> Instruction:
    place = f"instruction {address}"
    try:
        decoded = isa.decode(word, FEATURES)
    except EncodingError:
        return Instruction(address, Line(place, "illegal"))
    operation, fields = OPERATIONS[decoded.mnemonic], decoded.fields
    operands, footprint = _slots(operation, fields)
    return Instruction(
        address,
        line or Line(place, operation.mnemonic),
        operation.mnemonic,
        operation.format.engine,
        operation,
        operands,
        footprint,
        unshared=_reading(operation, fields) if len(banks(operands)) < len(operands) else None,
    )


def _slots(operation: Operation, fields: Mapping[str, int]) -> tuple[frozenset[int], Footprint]:
    if operation.format.engine is Engine.ARITHMETIC:
        read = [each for each in operation.operands if each.kind == "polynomial" and each.access is Access.READS]
        operands = frozenset(fields[each.fields[0]] for each in read)
        result = frozenset({fields["d"]} if "D" in operation.accesses else ())
        # A transform reads its own result in its later passes.
        if operation.cost is Cost.TRANSFORM:
            return operands, Footprint(
                operands | result, result, frozenset({fields["table"]} if fields["ring"] else ())
            )
        return operands, Footprint(operands, result)
    # `combine` counts the polynomials read, except that both a sum and a difference read two.
    operands = frozenset(fields[name] for name in "ab"[: fields.get("combine", 0)])
    fills_table = any(operand.kind == "table" for operand in operation.operands)
    result, tables = (frozenset({fields["d"]} if writes else ()) for writes in (fields.get("store"), fills_table))
    return operands, Footprint(operands, result, tables)


def _reading(operation: Operation, fields: Mapping[str, int]) -> Reading:
    in_pairs = operation.cost is Cost.PRODUCT and MODULI_BY_CODE[fields["modulus"]].has_pairs
    return Reading(2 if in_pairs else 1, max(fields.get(name, 0) for name in ("in_bits", "out_bits")))


def _source_lines(source_map: Sequence[SourceLine]) -> list[Line]:
    chains = [route_to(source) for source in source_map]
    names = _short_names({location.file for chain in chains for location in chain})
    return [
        Line(printable(" > ".join(f"{names[step.file]}:{step.line}" for step in chain)), _shortened(source.text))
        for chain, source in zip(chains, source_map, strict=True)
    ]


def _short_names(files: set[str]) -> dict[str, str]:
    """Each file's name, or its whole path if another has that name too."""
    paths = {file: PurePath(os.path.normpath(file)) for file in files}
    uses = Counter(path.name for path in set(paths.values()))
    return {file: path.name if uses[path.name] == 1 else str(path) for file, path in paths.items()}


def _shortened(text: str) -> str:
    text = printable(" ".join(text.split()))
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 3]}..."
