"""Reads the RTL's registers and memories through the probe, in the terms of the instruction set."""

from collections.abc import Callable
from typing import Any

from sabrium._backends.probe import Probe, missing_signal
from sabrium._backends.trace import BANK_LANE, BYTE_COLUMN, SMALL_SLOT, Signal, traced
from sabrium_compiler import Target
from sabrium_compiler.isa import MACHINE
from sabrium_compiler.isa._tables import INDEXING, SMALL

_COLUMN_WORDS = 512  # as in bsv/memory/ByteMemory.bsv


def _lane_of(index: int, lanes: int) -> int:
    """As in bsv/memory/PolyLayout.bsv: the XOR of the index's digits in base `lanes`."""
    return index % lanes ^ _lane_of(index // lanes, lanes) if index else 0


def _signed_residue(word: int, lane: int) -> int:
    """As in bsv/memory/SlotMemory.bsv."""
    return (word >> 13 * lane & 0x1FFF ^ 0x1000) - 0x1000


class RtlState:
    """Make it, and read it, only while the probe's watcher has the simulation paused."""

    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        target = Target.named(probe.build)
        self.slot = self._small_slots() if SMALL.feature in target.features else self._banked_slots(target.lanes)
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

    def _banked_slots(self, lanes: int) -> Callable[[int], list[int]]:
        rows = MACHINE.coefficients // lanes
        places = [(_lane_of(index, lanes), index // lanes) for index in range(MACHINE.coefficients)]
        depth = rows * MACHINE.slots // MACHINE.banks
        banks = [
            [self._find(BANK_LANE, "uint32_t", depth, bank, lane) for lane in range(lanes)]
            for bank in range(MACHINE.banks)
        ]

        def coefficients(slot: int) -> list[int]:
            shelf, bank = divmod(slot, MACHINE.banks)
            by_lane: list[Any] = [self._probe.ffi.unpack(lane + shelf * rows, rows) for lane in banks[bank]]
            return [by_lane[lane][row] for lane, row in places]

        return coefficients

    def _small_slots(self) -> Callable[[int], list[int]]:
        rams = [self._find(SMALL_SLOT, "uint64_t", MACHINE.coefficients // 4, slot) for slot in range(SMALL.slots)]
        return lambda slot: [_signed_residue(word, lane) % MACHINE.q for word in rams[slot] for lane in range(4)]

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
