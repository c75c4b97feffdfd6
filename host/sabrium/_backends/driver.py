"""The C driver, through cffi."""

from collections.abc import Callable
from typing import Any, ClassVar

from sabrium._errors import BackendError
from sabrium._native import ffi, lib
from sabrium_compiler.isa._tables import VAULT, features_in

from .job import Job, counters_in
from .native import Buffer, result_text
from .protocol import Counters, Request
from .vault import DriverVault


class Driver:
    """The back end of any core that has a bus: a simulator or the board."""

    NO_RUN: ClassVar = Counters()

    def __init__(self, backend: Any) -> None:
        self._core = ffi.new("sabrium_core *")
        self._backend = backend  # a simulator's keeps its system alive
        if result := lib.sabrium_open(self._core, backend):
            raise BackendError(result_text(result))
        self.vault = DriverVault(self._core) if VAULT in features_in(lib.sabrium_features(self._core)) else None

    def close(self) -> None:
        # A core that cannot be wiped has already failed a run, and raising again would hide that error.
        lib.sabrium_close(self._core)

    def counters(self) -> Counters:
        return counters_in(lib.sabrium_last_run(self._core))

    def load_key(self, key: Buffer) -> None:
        native = ffi.new("sabrium_input *", (ffi.NULL, key.data, len(key.data), key.key_tag))
        if result := lib.sabrium_load_key(self._core, native):
            raise BackendError(result_text(result))

    def unload_key(self, key: Buffer) -> None:
        if result := lib.sabrium_unload_key(self._core, key.key_tag):
            raise BackendError(result_text(result))

    def run(self, request: Request, after_step: Callable[[], None] = lambda: None) -> dict[str, bytes]:
        """`after_step` may abandon the run by raising."""
        job = Job(request)
        try:
            # Polling from here lets Python see Ctrl-C between the driver's steps.
            result = lib.sabrium_start(self._core, job.native)
            while result == lib.SABRIUM_PENDING:
                result = lib.sabrium_poll(self._core)
                after_step()
            return job.outcome(result, lib.sabrium_last_run(self._core))
        finally:
            lib.sabrium_abort(self._core)
            job.erase()
