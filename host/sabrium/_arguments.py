"""Checks on what callers pass."""

import io
from typing import BinaryIO, TypeAlias, cast

from ._errors import InvalidInput

Bytes: TypeAlias = bytes | bytearray | memoryview
Message: TypeAlias = Bytes | BinaryIO


def checked_bytes(what: str, value: object, size: int | None = None) -> memoryview:
    """A flat view of the caller's bytes. It is no copy, since nothing could wipe a copy of a secret."""
    if not isinstance(value, Bytes):
        raise InvalidInput(f"{what} must be bytes, not {type(value).__name__}")
    view = memoryview(value)
    view = view.cast("B") if view.c_contiguous and view.nbytes else memoryview(view.tobytes())
    if size is not None and len(view) != size:
        raise InvalidInput(f"{what} must be {size} bytes, not {len(view)}")
    return view


class _ViewReader:
    """Unlike io.BytesIO, this copies nothing, so a message may be a mapped file of any size."""

    def __init__(self, view: memoryview) -> None:
        self._rest = view

    def read(self, limit: int) -> memoryview:
        chunk, self._rest = self._rest[:limit], self._rest[limit:]
        return chunk


def read_chunk(file: BinaryIO, limit: int) -> memoryview:
    # A non-blocking file gives None when it has nothing yet, which must not pass for the end.
    chunk = checked_bytes("what the message file gives", file.read(limit))
    if len(chunk) > limit:
        raise InvalidInput(f"the message file gave {len(chunk)} bytes when asked for {limit}")
    return chunk


def checked_message(message: Message) -> BinaryIO:
    if isinstance(message, Bytes):
        return cast(BinaryIO, _ViewReader(checked_bytes("the message", message)))
    if isinstance(message, io.TextIOBase):
        raise InvalidInput("the message is a file in text mode; open it with 'rb'")
    if not callable(getattr(message, "read", None)):
        raise InvalidInput(f"the message must be bytes or a binary file, not {type(message).__name__}")
    return message
