"""A core in the traced simulator, which writes a waveform of its runs."""

import os
from collections.abc import Callable
from typing import BinaryIO

from sabrium._arguments import Bytes
from sabrium._backends import power_up
from sabrium._backends.driver import Driver
from sabrium._backends.probe import Probe, missing_signal
from sabrium._backends.protocol import Request
from sabrium._backends.trace import traced
from sabrium._errors import BackendError, InvalidInput

# Loading and wiping would take more of the file than most runs.
_TRIGGER = traced("running")


def check_traceable(backend: str) -> None:
    if backend != "verilator":
        raise BackendError(f"only the verilator back end can write a waveform, not {backend!r}")


class TracingDriver(Driver):
    """After each run, the file is a whole VCD of all runs so far."""

    def __init__(self, build: str, file: BinaryIO, device_secret: Bytes | None = None) -> None:
        try:
            file.flush()
            descriptor = file.fileno() if file.writable() else None
        except (AttributeError, OSError, ValueError):
            descriptor = None
        if descriptor is None:
            raise InvalidInput("the waveform needs a file of the operating system that is open for writing, with 'wb'")
        super().__init__(power_up("verilator", build, device_secret, traced=True))
        self._probe = Probe(build, traced=True)
        self._descriptor = os.dup(descriptor)  # the caller may close theirs first
        trigger = self._probe.native([_TRIGGER])
        if not self._probe.library.sabrium_waveform_begin(self._backend.context, self._descriptor, trigger):
            self.close()
            raise missing_signal(*_TRIGGER.path(build))

    def run(self, request: Request, after_step: Callable[[], None] = lambda: None) -> dict[str, bytes]:
        try:
            return super().run(request, after_step)
        finally:
            self._flush()

    def _flush(self) -> None:
        if error := self._probe.library.sabrium_waveform_flush(self._backend.context):
            raise BackendError(f"cannot write the waveform: {os.strerror(error)}")

    def close(self) -> None:
        super().close()
        os.close(self._descriptor)
