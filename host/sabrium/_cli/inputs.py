"""Read the files that a command is given."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sabrium import InvalidInput

STANDARD_STREAM = Path("-")
_SIZE_LIMIT = 1_000_000


@contextmanager
def _explaining_errors(path: Path, what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInput(f"cannot read the {what} {path}: {error.strerror or error}") from None


def read_file(path: Path, what: str) -> bytes:
    """A key, a ciphertext, a signature, an image or a program's input. Only messages may be large."""
    with _explaining_errors(path, what), path.open("rb") as file:
        data = file.read(_SIZE_LIMIT + 1)
    if len(data) > _SIZE_LIMIT:
        raise InvalidInput(f"{path} is over 1 MB, too large to be the {what}")
    return data


@contextmanager
def open_message(path: Path) -> Iterator[BinaryIO]:
    """The message as a stream. An OSError within the block is taken to come from reading it."""
    with _explaining_errors(path, "message"):
        if path != STANDARD_STREAM:
            with path.open("rb") as file:
                yield file
        elif sys.stdin is None:
            raise InvalidInput("cannot read the message: standard input is closed")
        else:
            if sys.stdin.isatty():
                print("Type the message and end it with Ctrl-D.", file=sys.stderr)
            yield sys.stdin.buffer
