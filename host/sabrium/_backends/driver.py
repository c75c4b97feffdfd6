"""The C driver, through cffi."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from types import TracebackType
from typing import Any, BinaryIO

from sabrium import _registers
from sabrium._arguments import Bytes, read_chunk
from sabrium._errors import BackendError, Fault, InvalidInput, Refused, Timeout
from sabrium._native import ffi, lib
from sabrium_compiler import Error, Image, ImageError


@dataclass(frozen=True)
class Counters:
    """What one run cost. The core counts the first six; the last two lie outside `cycles`.

    The core works on while a message of over 251 bytes arrives, so then `cycles` varies with the speed of the bus.
    The model has no clock, so there all but `attempts` are None.
    """

    cycles: int | None = 0
    attempts: int = 0
    stream_busy: int | None = 0
    arithmetic_busy: int | None = 0
    stalls: int | None = 0
    message_wait: int | None = 0
    bus_cycles: int | None = 0
    wipe_cycles: int | None = 0


def text(pointer: Any) -> str:
    return bytes(ffi.string(pointer)).decode(errors="replace")


def result_text(result: int) -> str:
    return text(lib.sabrium_result_text(result))


def fault_error(code: int, address: int) -> Fault:
    return Fault(text(lib.sabrium_fault_name(code)), address, text(lib.sabrium_fault_text(code)))


class Program:
    """An image that both the driver and the toolchain take, so that every back end takes the same ones."""

    def __init__(self, image: bytes) -> None:
        self.image = image
        self._bytes = ffi.new("uint8_t[]", image)
        self.parsed = ffi.new("sabrium_image *")
        if result := lib.sabrium_image_parse(self.parsed, self._bytes, len(image)):
            raise ImageError(result_text(result))
        self.decoded = Image.from_bytes(image)
        self.reads_message: bool = self.parsed.reads_message
        buffers = [lib.sabrium_image_buffer(self.parsed, index) for index in range(self.parsed.buffer_count)]
        self.input_sizes: dict[str, int] = {text(each.name): each.length for each in buffers if not each.is_output}
        self.output_sizes: dict[str, int] = {text(each.name): each.length for each in buffers if each.is_output}


class Buffer:
    """Bytes that C can point to, and that can be erased. A tag marks a key that stays in the core.

    It is a copy, not ffi.from_buffer's pointer: an exception can leave a job in a reference cycle, and Python's
    collector crashes on a cycle with an exported memoryview.
    """

    def __init__(self, content: Bytes, key_tag: int = 0) -> None:
        self.data = ffi.new("uint8_t[]", len(content))
        self.key_tag = key_tag
        ffi.memmove(self.data, content, len(content))

    def erase(self) -> None:
        ffi.memmove(self.data, bytes(len(self.data)), len(self.data))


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
    """A sabrium_job, with all that it points to. The message is the prefix, then the file."""

    def __init__(
        self, program: Program, inputs: Mapping[str, Bytes | Buffer], message: BinaryIO | None, prefix: bytes = b""
    ) -> None:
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
    """One open core. It does no locking of its own."""

    NO_RUN = Counters()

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

    def run(self, job: Job) -> dict[str, bytes]:
        try:
            # Polling from here lets Python see Ctrl-C between the driver's steps.
            result = lib.sabrium_start(self._core, job.native)
            while result == lib.SABRIUM_PENDING:
                result = lib.sabrium_poll(self._core)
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
            return Timeout(result_text(result), address=self._aborted_at())
        if result == lib.SABRIUM_RUN_STARVED:
            return Timeout(result_text(result))
        if report.buffer:
            return InvalidInput(f"{result_text(result)}: {text(report.buffer)}")
        return BackendError(result_text(result))

    def _aborted_at(self) -> int | None:
        """The driver aborts a run that times out, and the wipe that follows spares the register FAULT."""
        backend = self._core.backend
        fault = backend.read32(backend.context, _registers.REG_FAULT)
        if fault & _registers.FAULT_CODE_MASK != _registers.FAULT_CODE_ABORTED:
            return None
        return int(((fault >> _registers.FAULT_ADDRESS_SHIFT) - self._core.entry) % lib.SABRIUM_PROGRAM_LENGTH)
