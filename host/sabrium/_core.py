"""An open core, and running programs on it."""

import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import BinaryIO, Self

from sabrium_compiler import Error, Image, Target
from sabrium_compiler.debugger import Debugger
from sabrium_compiler.model import Watcher

from ._arguments import Bytes, Message, checked_bytes, checked_message, is_buffer, reads_message
from ._backends import DEFAULT_BUILD, start
from ._backends.driver import Buffer, Driver, Job, Program
from ._backends.model import Model
from ._backends.probe import require_probe
from ._errors import BackendError, InvalidInput
from ._schemes.catalogue import Scheme, find_scheme
from ._schemes.kem import Kem
from ._schemes.loaded_key import LoadedKey
from ._schemes.signer import Signer
from ._tools.lockstep import Lockstep
from ._tools.waveform import TracingDriver, check_traceable


class Core:
    """A core, from `sabrium.open`. Threads may share it, and take turns. It stays usable after any error.

    `last_run` holds the counters of the latest run. With `dual_issue` false, one engine works at a time.
    """

    def __init__(self, driver: Driver | Model, backend: str, build: str, dual_issue: bool) -> None:
        self.backend = backend
        self.build = build
        self.target = Target.named(build)
        self.dual_issue = dual_issue
        self.last_run = driver.NO_RUN
        self._driver = driver
        self._lock = threading.RLock()
        self._in_use = False
        self._timeout = 0  # cycles that a run may go without taking message bytes; 0 is the driver's default
        self._close = weakref.finalize(self, driver.close)
        # A daemon thread may still be inside the driver at exit.
        self._close.atexit = False  # type: ignore[misc, unused-ignore]

    def kem(self, scheme: Scheme | str) -> Kem:
        return Kem(self, find_scheme(scheme, "kem"))

    def signer(self, scheme: Scheme | str) -> Signer:
        return Signer(self, find_scheme(scheme, "signature"))

    @reads_message
    def run(
        self, image: Image | Bytes, inputs: Mapping[str, Bytes], message: Message | None = None, *, cycle_limit: int = 0
    ) -> dict[str, bytes]:
        """Runs an image, or an image file's bytes, and returns its outputs by name.

        Raises Refused if the program refuses its input, and Fault if the core stops it, as at `cycle_limit`.
        On the model, that limit counts instructions.
        """
        program = _checked_program(image)
        _check_cycle_limit(cycle_limit)
        return self._run(program, _checked_inputs(program, inputs), message, cycle_limit=cycle_limit)

    @reads_message
    def lockstep(
        self, image: Image | Bytes, inputs: Mapping[str, Bytes], message: Message | None = None, *, cycle_limit: int = 0
    ) -> dict[str, bytes]:
        """Like `run`, but compares every instruction's results with the model's. Only Verilator can do this.

        Raises Divergence at the first instruction that differs.
        """
        require_probe(self.backend, "lockstep")
        assert isinstance(self._driver, Driver), "Verilator is driven over its bus"
        program = _checked_program(image)
        _check_cycle_limit(cycle_limit)
        self.target.require(program.decoded.features)
        checked, file = _checked_inputs(program, inputs), _checked_message(program, message)
        with self._turn():
            self._require_open()
            run = Lockstep(program, image if isinstance(image, Image) else program.decoded, checked, file, self.target)
            self._configure(run.job, cycle_limit)
            try:
                return run.run(self._driver, self.build)
            finally:
                self.last_run = self._driver.counters()

    @reads_message
    def debug(
        self, debugger: Debugger, inputs: Mapping[str, Bytes], message: Message | None = None, *, cycle_limit: int = 0
    ) -> dict[str, bytes]:
        """Like `run`, for a debugger's program. The debugger reports as the run goes. Only the model can do this."""
        if not isinstance(debugger, Debugger):
            raise InvalidInput(f"the debugger must be a Debugger, not {type(debugger).__name__}")
        if not isinstance(self._driver, Model):
            raise BackendError(f"only the model back end can trace and dump, not {self.backend!r}")
        _check_cycle_limit(cycle_limit)
        program = Program(debugger.image.to_bytes())
        checked = _checked_inputs(program, inputs)
        return self._run(program, checked, message, cycle_limit=cycle_limit, watcher=debugger._watcher())

    def _run(
        self,
        program: Program,
        inputs: Mapping[str, Bytes | LoadedKey],
        message: Message | None = None,
        *,
        prefix: bytes = b"",
        cycle_limit: int = 0,
        watcher: Watcher | None = None,
    ) -> dict[str, bytes]:
        self.target.require(program.decoded.features)
        file = _checked_message(program, message)
        with self._turn():
            self._require_open()
            # Only under the lock is it sure that no other thread unloads a key meanwhile.
            buffers = {name: each._buffer() if isinstance(each, LoadedKey) else each for name, each in inputs.items()}
            try:
                if isinstance(self._driver, Model):
                    return self._driver.run(program, buffers, file, prefix, cycle_limit, watcher)
                job = Job(program, buffers, file, prefix)
                self._configure(job, cycle_limit)
                return self._driver.run(job)
            finally:
                self.last_run = self._driver.counters()

    def _configure(self, job: Job, cycle_limit: int) -> None:
        job.native.cycle_limit = cycle_limit
        job.native.timeout = self._timeout
        job.native.single_issue = not self.dual_issue

    def _load_key(self, key: Buffer) -> None:
        with self._turn():
            self._require_open()
            if isinstance(self._driver, Driver):
                self._driver.load_key(key)

    def _unload_key(self, key: Buffer) -> None:
        """The caller holds the turn."""
        if self._close.alive and isinstance(self._driver, Driver):
            self._driver.unload_key(key)

    def _require_open(self) -> None:
        if not self._close.alive:
            raise BackendError("the core is closed")

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock:
            if self._in_use:
                raise Error("the core cannot be used from within one of its own runs")
            try:
                self._in_use = True
                yield
            finally:
                self._in_use = False

    def close(self) -> None:
        """Wipes the core and releases it. Closing twice does no harm."""
        with self._turn():
            self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _checked_program(image: Image | Bytes) -> Program:
    if not (isinstance(image, Image) or is_buffer(image)):
        raise InvalidInput(f"the image must be an Image or bytes, not {type(image).__name__}")
    return Program(image.to_bytes() if isinstance(image, Image) else bytes(image))


