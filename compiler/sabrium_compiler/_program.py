"""A program between the language and the optimiser: flat instructions whose polynomials have no slots yet."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ._errors import AssemblyError, AssemblyWarning, Location
from ._image import Buffer, Constants, SourceLine
from .isa._description import Access, Control, Operation


class Register(NamedTuple):
    """A piece of state other than bytes and polynomials."""

    kind: str
    number: int = 0


class Mention(NamedTuple):
    name: str
    location: Location


@dataclass(frozen=True)
class Index:
    """Moves some bytes by `stride` times the scalar plus the constant, which must be below `count`."""

    scalar: int
    constant: int
    stride: int
    count: int
    name: str = ""


SPONGE = Register("sponge")
MESSAGE_QUEUE = Register("message")
ATTEMPTS = Register("attempts")
RING_REGISTER = Register("ring")
ACCUMULATOR = Register("accumulator")

Place = range | Register | int  # byte addresses, a register, or the number of a polynomial's name


class ByteField(NamedTuple):
    """A field of a buffer, or the whole of one that has no fields."""

    name: str
    location: Location
    addresses: range
    secret: bool
    is_output: bool


class Tenancy(NamedTuple):
    """A name's hold on a register or on bytes that others have too, over a stretch of the source order."""

    name: str
    place: range | Register
    instructions: range
    needs_one_pass: bool = False  # whether its first instruction is a clear that the source did not ask for


@dataclass(eq=False)
class Declassification:
    """Makes a place public just before the instruction at `index`. One of timing has no place."""

    index: int
    place: Place | None
    mention: Mention
    source: SourceLine
    can_be_missed: bool = False  # whether one of timing has a label between itself and its statement


@dataclass(eq=False)
class Instruction:
    """Polynomials are numbers: of names at first, and of values after renaming."""

    operation: Operation
    source: SourceLine
    fields: dict[str, int] = field(default_factory=dict)
    sources: dict[str, int] = field(default_factory=dict)  # by the field that will hold the slot
    source_mentions: dict[str, Mention] = field(default_factory=dict)
    result: int | None = None
    effects: list[tuple[range | Register, Access]] = field(default_factory=list)  # a range is of byte addresses
    target: int | None = None  # an index into the source order
    reason: str | None = None
    checks_domains: bool = True
    mentions: dict[Place, Mention] = field(default_factory=dict)  # of its bytes, its flag and its sources' names
    timed_by: list[Place] = field(default_factory=list)  # what its time, or the path after it, depends on
    unspecified: list[Place] = field(default_factory=list)  # what it writes, but may leave as it was
    declassifications_skipped: int = 0  # how many of the program's stand above its target's label
    timing_declassifications: list[Declassification] = field(default_factory=list)  # the innermost first
    reveals: bool = False  # whether its time shows something declassified
    q: int = 0  # its modulus, if it has one
    indices: dict[str, tuple[Index, ...]] = field(default_factory=dict)  # by the field of the address that they move
    supplied: tuple[int, int] | None = None  # a scalar and a constant, whose sum stands in for the field `constant`
    # What the ring and the tables of twiddles must hold for it, and what it leaves in them.
    expects: dict[Register, Hashable] = field(default_factory=dict)
    provides: dict[Register, Hashable] = field(default_factory=dict)
    is_implicit: bool = False  # whether a `.ring` wrote it
    is_dropped: bool = False  # whether it would have no effect

    @property
    def mnemonic(self) -> str:
        return self.operation.mnemonic

    @property
    def control(self) -> Control:
        return self.operation.control

    @property
    def varies_in_time(self) -> bool:
        """Whether its own time or addresses show some data."""
        return self.operation.varies_in_time or bool(self.indices)

    @property
    def uses_sponge(self) -> bool:
        return self.operation.sponge is not None or bool(self.fields.get("sponge"))

    def error(self, cause: str, location: Location | None = None) -> AssemblyError:
        return AssemblyError(location or self.source.location, cause, self.source.expansions)


@dataclass(frozen=True)
class Program:
    """In a literal program, polynomials' numbers are their slots, and `words` holds those given whole, by address."""

    instructions: list[Instruction]
    buffers: tuple[Buffer, ...]
    literal: bool
    words: dict[int, int]
    fields: tuple[ByteField, ...]
    declassifications: tuple[Declassification, ...]
    warnings: tuple[AssemblyWarning, ...]
    tenancies: tuple[Tenancy, ...] = ()
    constants: Constants | None = None
    files: tuple[Path, ...] = ()
