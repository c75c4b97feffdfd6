"""Recording a run's signals, through the probe that is built into the Verilator simulator."""

import functools
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import cffi

from .. import _simulators, _sources
from .._errors import BackendError
from .._simulator_cache import built_library
from .signals import SIGNALS, Sample

LOG_LIMIT = 500_000  # samples

_ROW = struct.Struct(f"={len(Sample._fields)}I")


@dataclass
class Recording:
    rows: bytes = b""
    cut_short: bool = False

    def __iter__(self) -> Iterator[Sample]:
        return map(Sample._make, _ROW.iter_unpack(self.rows))


def require_probe(backend: str) -> None:
    if backend != "verilator":
        raise BackendError(f"only the verilator back end has the probe that a profile needs, not {backend!r}")


@functools.cache
def _binding(build: str) -> tuple[cffi.FFI, Any]:
    header = (_sources.ROOT / "host/backends/probe_log.h").read_text(encoding="utf-8")
    ffi = cffi.FFI()
    ffi.cdef("\n".join(line for line in header.splitlines() if not line.startswith("#")))
    ffi.cdef("void sabrium_probe_attach(sabrium_probe_log *);")
    return ffi, ffi.dlopen(str(built_library(_simulators.verilator(build))))


@contextmanager
def recorded(build: str) -> Iterator[Recording]:
    """Records the one run that this thread makes within the block. The recording is filled in as the block ends."""
    ffi, simulator = _binding(build)
    paths = [(f"TOP.sabrium_{build}.{signal.unit.instance}", signal.name) for signal in SIGNALS]
    names = [[ffi.new("char[]", part.encode()) for part in path] for path in paths]
    signals = ffi.new(
        "sabrium_probe_signal[]", [(*name, signal.top_bit_only) for name, signal in zip(names, SIGNALS, strict=True)]
    )
    rows = ffi.new("uint32_t[]", LOG_LIMIT * len(Sample._fields))
    log: Any = ffi.new("sabrium_probe_log *", (signals, len(SIGNALS), rows, LOG_LIMIT))
    recording = Recording()
    simulator.sabrium_probe_attach(log)
    try:
        yield recording
    finally:
        simulator.sabrium_probe_attach(ffi.NULL)
    if log.missing:
        scope, name = paths[log.missing - signals]
        raise BackendError(f"the Verilog has no signal {scope}.{name}; host/sabrium/_profile/signals.py lists them")
    if not log.length:
        raise BackendError("the probe saw no run; did the simulator's sources change after the core was opened?")
    recording.rows, recording.cut_short = ffi.buffer(rows, log.length * _ROW.size)[:], log.full
