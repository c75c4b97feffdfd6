"""The turns that threads take on a core."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sabrium_compiler import Error


class Turns:
    def __init__(self) -> None:
        self._line = threading.Lock()
        self._turn = threading.Lock()
        self._thread = threading.local()

    @contextmanager
    def take(self) -> Iterator[None]:
        if getattr(self._thread, "is_inside", False):
            raise Error("the core cannot be used from within one of its own runs")
        try:
            self._thread.is_inside = True
            # Without a line to wait in, a thread that takes many short turns would keep all others out.
            with self._line, self._turn:
                pass
            with self._turn:
                yield
        finally:
            self._thread.is_inside = False
