"""The C driver's job queue, for the builds that have one."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from sabrium._native import ffi, lib

from .driver import Driver
from .job import Job, counters_in
from .native import Buffer
from .protocol import Counters, Request

STEP_CYCLES = 512  # so that another thread can submit before the shortest shipped program ends


def _clock(core: Any) -> int:
    """A closed core has none."""
    return core.backend.clock(core.backend.context) if core.backend.clock else 0


class Ticket:
    """One submitted job."""

    def __init__(self, core: Any, request: Request, under_way: set["Ticket"]) -> None:
        self._core, self._under_way = core, under_way
        self._job, self._native = Job(request), ffi.new("sabrium_ticket *")
        under_way.add(self)  # C points to the ticket, so it must outlive a caller that is interrupted
        lib.sabrium_submit(core, self._job.native, self._native)

    def step(self) -> dict[str, bytes] | None:
        if self._native.result == lib.SABRIUM_PENDING:
            lib.sabrium_advance(self._core, STEP_CYCLES)
        return None if self._native.result == lib.SABRIUM_PENDING else self.outcome()

    def outcome(self) -> dict[str, bytes]:
        return self._job.outcome(self._native.result, self._native.report)

    def close(self) -> Counters:
        """The last job also waits for the wipes, which a simulator would otherwise leave undone."""
        lib.sabrium_cancel(self._core, self._native)
        self._job.erase()
        self._under_way.discard(self)
        ended = _clock(self._core)
        if not self._under_way:
            lib.sabrium_wait(self._core, ffi.NULL)
        return replace(counters_in(self._native.report), wipe_cycles=_clock(self._core) - ended)


class QueueDriver(Driver):
    """The back end of cores behind a job queue."""

    def __init__(self, backend: Any) -> None:
        super().__init__(backend)
        self._under_way: set[Ticket] = set()
        self._counters = self.NO_RUN

    def close(self) -> None:
        try:
            self._drain()
        finally:
            super().close()

    def counters(self) -> Counters:
        return self._counters

    def load_key(self, key: Buffer) -> None:
        """Each core fetches the key with its first job that needs it."""

    def unload_key(self, key: Buffer) -> None:
        try:
            self._drain()
        finally:
            super().unload_key(key)

    def submit(self, request: Request) -> Ticket:
        return Ticket(self._core, request, self._under_way)

    def run(self, request: Request, after_step: Callable[[], None] = lambda: None) -> dict[str, bytes]:
        """On an idle queue a job goes to the first core, which is the one that tools watch."""
        self._drain()
        ticket = self.submit(request)
        try:
            while (outputs := ticket.step()) is None:
                after_step()
            after_step()
            return outputs
        finally:
            self._counters = ticket.close()

    def run_all(self, requests: Iterable[Request]) -> tuple[list[dict[str, bytes]], int]:
        """Keeps the queue full. Gives each run's outputs, and the cycles until the last wipe has ended."""
        self._drain()
        tickets = []
        with ExitStack() as stack:
            began = _clock(self._core)
            for request in requests:
                tickets.append(self.submit(request))
                stack.callback(tickets[-1].close)
            self._drain()
            return [ticket.outcome() for ticket in tickets], _clock(self._core) - began

    def _drain(self) -> None:
        """In steps, between which Python sees Ctrl-C."""
        while lib.sabrium_advance(self._core, STEP_CYCLES) == lib.SABRIUM_PENDING:
            pass
