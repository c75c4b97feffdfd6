"""Reads the RTL's registers and memories through the probe, in the terms of the instruction set."""

from typing import Any

from sabrium._backends.probe import Probe, missing_signal
from sabrium._backends.trace import BANK_LANE, BYTE_COLUMN, Signal, traced
from sabrium_compiler import Target
from sabrium_compiler.isa import MACHINE

_COLUMNS = 4  # of 64-bit words, as in bsv/memory/ByteMemory.bsv


def _lane_of(index: int, lanes: int) -> int:
    """As in bsv/memory/PolyLayout.bsv: the XOR of the index's digits in base `lanes`."""
    return index % lanes ^ _lane_of(index // lanes, lanes) if index else 0


class RtlState:
    """Make it, and read it, only while the probe's watcher has the simulation paused."""

    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        lanes = Target.named(probe.build).lanes
        self._rows = MACHINE.coefficients // lanes
        self._places = [(_lane_of(index, lanes), index // lanes) for index in range(MACHINE.coefficients)]
        depth = self._rows * MACHINE.slots // MACHINE.banks
        self._banks = [
            [self._find(BANK_LANE, "uint32_t", depth, bank, lane) for lane in range(lanes)]
            for bank in range(MACHINE.banks)
        ]
        words = MACHINE.bytes // 8 // _COLUMNS
        self._columns = [self._find(BYTE_COLUMN, "uint64_t", words, column) for column in range(_COLUMNS)]
        self._flags = self._find(traced("flags"), "uint8_t", 1)
        self._scalars = self._find(traced("scalars"), "uint16_t", MACHINE.scalars)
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
        memory = bytearray(MACHINE.bytes)
        for offset, column in enumerate(self._columns):
            memoryview(memory).cast("Q")[offset::_COLUMNS] = memoryview(self._probe.ffi.buffer(column)[:]).cast("Q")
        return memory

    def flags(self) -> list[bool]:
        return [bool(self._flags[0] >> flag & 1) for flag in range(MACHINE.flags)]

    def scalars(self) -> list[int]:
        return list(self._scalars)

    def attempts(self) -> int:
        return int(self._attempts[0])
