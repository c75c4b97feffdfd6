"""Checks on what callers pass."""

import functools
import io
import mmap
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, ParamSpec, TypeAlias, TypeVar, cast

from ._errors import InvalidInput, WrongType

Bytes: TypeAlias = bytes | bytearray | memoryview | mmap.mmap  # or whatever else has the buffer protocol
Message: TypeAlias = Bytes | BinaryIO

SPOOLED_IN_MEMORY = 1 << 20  # bytes
_LONGEST_NAME = 31  # every key is longer, however it is spelt

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def bare_name(name: str) -> str:
    """What all spellings of an algorithm's name share: ML-DSA-65, ml_dsa_65 and MLDSA65 are one."""
    return re.sub(r"[-_/ ]", "", name.lower())


def quoted(name: object) -> str:
    """For an error about a name. With two arguments swapped, a key or a password stands in its place."""
    if isinstance(name, int | None) or (isinstance(name, str) and len(name) <= _LONGEST_NAME):
        return repr(name)
    return f"<{len(name):,} characters>" if isinstance(name, str) else f"<{type(name).__name__}>"


def is_buffer(value: object) -> bool:
    try:
        memoryview(cast(Bytes, value)).release()
    except TypeError:
        return False
    except ValueError as error:  # a closed mmap, or a released view
        raise InvalidInput(f"the {type(value).__name__} cannot be read: {error}") from None
    return True


def checked_bytes(what: str, value: object, size: int | None = None) -> memoryview:
    """A flat view of the caller's bytes. It is no copy, since nothing could wipe a copy of a secret."""
    if not is_buffer(value):
        raise WrongType(f"{what} must be bytes, not {type(value).__name__}")
    if size is not None and (found := memoryview(cast(Bytes, value)).nbytes) != size:
        raise InvalidInput(f"{what} must be {size} bytes, not {found}")
    view = memoryview(cast(Bytes, value))
    return view.cast("B") if view.c_contiguous and view.nbytes else memoryview(view.tobytes())


class _BufferReader:
    """Unlike io.BytesIO, this copies nothing, so a message may be a mapped file of any size.

    It holds no view between reads: one that a traceback kept alive would stop the caller from closing their mmap.
    """

    def __init__(self, buffer: Bytes) -> None:
        self._buffer = buffer if memoryview(buffer).c_contiguous else bytes(buffer)
        self._position = 0

    def read(self, limit: int) -> memoryview:
        chunk = checked_bytes("the message", self._buffer)[self._position : self._position + limit]
        self._position += len(chunk)
        return chunk

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        self._position = position


class _ReaderFailed(BaseException):
    """Carries a reader's error past code that would take it for the message's end, or for the program's verdict."""


def reads_message(method: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """For each public method that leads to `read_chunk`: it fails with the reader's own error."""

    @functools.wraps(method)
    def unwrapping(*arguments: _Parameters.args, **options: _Parameters.kwargs) -> _Result:
        try:
            return method(*arguments, **options)
        except _ReaderFailed as failure:
            (error,) = failure.args
        raise error

    return unwrapping


def read_chunk(file: BinaryIO, limit: int) -> memoryview:
    try:
        given = file.read(limit)
    except Exception as error:
        raise _ReaderFailed(error) from None
    # A non-blocking file gives None when it has nothing yet, which must not pass for the end.
    chunk = checked_bytes("what the message file gives", given)
    if len(chunk) > limit:
        raise InvalidInput(f"the message file gave {len(chunk)} bytes when asked for {limit}")
    return chunk


def checked_message(message: Message) -> BinaryIO:
    """A buffer is taken whole even if it can also be read, as an mmap can."""
    if is_buffer(message):
        return cast(BinaryIO, _BufferReader(cast(Bytes, message)))
    if isinstance(message, io.TextIOBase):
        raise WrongType("the message is a file in text mode; open it with 'rb'")
    if not callable(getattr(message, "read", None)):
        raise WrongType(f"the message must be bytes or a binary file, not {type(message).__name__}")
    return cast(BinaryIO, message)


@contextmanager
def rewindable(file: BinaryIO) -> Iterator[BinaryIO]:
    """The file itself if it can seek, or else a temporary copy of its rest."""
    if getattr(file, "seekable", lambda: False)():
        yield file
        return
    with tempfile.SpooledTemporaryFile(SPOOLED_IN_MEMORY) as copy:
        while chunk := read_chunk(file, SPOOLED_IN_MEMORY):
            copy.write(chunk)
        copy.seek(0)
        yield cast(BinaryIO, copy)
