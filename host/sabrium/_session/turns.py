"""The turns that threads take on a core."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sabrium_compiler import Error


class Turns:
    def __init__(self) -> None:
        self.returning = 0  # threads that await a queued job, and so will take another turn; changed only in a turn
        self._line = threading.Lock()
        self._turn = threading.Lock()
        self._thread = threading.local()
        self._chores: deque[Callable[[], None]] = deque()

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
                self._do_chores()
                yield
        finally:
            self._thread.is_inside = False
            self._do_chores_if_idle()

    def soon(self, chore: Callable[[], None]) -> None:
        """Does it in a turn: now if the core is idle, or else as soon as the present turn has ended.

        This never waits for other work, since the collector calls it from any thread at any time, even within a run.
        """
        self._chores.append(chore)
        self._do_chores_if_idle()

    def _do_chores(self) -> None:
        while self._chores:
            self._chores[0]()
            self._chores.popleft()  # only now, so that Ctrl-C loses none

    def _do_chores_if_idle(self) -> None:
        while self._chores and self._turn.acquire(blocking=False):
            try:
                if self.returning:
                    return
                self._do_chores()
            finally:
                self._turn.release()
