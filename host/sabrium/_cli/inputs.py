"""Read the files that a command is given."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sabrium import InvalidInput

STANDARD_STREAM = Path("-")
_SIZE_LIMIT = 1_000_000


def _open(path: Path, what: str) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InvalidInput(f"cannot read the {what} {path}: {error.strerror}") from None


def read_file(path: Path, what: str) -> bytes:
    """A key, a ciphertext, a signature, an image or a program's input. Only messages may be large."""
    with _open(path, what) as file:
        data = file.read(_SIZE_LIMIT + 1)
    if len(data) > _SIZE_LIMIT:
        raise InvalidInput(f"{path} is over 1 MB, too large to be the {what}")
    return data


@contextmanager
def open_message(path: Path) -> Iterator[BinaryIO]:
    if path != STANDARD_STREAM:
        with _open(path, "message") as file:
            yield file
        return
    if sys.stdin.isatty():
        print("Type the message and end it with Ctrl-D.", file=sys.stderr)
    yield sys.stdin.buffer
