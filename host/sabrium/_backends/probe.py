"""Recording a run's signals, through the probe that is built into the Verilator simulator."""

import functools
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import cffi

from sabrium import _sources
from sabrium._errors import BackendError, InvalidInput
from sabrium_compiler import Image
from sabrium_compiler.isa._tables import VAULT

from . import simulators
from .simulator_cache import built_library
from .trace import SIGNALS, Sample, Signal

LOG_LIMIT = 500_000  # samples

_ROW = struct.Struct(f"={len(Sample._fields)}I")


@dataclass
class Recording:
    rows: bytes = b""
    cut_short: bool = False

    def __iter__(self) -> Iterator[Sample]:
        return map(Sample._make, _ROW.iter_unpack(self.rows))


def require_probe(backend: str, purpose: str = "a profile") -> None:
    if backend != "verilator":
        raise BackendError(f"only the verilator back end has the probe that {purpose} needs, not {backend!r}")


def require_watchable(image: Image, purpose: str) -> None:
    if VAULT in image.features:
        raise InvalidInput(
            f"{purpose} cannot follow a program that uses the vault; "
            "try it with .input secret and .output secret in place of the vault's buffers"
        )


def missing_signal(scope: str, name: str) -> BackendError:
    return BackendError(
        f"the Verilog has no signal {scope}.{name}; host/sabrium/_backends/trace.py says what the probe reads"
    )


@functools.cache
def _binding(build: str, traced: bool = False) -> tuple[cffi.FFI, Any]:
    header = (_sources.ROOT / "host/backends/probe_log.h").read_text(encoding="utf-8")
    ffi = cffi.FFI()
    ffi.cdef("\n".join(line for line in header.splitlines() if not line.startswith("#")))
    ffi.cdef("""
        void sabrium_probe_attach(sabrium_probe_log *);
        const void *sabrium_probe_find(const sabrium_probe_signal *, size_t);
        bool sabrium_waveform_begin(void *, int, const sabrium_probe_signal *);
        int sabrium_waveform_flush(void *);
    """)
    recipe = simulators.traced_verilator(build) if traced else simulators.verilator(build)
    return ffi, ffi.dlopen(str(built_library(recipe)))


class Probe:
    """The probe of the ordinary or the traced simulator. It keeps alive whatever it has handed to C."""

    def __init__(self, build: str, traced: bool = False) -> None:
        self.ffi, self.library = _binding(build, traced)
        self.build = build
        self._kept: list[object] = []

    def native(self, signals: Sequence[Signal], *indices: int) -> Any:
        names = [
            [self.ffi.new("char[]", part.encode()) for part in each.path(self.build, *indices)] for each in signals
        ]
        self._kept += [names, array := self.ffi.new("sabrium_probe_signal[]", names)]
        return array

    @contextmanager
    def attached(self, signals: Sequence[Signal], **settings: object) -> Iterator[Any]:
        """Gives a sabrium_probe_log with these settings, which follows the one run that this thread makes."""
        native = self.native(signals)
        log: Any = self.ffi.new("sabrium_probe_log *", {"signals": native, "signal_count": len(signals), **settings})
        self.library.sabrium_probe_attach(log)
        try:
            yield log
        finally:
            self.library.sabrium_probe_attach(self.ffi.NULL)
        if log.missing:
            raise missing_signal(*signals[log.missing - native].path(self.build))
        if not (log.length or log.cycles):
            raise BackendError("the probe saw no run; did the simulator's sources change after the core was opened?")


@contextmanager
def recorded(build: str) -> Iterator[Recording]:
    """Records the one run that this thread makes within the block. The recording is filled in as the block ends."""
    probe, recording = Probe(build), Recording()
    rows = probe.ffi.new("uint32_t[]", LOG_LIMIT * len(Sample._fields))
    with probe.attached(SIGNALS, rows=rows, capacity=LOG_LIMIT) as log:
        yield recording
    recording.rows, recording.cut_short = probe.ffi.buffer(rows, log.length * _ROW.size)[:], log.full
