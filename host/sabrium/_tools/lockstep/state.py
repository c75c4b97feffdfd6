"""Reads the RTL's registers and memories through the probe, in the terms of the instruction set."""

from typing import Any

from sabrium._backends.probe import Probe, missing_signal
from sabrium._backends.trace import BANK_LANE, BYTE_COLUMN, Signal, traced
from sabrium_compiler import Target
from sabrium_compiler.isa import MACHINE
from sabrium_compiler.isa._tables import INDEXING

_COLUMN_WORDS = 512  # as in bsv/memory/ByteMemory.bsv


def _lane_of(index: int, lanes: int) -> int:
    """As in bsv/memory/PolyLayout.bsv: the XOR of the index's digits in base `lanes`."""
    return index % lanes ^ _lane_of(index // lanes, lanes) if index else 0


class RtlState:
    """Make it, and read it, only while the probe's watcher has the simulation paused."""

    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        target = Target.named(probe.build)
        lanes = target.lanes
        self._rows = MACHINE.coefficients // lanes
        self._places = [(_lane_of(index, lanes), index // lanes) for index in range(MACHINE.coefficients)]
        depth = self._rows * MACHINE.slots // MACHINE.banks
        self._banks = [
            [self._find(BANK_LANE, "uint32_t", depth, bank, lane) for lane in range(lanes)]
            for bank in range(MACHINE.banks)
        ]
        columns = range(target.byte_count // 8 // _COLUMN_WORDS)
        self._columns = [self._find(BYTE_COLUMN, "uint64_t", _COLUMN_WORDS, column) for column in columns]
        self._flags = self._find(traced("flags"), "uint8_t", 1)
        scalar = "uint32_t" if INDEXING in target.features else "uint16_t"
        self._scalars = self._find(traced("scalars"), scalar, MACHINE.scalars)
        self._attempts = self._find(traced("attempts"), "uint32_t", 1)

    def _find(self, signal: Signal, element: str, length: int, *indices: int) -> Any:
        probe = self._probe
        found = probe.library.sabrium_probe_find(probe.native([signal], *indices), probe.ffi.sizeof(element) * length)
        if not found:
            raise missing_signal(*signal.path(probe.build, *indices))
        return probe.ffi.cast(f"{element} *", found)[0:length]

    def slot(self, slot: int) -> list[int]:
        shelf, bank = divmod(slot, MACHINE.banks)
        rows: list[Any] = [self._probe.ffi.unpack(lane + shelf * self._rows, self._rows) for lane in self._banks[bank]]
        return [rows[lane][row] for lane, row in self._places]

    def memory(self) -> bytearray:
        count = len(self._columns)
        memory = bytearray(8 * _COLUMN_WORDS * count)
        for offset, column in enumerate(self._columns):
            memoryview(memory).cast("Q")[offset::count] = memoryview(self._probe.ffi.buffer(column)[:]).cast("Q")
        return memory

    def flags(self) -> list[bool]:
        return [bool(self._flags[0] >> flag & 1) for flag in range(MACHINE.flags)]

    def scalars(self) -> list[int]:
        return list(self._scalars)

    def attempts(self) -> int:
        return int(self._attempts[0])
