"""One run in lockstep. The driver runs the image over the bus as ever, and the probe only watches."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO, cast

from sabrium._arguments import read_chunk
from sabrium._backends.driver import Driver
from sabrium._backends.model import CHUNK_SIZE
from sabrium._backends.probe import Probe
from sabrium._backends.protocol import Request
from sabrium._backends.trace import traced
from sabrium._errors import Fault, Refused
from sabrium._tools.waveform import TracingDriver
from sabrium_compiler import Image, Target

from .comparison import Comparison
from .observer import Observer, Watched
from .state import RtlState

_SIGNALS = [traced(name) for name in Watched._fields]


class _ChunkReader:
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = b""

    def read(self, limit: int) -> bytes:
        chunk = self._rest or next(self._chunks, b"")
        self._rest = chunk[limit:]
        return chunk[:limit]


class Lockstep:
    """The model follows the RTL, so what the RTL has read of the message is kept until the model absorbs it."""

    def __init__(self, request: Request, image: Image, target: Target) -> None:
        for_model = None
        if (message := request.message) is not None:
            for_rtl, for_model = itertools.tee(iter(lambda: bytes(read_chunk(message, CHUNK_SIZE)), b""))
            request = replace(request, message=cast(BinaryIO, _ChunkReader(for_rtl)))
        self._request = request
        self._observer = Observer(image)
        self._comparison = Comparison(image, request.input_bytes(), for_model, target)
        self._rtl: RtlState | None = None
        self._error: BaseException | None = None

    def run(self, driver: Driver, build: str) -> dict[str, bytes]:
        probe = Probe(build, traced=isinstance(driver, TracingDriver))

        def watch(values: Any) -> None:
            if self._error is None:
                self._rtl = self._rtl or RtlState(probe)
                self._observer.see(Watched._make(values[0 : len(_SIGNALS)]), log.cycles, self._rtl)
                for execution in self._observer.take_complete():
                    self._comparison.check(execution)

        watcher = probe.ffi.callback("void (const uint32_t *)", watch, onerror=self._hold)
        with probe.attached(_SIGNALS, watcher=watcher) as log:
            ending = self._run_until_error(driver)
        # A fault cuts short what the engines were doing. The limit stops the RTL at no particular instruction.
        if not (isinstance(ending, Fault) and ending.code == "CYCLE_LIMIT"):
            *earlier, last = self._observer.pending
            for execution in earlier:
                self._comparison.check(execution)
            self._comparison.check_last(last, ending)
        if isinstance(ending, Exception):
            raise ending
        return ending

    def _hold(self, _: object, error: BaseException, traceback: object) -> None:
        """An exception cannot cross C."""
        self._error = error

    def _raise_held(self) -> None:
        if self._error:
            raise self._error

    def _run_until_error(self, driver: Driver) -> dict[str, bytes] | Refused | Fault:
        """This stops at a difference: a core that has gone wrong may never end."""
        try:
            return driver.run(self._request, self._raise_held)
        except (Refused, Fault) as ending:
            return ending
