"""Names for an image's bytes, slots, flags, scalars and addresses, and the directives that declare them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from .._image import Buffer, Constants
from .._language import limits
from .._language.roles import VAULT_DIRECTIVES, directive_for, leading_directives, vault_lengths
from .._language.storage import aligned
from ..isa._tables import MACHINE

_MADE_UP = r"p|constants|work\d+|[cfsL]\d+"
_BYTES_PER_LINE = 48
_LINES_JOINED = 256
_MOST_DECLARATIONS = limits.SOURCE_BYTES // len(".input a:0\n")


class _Area(NamedTuple):
    name: str
    address: int
    length: int


def is_declarable(buffers: Sequence[Buffer]) -> bool:
    """Whether declarations can give these names and addresses, in this order."""
    if len(buffers) > _MOST_DECLARATIONS:
        return False
    directives = [directive_for(buffer.direction, buffer.peer) for buffer in buffers]
    leading = leading_directives(directives)
    ranks = [(*leading, directive).index(directive) for directive in directives]
    free = 0
    for buffer, directive in zip(buffers, directives, strict=True):
        in_place = buffer.address == (free if directive in leading else max(free, aligned(buffer.address)))
        if directive in VAULT_DIRECTIVES and buffer.length not in vault_lengths(directive):
            return False
        if not in_place or not re.fullmatch(r"[^\W\d]\w*", buffer.name):
            return False
        free = aligned(buffer.address + buffer.length)
    return ranks == sorted(ranks)


class Names:
    """Inputs and outputs keep their names. Made-up names get underscores in front until none of those clashes."""

    def __init__(self, buffers: Sequence[Buffer], memory: int, constants: Constants | None) -> None:
        self._prefix = ""
        while any(re.fullmatch(f"{self._prefix}({_MADE_UP})", buffer.name) for buffer in buffers):
            self._prefix += "_"
        self.declarations: list[str] = []
        self._areas: list[_Area] = []
        for buffer in buffers:
            self._work_up_to(buffer.address)
            directive = directive_for(buffer.direction, buffer.peer) + " secret" * buffer.secret
            self._declare(directive, _Area(buffer.name, buffer.address, buffer.length))
        self._work_up_to(constants.address if constants else memory)
        if constants:
            self._store(constants)
        self.declarations += [
            f".poly {self._prefix}p[{MACHINE.slots}]",
            f".flag {', '.join(map(self.flag, range(MACHINE.flags)))}",
            f".scalar {', '.join(map(self.scalar, range(1, MACHINE.scalars)))}",
        ]

    def _declare(self, directive: str, area: _Area) -> None:
        self._areas.append(area)
        self.declarations.append(f"{directive} {area.name}: {area.length}")

    def _store(self, constants: Constants) -> None:
        name, data = f"{self._prefix}constants", constants.data
        terms = [f'hex("{data[at : at + _BYTES_PER_LINE].hex()}")' for at in range(0, len(data), _BYTES_PER_LINE)]
        lines: list[str] = []
        while len(terms) > 1:
            named = [f"{self._prefix}c{number}" for number, _ in enumerate(terms, len(lines))]
            lines += [f".const {each} = {term}" for each, term in zip(named, terms, strict=True)]
            groups = (named[at : at + _LINES_JOINED] for at in range(0, len(named), _LINES_JOINED))
            terms = [f"bytes({', '.join(group)})" for group in groups]
        self.declarations += [*lines, f".const {name} = stored({terms[0]})"]
        self._areas.append(_Area(name, constants.address, len(data)))

    def _work_up_to(self, address: int) -> None:
        free = aligned(self._areas[-1].address + self._areas[-1].length) if self._areas else 0
        if free < address:
            self._declare(".buffer", _Area(f"{self._prefix}work{len(self._areas)}", free, address - free))

    def bytes(self, address: int, length: int) -> str:
        area = self._areas[bisect_right(self._areas, address, key=lambda area: area.address) - 1]
        start = address - area.address
        return area.name if (start, length) == (0, area.length) else f"{area.name}[{start}:{start + length}]"

    def slot(self, number: int) -> str:
        return f"{self._prefix}p[{number}]"

    def flag(self, number: int) -> str:
        return f"{self._prefix}f{number}"

    def scalar(self, number: int) -> str:
        return f"{self._prefix}s{number}"

    def label(self, address: int) -> str:
        return f"{self._prefix}L{address}"
