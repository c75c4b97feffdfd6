"""Read the files that a command is given."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from sabrium._errors import InvalidInput
from sabrium.keyfiles._reading import naming, read_small_file

from .terminal import progress

STANDARD_STREAM = Path("-")
_LONG_MESSAGE = 500_000  # bytes; about a second of simulation


def is_source(path: Path) -> bool:
    return path.suffix.lower() == ".sasm"


def is_hex(path: Path) -> bool:
    return path.suffix.lower() == ".hex"


def file_path(name: str | Path) -> Path:
    """A path from the command line. `./-` names a file, but Path alone would shorten it to the standard stream."""
    path = Path(name)
    return path.absolute() if path == STANDARD_STREAM and str(name) != "-" else path


def read_file(path: Path, what: str) -> bytes:
    """A ciphertext, a signature, an image or a program's input. Only messages may be large."""
    with naming(path, what):
        return read_small_file(path)


class _ShownMessage(io.RawIOBase):
    """Shows how far a message has been read, once it proves long enough to make the user wait."""

    def __init__(self, file: BinaryIO, path: Path, cleanup: ExitStack) -> None:
        self._file, self._cleanup, self._bytes_read = file, cleanup, 0
        self._name = "standard input" if path == STANDARD_STREAM else str(path)
        self._size = path.stat().st_size if path != STANDARD_STREAM and path.is_file() else None
        self._advance: Callable[[int], None] | None = None

    def read(self, size: int = -1) -> bytes | None:
        chunk = self._file.read(size)
        if chunk and self._advance:
            self._advance(len(chunk))
        elif chunk:
            self._bytes_read += len(chunk)
            if max(self._bytes_read, self._size or 0) >= _LONG_MESSAGE:
                self._advance = self._cleanup.enter_context(progress(f"Reading {self._name}", self._size))
                self._advance(self._bytes_read)
        return chunk


def _standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise InvalidInput("cannot read the message: standard input is closed")
    if sys.stdin.isatty():
        print("Type the message and end it with Ctrl-D.", file=sys.stderr)
    return sys.stdin.buffer


@contextmanager
def open_message(path: Path | None) -> Iterator[BinaryIO]:
    """The message as a stream, which is empty without a path. An OSError in the block is taken to be from reading."""
    if path is None:
        yield io.BytesIO()
        return
    try:
        with ExitStack() as cleanup:
            file = _standard_input() if path == STANDARD_STREAM else cleanup.enter_context(path.open("rb"))
            yield cast(BinaryIO, _ShownMessage(file, path, cleanup))
    except OSError as error:
        raise InvalidInput(f"cannot read the message {path}: {error.strerror or error}") from None
