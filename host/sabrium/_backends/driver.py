"""The C driver, through cffi."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from types import TracebackType
from typing import Any, BinaryIO, ClassVar

from sabrium._arguments import read_chunk
from sabrium._errors import BackendError, InvalidInput, Refused, Timeout
from sabrium._native import ffi, lib
from sabrium_compiler import Error, MissingFeature

from .native import Buffer, fault_error, result_text, text
from .protocol import Counters, Request


class _MessageFile:
    """What the driver's callback reads from. An exception cannot cross C, so it waits here."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.error: BaseException | None = None


def _hold_error(_: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    if traceback and (context := traceback.tb_frame.f_locals.get("context")):
        ffi.from_handle(context).error = error


def read_python_message(context: Any, target: Any, capacity: int) -> int:
    chunk = read_chunk(ffi.from_handle(context).file, capacity)
    ffi.memmove(target, chunk, len(chunk))
    return len(chunk)


ffi.def_extern(error=-1, onerror=_hold_error)(read_python_message)


class Job:
    """A sabrium_job, with all that it points to."""

    def __init__(self, request: Request) -> None:
        program, inputs, message, prefix = request.program, request.inputs, request.message, request.prefix
        self._kept: list[object] = [program]
        self._inputs = {name: each if isinstance(each, Buffer) else Buffer(each) for name, each in inputs.items()}
        self._outputs = {name: Buffer(bytes(size)) for name, size in program.output_sizes.items()}
        self._file = None if message is None else _MessageFile(message)
        self.native = job = ffi.new("sabrium_job *")
        job.image = program.parsed
        job.inputs, job.input_count = self._named("sabrium_input[]", self._inputs), len(self._inputs)
        job.outputs, job.output_count = self._named("sabrium_output[]", self._outputs), len(self._outputs)
        for index, each in enumerate(self._inputs.values()):
            job.inputs[index].key_tag = each.key_tag
        job.message, job.message_length = self._keep(ffi.new("uint8_t[]", prefix)), len(prefix)
        job.cycle_limit, job.timeout, job.single_issue = request.cycle_limit, request.timeout, not request.dual_issue
        if self._file:
            job.read_message, job.message_context = lib.read_python_message, self._keep(ffi.new_handle(self._file))

    def _keep(self, native: object) -> object:
        self._kept.append(native)
        return native

    def _named(self, array_type: str, buffers: Mapping[str, Buffer]) -> object:
        names = [self._keep(ffi.new("char[]", name.encode())) for name in buffers]
        entries = [(name, each.data, len(each.data)) for name, each in zip(names, buffers.values(), strict=True)]
        return self._keep(ffi.new(array_type, entries))

    @property
    def message_error(self) -> BaseException | None:
        return self._file.error if self._file else None

    def outputs(self) -> dict[str, bytes]:
        return {name: ffi.buffer(each.data)[:] for name, each in self._outputs.items()}

    def erase(self) -> None:
        for each in (*self._inputs.values(), *self._outputs.values()):
            if not each.key_tag:
                each.erase()


class Driver:
    """The back end of any core that has a bus: a simulator or the board."""

    NO_RUN: ClassVar = Counters()

    def __init__(self, backend: Any) -> None:
        self._core = ffi.new("sabrium_core *")
        if result := lib.sabrium_open(self._core, backend):
            raise BackendError(result_text(result))

    def close(self) -> None:
        # A core that cannot be wiped has already failed a run, and raising again would hide that error.
        lib.sabrium_close(self._core)

    def counters(self) -> Counters:
        counters = lib.sabrium_last_run(self._core).counters
        return Counters(*(getattr(counters, field.name) for field in fields(Counters)))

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
            if result != lib.SABRIUM_OK:
                raise self._error(result) if job.message_error is None else job.message_error
            return job.outputs()
        finally:
            lib.sabrium_abort(self._core)
            job.erase()

    def _error(self, result: int) -> Error:
        report = lib.sabrium_last_run(self._core)
        if result == lib.SABRIUM_RUN_REFUSED:
            return Refused(text(report.reason))
        if result == lib.SABRIUM_RUN_FAULT:
            return fault_error(report.fault, report.fault_address)
        if result == lib.SABRIUM_RUN_TIMEOUT:
            return Timeout(result_text(result), address=report.fault_address if report.fault else None)
        if result == lib.SABRIUM_RUN_STARVED:
            return Timeout(result_text(result))
        if result == lib.SABRIUM_JOB_MISSING_FEATURE:
            advice = f"; use the {text(report.serving_build)} build" if report.serving_build else ""
            return MissingFeature(result_text(result) + advice)
        if report.buffer:
            return InvalidInput(f"{result_text(result)}: {text(report.buffer)}")
        return BackendError(result_text(result))
