"""A core in the traced simulator, which writes a waveform of its runs."""

import os
from typing import BinaryIO

from . import _simulators
from ._backends import BUILDS, _power_up_seed
from ._driver import Driver, Job, text
from ._errors import BackendError, InvalidInput
from ._native import ffi, lib
from ._profile.probe import Probe, missing_signal
from ._profile.signals import SAMPLED
from ._simulator_cache import built_library

# Loading and wiping would take more of the file than most runs.
_TRIGGER = SAMPLED["running"]


def check_traceable(backend: str) -> None:
    if backend != "verilator":
        raise BackendError(f"only the verilator back end can write a waveform, not {backend!r}")


class TracingDriver(Driver):
    """After each run, the file is a whole VCD of all runs so far."""

    def __init__(self, build: str, file: BinaryIO) -> None:
        if build not in BUILDS:
            raise InvalidInput(f"there is no build named {build!r}; choose from {', '.join(BUILDS)}")
        try:
            file.flush()
            descriptor = file.fileno() if file.writable() else None
        except (AttributeError, OSError, ValueError):
            descriptor = None
        if descriptor is None:
            raise InvalidInput("the waveform needs a file of the operating system that is open for writing, with 'wb'")
        self._backend = ffi.new("sabrium_backend *")
        library = built_library(_simulators.traced_verilator(build))
        if cause := lib.sabrium_load_simulator(self._backend, os.fsencode(library), _power_up_seed()):
            raise BackendError(f"cannot load the traced simulator: {text(cause)}; delete {library} to have it rebuilt")
        super().__init__(self._backend)
        self._probe = Probe(build, traced=True)
        self._descriptor = os.dup(descriptor)  # the caller may close theirs first
        trigger = self._probe.native([_TRIGGER])
        if not self._probe.library.sabrium_waveform_begin(self._backend.context, self._descriptor, trigger):
            self.close()
            raise missing_signal(*_TRIGGER.path(build))

    def run(self, job: Job) -> dict[str, bytes]:
        try:
            return super().run(job)
        finally:
            self.flush()

    def flush(self) -> None:
        if error := self._probe.library.sabrium_waveform_flush(self._backend.context):
            raise BackendError(f"cannot write the waveform: {os.strerror(error)}")

    def close(self) -> None:
        super().close()
        os.close(self._descriptor)
