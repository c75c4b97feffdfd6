"""Two cores with different secrets behind one bus. Whatever the host could tell them apart by is an error."""

from collections import Counter

from bare_core import MAP
from bare_vault import PASSED, VaultHost
from vault_programs import NOWHERE

_COUNTERS = ("CYCLES", "STREAM_BUSY", "ARITHMETIC_BUSY", "STALLS", "MESSAGE_WAIT", "ATTEMPTS", "MESSAGE_ROOM")
# The bits that show how far a run has come.
_PROGRESS = {MAP[f"REG_{name}"]: 2**32 - 1 for name in _COUNTERS} | {MAP["REG_STATUS"]: MAP["STATUS_HUNGRY"]}


class TwinVaults(VaultHost):
    """Each access must give the same word and end in the same cycle. A wait ends at the interrupt, and so compares it.

    There are two exceptions, which hold only as they are set. `declared` bytes may differ in an enclosure that has
    passed. With `timing_is_declassified`, so may an enclosed run's progress, and the address at which one was cut.
    """

    def __init__(self, cores):
        self.cores, self.declared, self.timing_is_declassified = cores, NOWHERE, False
        self.counts, self._lead = Counter(), 0

    def _on_both(self, action, *arguments, **options):
        results = [getattr(core, action)(*arguments, **options) for core in self.cores]
        first, second = (core.clock() for core in self.cores)
        assert first - second == self._lead, f"{action}{arguments} ends in different cycles"
        return results

    def apart(self, action):
        """Lets each core take its own time, and returns the two results."""
        assert self.timing_is_declassified
        results = [action(core) for core in self.cores]
        self._lead = self.cores[0].clock() - self.cores[1].clock()
        return results

    def _may_differ(self, address):
        """A mask of the bits of the word that was just read."""
        if self.timing_is_declassified and address == MAP["REG_FAULT"]:
            return MAP["FAULT_ADDRESS_MASK"]
        is_declared = address - MAP["WINDOW_BYTES"] in self.declared
        progress = _PROGRESS.get(address, 0) if self.timing_is_declassified else 0
        if not (is_declared or progress) or "ENCLOSED" not in self.vault_status():
            return 0
        return progress or (2**32 - 1) * (self.status() == PASSED)

    def read_word(self, address):
        first, second = self._on_both("read_word", address)
        self.counts["reads"] += 1
        if first != second:
            assert not (first ^ second) & ~self._may_differ(address), f"{address:#x} reads {first:#x} and {second:#x}"
            self.counts["declared words" if address >= MAP["WINDOW_BYTES"] else "declassified words"] += 1
        return first

    def write_word(self, address, value):
        self._on_both("write_word", address, value)
        self.counts["writes"] += 1

    def wait(self, cycles):
        self._on_both("wait", cycles)

    def reset(self):
        self._on_both("reset")

    def drive(self, **pins):
        self._on_both("drive", **pins)

    def clock(self):
        return self.cores[0].clock()
