"""A program image: instructions, named inputs and outputs, and reasons for refusal. The manual has the layout."""

from __future__ import annotations

import struct
import zlib
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from ._errors import IN_MACRO, AssemblyWarning, Expansion, ImageError, Location
from .isa._description import WORD_BITS
from .isa._tables import (
    BASE,
    FEATURES,
    INDEXING,
    MACHINE,
    VAULT,
    VERSION,
    byte_count,
    feature_bits,
    features_in,
    version_of,
)

FORMAT_VERSION = 2  # the newest. Version 1 has no word for features, and is written wherever it will do
MAX_NAME_BYTES = 31
MAX_REASON_BYTES = 95
MAX_REASONS = 255

_MAGIC = b"SABRIUM\0"
_PREAMBLE = struct.Struct("<8sHHII")
_COUNTS = struct.Struct("<HHHHI")
_BUFFER = struct.Struct(f"<{MAX_NAME_BYTES + 1}sHHBBBB")
_CONSTANTS = struct.Struct("<II")
_REASON = struct.Struct(f"{MAX_REASON_BYTES + 1}s")
_WORD = struct.Struct(f"{WORD_BITS // 8}s")
_READS_MESSAGE, _HAS_CONSTANTS = 1, 2


class Direction(IntEnum):
    INPUT = 1
    OUTPUT = 2


class Peer(IntEnum):
    """Who fills an input or takes an output: the host, or else the vault, from or to one of these."""

    HOST = 0
    KEY = 1
    ENTROPY = 2
    DEVICE_SECRET = 3


VAULT_ROLES = (*((Direction.INPUT, peer) for peer in Peer if peer is not Peer.HOST), (Direction.OUTPUT, Peer.KEY))


@dataclass(frozen=True)
class Buffer:
    """A range of byte memory that its peer fills before a run or reads after it."""

    name: str
    address: int
    length: int
    direction: Direction
    secret: bool
    peer: Peer = Peer.HOST

    def __post_init__(self) -> None:
        _check_text("a buffer's name", self.name, MAX_NAME_BYTES)
        _check_place(f"buffer {self.name!r}", self.address, self.length, MACHINE.indexed_bytes)


@dataclass(frozen=True)
class Constants:
    """Bytes that the image brings, and that the host puts in byte memory before each run."""

    address: int
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class SourceLine:
    """Where an instruction came from. `expansions` runs from the innermost macro call, loop or include outwards."""

    location: Location
    text: str
    expansions: tuple[Expansion, ...]


def macro_calls(source: SourceLine) -> list[Location]:
    """From the innermost outwards."""
    return [step.location for step in source.expansions if step.description.startswith(IN_MACRO)]


@dataclass(frozen=True)
class Image:
    """An assembled program. It starts at its first word, and `refuse` numbers the reasons from 1.

    An image that `assemble` returned has its `warnings`, the `source_files` that were read, and a line for each word in
    `source_map`. Those are not saved, nor compared. A core runs the image only if it has its `features`.
    """

    words: tuple[int, ...]
    buffers: tuple[Buffer, ...] = ()
    reasons: tuple[str, ...] = ()
    reads_message: bool = False
    source_map: tuple[SourceLine, ...] = field(default=(), compare=False, repr=False)
    warnings: tuple[AssemblyWarning, ...] = field(default=(), compare=False, repr=False)
    source_files: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    features: frozenset[str] = BASE
    constants: Constants | None = None

    def __post_init__(self) -> None:
        if not 1 <= len(self.words) <= MACHINE.program_length:
            raise ImageError(f"an image holds 1 to {MACHINE.program_length} instructions, not {len(self.words)}")
        if any(word >> WORD_BITS for word in self.words):
            raise ImageError(f"an instruction does not fit in {WORD_BITS} bits")
        if len({buffer.name for buffer in self.buffers}) < len(self.buffers):
            raise ImageError("two buffers have the same name")
        if unknown := sorted(self.features - FEATURES.keys()):
            raise ImageError(f"there is no feature '{unknown[0]}'")
        if len(self.reasons) > MAX_REASONS:
            raise ImageError(f"an image holds at most {MAX_REASONS} reasons, not {len(self.reasons)}")
        for reason in self.reasons:
            _check_text("a reason", reason, MAX_REASON_BYTES)
        for buffer in self.buffers:
            _check_place(f"buffer {buffer.name!r}", buffer.address, buffer.length, byte_count(self.features))
        self._check_vault_buffers()
        if constants := self.constants:
            if INDEXING not in self.features or not constants.data or constants.address % 8:
                raise ImageError(
                    f"an image's constants need the feature {INDEXING}, some bytes, and an aligned address"
                )
            _check_place("the block of constants", constants.address, len(constants.data), MACHINE.indexed_bytes)

    def _check_vault_buffers(self) -> None:
        roles = [(buffer.direction, buffer.peer) for buffer in self.buffers if buffer.peer is not Peer.HOST]
        if roles and VAULT not in self.features:
            raise ImageError(f"a buffer of the vault needs the feature {VAULT}")
        if len(set(roles)) < len(roles) or not set(roles) <= set(VAULT_ROLES):
            raise ImageError("the vault gives a key, entropy and the device secret, and takes a key, each at most once")

    def to_bytes(self) -> bytes:
        flags = _READS_MESSAGE * self.reads_message | _HAS_CONSTANTS * bool(self.constants)
        version, features = (1, 0) if self.features == BASE else (FORMAT_VERSION, feature_bits(self.features))
        parts = [_COUNTS.pack(len(self.words), len(self.buffers), len(self.reasons), flags, features)]
        parts += [word.to_bytes(_WORD.size, "little") for word in self.words]
        parts += map(_buffer_entry, self.buffers)
        parts += [_REASON.pack(reason.encode()) for reason in self.reasons]
        if self.constants:
            parts += [_CONSTANTS.pack(self.constants.address, len(self.constants.data)), self.constants.data]
        body, isa_version = b"".join(parts), version_of(self.features)
        return _PREAMBLE.pack(_MAGIC, version, isa_version, _PREAMBLE.size + len(body), zlib.crc32(body)) + body

    @classmethod
    def from_bytes(cls, data: bytes) -> Image:
        """Reads an image, or raises ImageError with what is wrong with it."""
        version, body = _checked_body(bytes(data))
        words, buffers, reasons, flags, needed = _COUNTS.unpack_from(body)
        if flags & ~(_READS_MESSAGE | _HAS_CONSTANTS) or (version == 1 and (needed or flags & _HAS_CONSTANTS)):
            raise ImageError("the image's header has reserved bits set")
        if version > 1 and not needed:
            raise ImageError(f"the image has format version {version}, but states no features")
        if unknown := needed & ~feature_bits(FEATURES):
            raise ImageError(f"the image needs feature {unknown.bit_length() - 1}, which this Sabrium does not know")
        buffers_at = _COUNTS.size + words * _WORD.size
        reasons_at = buffers_at + buffers * _BUFFER.size
        constants_at = end = reasons_at + reasons * _REASON.size
        constants = None
        if flags & _HAS_CONSTANTS and (end := end + _CONSTANTS.size) <= len(body):
            address, length = _CONSTANTS.unpack_from(body, constants_at)
            constants, end = Constants(address, body[end:]), end + length
        if end != len(body):
            raise ImageError("the image's counts of instructions, buffers and reasons do not add up to its size")
        return cls(
            tuple(int.from_bytes(word, "little") for (word,) in _WORD.iter_unpack(body[_COUNTS.size : buffers_at])),
            tuple(_buffer(*entry) for entry in _BUFFER.iter_unpack(body[buffers_at:reasons_at])),
            tuple(_text("a reason", reason) for (reason,) in _REASON.iter_unpack(body[reasons_at:constants_at])),
            bool(flags & _READS_MESSAGE),
            features=features_in(needed) or BASE,
            constants=constants,
        )


