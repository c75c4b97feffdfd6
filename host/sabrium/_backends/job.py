"""A request as the C driver takes it, and its end as Python gives it."""

from collections.abc import Mapping
from dataclasses import fields
from types import TracebackType
from typing import Any, BinaryIO

from sabrium._arguments import read_chunk
from sabrium._errors import BackendError, InvalidInput, KeyNotOpen, Refused, Timeout
from sabrium._native import ffi, lib
from sabrium_compiler import Error, MissingFeature

from .native import Buffer, fault_error, result_text, text
from .protocol import Counters, Request


class _MessageFile:
    """What the driver's callback reads from. An exception cannot cross C, so it waits here."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._unread = file, memoryview(b"")
        self.error: BaseException | None = None

    def take(self, limit: int) -> memoryview:
        """The driver has room for less than the 1 KiB in which a file is read."""
        unread = self._unread or memoryview(bytes(read_chunk(self._file, 1024)))
        self._unread = unread[limit:]
        return unread[:limit]


def _hold_error(_: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    if traceback and (context := traceback.tb_frame.f_locals.get("context")):
        ffi.from_handle(context).error = error


def read_python_message(context: Any, target: Any, capacity: int) -> int:
    chunk = ffi.from_handle(context).take(capacity)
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
        job.slot_tag, job.pins_key = request.slot_tag, request.pins_key
        if self._file:
            job.read_message, job.message_context = lib.read_python_message, self._keep(ffi.new_handle(self._file))

    def _keep(self, native: object) -> object:
        self._kept.append(native)
        return native

    def _named(self, array_type: str, buffers: Mapping[str, Buffer]) -> object:
        names = [self._keep(ffi.new("char[]", name.encode())) for name in buffers]
        entries = [(name, each.data, len(each.data)) for name, each in zip(names, buffers.values(), strict=True)]
        return self._keep(ffi.new(array_type, entries))

    def outcome(self, result: int, report: Any) -> dict[str, bytes]:
        """The outputs of a job that has ended, or else its error."""
        if self._file and self._file.error is not None:
            raise self._file.error
        if result != lib.SABRIUM_OK:
            raise _error(result, report)
        return {name: ffi.buffer(each.data)[:] for name, each in self._outputs.items()}

    def erase(self) -> None:
        for each in (*self._inputs.values(), *self._outputs.values()):
            if not each.key_tag:
                each.erase()


def counters_in(report: Any) -> Counters:
    return Counters(*(getattr(report.counters, field.name) for field in fields(Counters)))


def _error(result: int, report: Any) -> Error:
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
    if result == lib.SABRIUM_RUN_TRANSFER_FAILED:
        name, cause = lib.sabrium_job_code_name(report.job_code), lib.sabrium_job_code_text(report.job_code)
        return BackendError(f"{result_text(result)} ({text(name)}): {text(cause)}")
    if result == lib.SABRIUM_JOB_KEY_NOT_OPEN:
        return KeyNotOpen(result_text(result))
    if result in (lib.SABRIUM_JOB_NO_SLOT_TAG, lib.SABRIUM_JOB_NO_FREE_SLOT):
        return InvalidInput(result_text(result))
    if report.buffer:
        return InvalidInput(f"{result_text(result)}: {text(report.buffer)}")
    return BackendError(result_text(result))
