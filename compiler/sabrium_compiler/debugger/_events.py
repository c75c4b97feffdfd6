"""What a debugger reports. `str` gives each as `sabrium run` prints it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import PurePath

from .._errors import Expansion, Location
from .._image import SourceLine
from .._text import printable

_COEFFICIENTS_PER_ROW = 8
_BYTES_PER_ROW = 32


@dataclass(frozen=True)
class Step:
    """An instruction that is about to run. In an image there is no `source`, and `text` is the disassembly."""

    address: int
    text: str
    source: SourceLine | None

    def __str__(self) -> str:
        if self.source is None:
            return printable(f"{self.address:4}  {self.text}")
        place, context = _short(self.source.location), _context(self.source.expansions)
        return printable(f"{self.address:4}  {place:<20}  {self.text}{context}")


@dataclass(frozen=True)
class Coefficients:
    """A polynomial's 256 `values` in [0, modulus), and the instruction that wrote them."""

    values: tuple[int, ...]
    modulus: int
    written_by: SourceLine

    @property
    def centred(self) -> tuple[int, ...]:
        return tuple(value - self.modulus if value > self.modulus // 2 else value for value in self.values)


@dataclass(frozen=True)
class Dump:
    """The `value` of `name` at a label, for one of the debugger's requests. None is a polynomial not yet written."""

    request: str
    label: str
    place: SourceLine
    name: str
    value: Coefficients | bytes | int | None

    def __str__(self) -> str:
        heading = f"At {self.label} ({_short(self.place.location)}){_context(self.place.expansions)}: {self.name}"
        value = self.value
        if value is None:
            return f"{heading} is not written yet"
        if isinstance(value, int):
            return f"{heading} = {value:d}"
        if isinstance(value, bytes):
            heading += f", {len(value):,} byte{'' if len(value) == 1 else 's'}"
            rows = {at: value[at : at + _BYTES_PER_ROW].hex() for at in range(0, len(value), _BYTES_PER_ROW)}
        else:
            heading += f", modulo {value.modulus}, written at {_short(value.written_by.location)}"
            cells = [f"{coefficient:8}" for coefficient in value.centred]
            starts = range(0, len(cells), _COEFFICIENTS_PER_ROW)
            rows = {at: " ".join(cells[at : at + _COEFFICIENTS_PER_ROW]) for at in starts}
        return "\n".join([heading, *(f"  {at:5}: {row}" for at, row in rows.items())])


def _short(location: Location) -> str:
    return printable(f"{PurePath(location.file).name}:{location.line}")


def _context(expansions: tuple[Expansion, ...]) -> str:
    """The loop turns and macro calls, from the outermost inwards."""
    parts = []
    for expansion in reversed(expansions):
        if turn := re.search(r"\b\w+ = -?\d+", expansion.description):
            parts.append(turn[0])
        elif macro := re.search(r"macro '(.+)'", expansion.description):
            parts.append(f"{macro[1]} at {_short(expansion.location)}")
    return f"  [{', '.join(parts)}]" if parts else ""