def _checked_body(data: bytes) -> tuple[int, bytes]:
    if not data.startswith(_MAGIC):
        raise ImageError("this is not a Sabrium image: it does not start with SABRIUM")
    if len(data) < _PREAMBLE.size + _COUNTS.size:
        raise ImageError(f"the image is truncated: it ends inside its header, after {len(data)} bytes")
    _, format_version, isa_version, size, checksum = _PREAMBLE.unpack_from(data)
    if not 1 <= format_version <= FORMAT_VERSION:
        raise ImageError(f"the image has format version {format_version}, and this Sabrium reads 1 to {FORMAT_VERSION}")
    if not 1 <= isa_version <= VERSION:
        raise ImageError(f"the image is for instruction set {isa_version}, and this Sabrium runs {VERSION}")
    if len(data) != size:
        fault = "is truncated" if len(data) < size else "has bytes after its end"
        raise ImageError(f"the image {fault}: it is {len(data)} bytes long, and its header says {size}")
    body = data[_PREAMBLE.size :]
    if zlib.crc32(body) != checksum:
        raise ImageError("the image is damaged: its checksum does not match")
    return format_version, body


def _check_place(what: str, address: int, length: int, memory: int) -> None:
    if not 0 <= address <= address + length <= memory:
        raise ImageError(f"{what} lies outside the {memory} bytes of memory")


def _buffer_entry(buffer: Buffer) -> bytes:
    (high_address, address), (high_length, length) = divmod(buffer.address, 1 << 16), divmod(buffer.length, 1 << 16)
    name, attributes = buffer.name.encode(), buffer.peer << 1 | buffer.secret
    return _BUFFER.pack(name, address, length, buffer.direction, attributes, high_address, high_length)


def _buffer(
    padded_name: bytes, address: int, length: int, direction: int, flags: int, high_address: int, high_length: int
) -> Buffer:
    name, (peer, secret) = _text("a buffer's name", padded_name), divmod(flags, 2)
    if direction not in tuple(Direction) or peer not in tuple(Peer):
        raise ImageError(f"buffer {name!r} has an unknown direction or attribute")
    place = high_address << 16 | address, high_length << 16 | length
    return Buffer(name, *place, Direction(direction), bool(secret), Peer(peer))


def _text(what: str, padded: bytes) -> str:
    try:
        return padded.rstrip(b"\0").decode()
    except UnicodeDecodeError:
        raise ImageError(f"{what} in the image is not UTF-8") from None


def _check_text(what: str, text: str, most: int) -> None:
    if not 1 <= len(text.encode()) <= most or "\0" in text:
        raise ImageError(f"{what} must be 1 to {most} bytes with no NUL, unlike {text!r}")