def _checked_message(program: Program, message: Message | None) -> BinaryIO | None:
    if program.reads_message != (message is not None):
        problem = "a message, but none" if program.reads_message else "no message, but one"
        raise InvalidInput(f"the program reads {problem} was given")
    return None if message is None else checked_message(message)


def _check_cycle_limit(cycle_limit: int) -> None:
    if not isinstance(cycle_limit, int) or not 0 <= cycle_limit < 2**32:
        raise InvalidInput(f"the cycle limit must be from 0 (none) to {2**32 - 1}, not {cycle_limit!r}")


def _checked_inputs(program: Program, inputs: Mapping[str, Bytes]) -> dict[str, memoryview]:
    sizes = program.input_sizes
    if not isinstance(inputs, Mapping):
        raise InvalidInput(f"the inputs must be a mapping from names to bytes, not {type(inputs).__name__}")
    for name in inputs:
        if name not in sizes:
            raise InvalidInput(f"the program has no input named {name!r}; it takes {', '.join(sizes) or 'none'}")
    for name in sizes:
        if name not in inputs:
            raise InvalidInput(f"the input {name!r} ({sizes[name]} bytes) is missing")
    return {name: checked_bytes(f"the input {name!r}", inputs[name], size) for name, size in sizes.items()}


def open(
    backend: str = "verilator", build: str = DEFAULT_BUILD, *, dual_issue: bool = True, waveform: BinaryIO | None = None
) -> Core:
    """Opens a core, first building its simulator if the cache does not hold it. The model needs none.

    With `waveform`, a file open for writing, Verilator writes a VCD of every run there, secrets and all.
    """
    if waveform is None:
        return Core(start(backend, build), backend, build, dual_issue)
    check_traceable(backend)
    return Core(TracingDriver(build, waveform), backend, build, dual_issue)
