"""Checks on what callers pass."""

import io
from typing import BinaryIO, TypeAlias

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


def checked_message(message: Message) -> BinaryIO:
    if isinstance(message, Bytes):
        return io.BytesIO(message if isinstance(message, bytes) else bytes(message))
    if isinstance(message, io.TextIOBase):
        raise InvalidInput("the message is a file in text mode; open it with 'rb'")
    if not callable(getattr(message, "read", None)):
        raise InvalidInput(f"the message must be bytes or a binary file, not {type(message).__name__}")
    return message
