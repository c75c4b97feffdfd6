"""Standard output and error, made to fail as the command's other files do: with one line, and status 2."""

import errno
import io
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from sabrium import Error


class StreamError(Error):
    """It is no OSError, since Typer and Rich answer a broken pipe with status 1, which here means "no"."""


class _Guard(io.RawIOBase):
    """Passes bytes on to a standard stream, which is None if it was closed. After a failure it drops them."""

    def __init__(self, stream: TextIO | None, title: str) -> None:
        self._stream, self._title = stream, title
        self._failed = False
        self._unreported: StreamError | None = None

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return not self._failed and self._stream is not None and self._stream.isatty()

    def fileno(self) -> int:
        if self._failed or self._stream is None:
            raise OSError(errno.EBADF, "it is closed")
        return self._stream.fileno()

    def write(self, data: Any) -> int:
        try:
            written = len(data) if self._failed else self._pass_on(data)
        except OSError as error:
            self._give_up(error)
            written = len(data)
        if threading.current_thread() is threading.main_thread():  # no other can end the command
            self.report_failure()
        return written

    def report_failure(self) -> None:
        failure, self._unreported = self._unreported, None
        if failure:
            raise failure

    def _pass_on(self, data: Any) -> int:
        if self._stream is None:
            raise OSError(errno.EBADF, "it is closed")
        written: int | None = self._stream.buffer.write(data)
        self._stream.buffer.flush()
        if written is None:
            raise OSError(errno.EAGAIN, os.strerror(errno.EAGAIN))
        return written

    def _give_up(self, error: OSError) -> None:
        self._failed = True
        self._unreported = StreamError(f"cannot write to {self._title}: {error.strerror or error}")
        if self._stream is not None:
            with suppress(OSError):  # left open, it would fail again as Python exits, with status 120
                self._stream.close()


@contextmanager
def _guarded(stream: TextIO | None, title: str) -> Iterator[TextIO]:
    if isinstance(stream, io.StringIO):  # which cannot fail, and lacks no character
        yield stream
        return
    guard, encoding = _Guard(stream, title), stream.encoding if stream else "ascii"
    guarded = io.TextIOWrapper(io.BufferedWriter(guard), encoding, "backslashreplace", line_buffering=True)
    try:
        yield guarded
    finally:
        guarded.flush()
        guard.report_failure()


@contextmanager
def guarded_stdout() -> Iterator[None]:
    """In the block, a failed write raises StreamError, and a character that the locale lacks is escaped."""
    with _guarded(sys.stdout, "standard output") as stream, redirect_stdout(stream):
        yield


@contextmanager
def guarded_stderr() -> Iterator[None]:
    with _guarded(sys.stderr, "standard error") as stream, redirect_stderr(stream):
        yield
