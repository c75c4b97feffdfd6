"""Bytes as the language sees them: buffers, their layouts, and stretches of them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import gcd
from typing import ClassVar

from .._errors import Location
from .._program import Index
from .syntax import Declaration


@dataclass(frozen=True)
class Part:
    """Bytes that have no fields within them. `suffix` leads to them from the name of the whole."""

    suffix: str
    location: Location
    offset: int
    length: int
    secret: bool


@dataclass(frozen=True)
class Field:
    """In an array, `layout` is that of each element."""

    offset: int
    length: int
    dimensions: tuple[int, ...]
    layout: Layout | None = None


@dataclass(frozen=True, eq=False)
class Layout:
    noun: ClassVar = "a layout"
    fields: Mapping[str, Field]
    parts: tuple[Part, ...]
    length: int


@dataclass(eq=False)
class Allocation:
    """One declared buffer. It gets its address once every input is known."""

    directive: str
    declaration: Declaration
    length: int = 0
    address: int = 0
    parts: list[Part] = field(default_factory=list)
    data: bytes | None = None  # of a constant

    @property
    def secret(self) -> bool:
        return self.declaration.secret or any(part.secret for part in self.parts)

    def is_public_input(self, offsets: range) -> bool:
        """Whether the host gives any of these bytes, and they are not declared secret."""
        if not self.directive.startswith(".input") or self.declaration.secret:
            return False
        public = (part for part in self.parts if not part.secret)
        return any(max(part.offset, offsets.start) < min(part.offset + part.length, offsets.stop) for part in public)


@dataclass(frozen=True)
class Bytes:
    noun: ClassVar = "bytes"
    name: str
    allocation: Allocation
    offset: int
    length: int
    dimensions: tuple[int, ...] = ()
    layout: Layout | None = None
    indices: tuple[Index, ...] = ()  # `offset` holds where they are all zero

    @property
    def addresses(self) -> range:
        """From the first to the last that its indices can reach. Known once the buffers are placed."""
        start = self.allocation.address + self.offset
        return range(start, start + self.length + sum(index.stride * (index.count - 1) for index in self.indices))

    @property
    def alignment(self) -> int:
        """The greatest of 1, 2, 4 and 8 that its address is sure to be a multiple of."""
        return gcd(8, self.offset, *(index.stride for index in self.indices if index.count > 1))

    def stretch(self, start: int, length: int) -> Bytes:
        """Some of its bytes, named by their place in the buffer."""
        offset, whole = self.offset + start, self.allocation.declaration.name
        name = f"{self.name}[{start}:{start + length}]" if self.indices else f"{whole}[{offset}:{offset + length}]"
        return replace(self, name=name, offset=offset, length=length, dimensions=(), layout=None)
