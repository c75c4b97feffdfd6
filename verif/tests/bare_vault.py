"""A bare core with a vault, and the system that drives its pins."""

from contextlib import ExitStack, closing
from random import Random

import pytest
from bare_core import MAP, BareCore, Host
from vault_programs import SHOW_KEY, STORE_KEY

from sabrium._native import ffi

_FLAGS = ("LOCKED", "HAS_SECRET", "ZEROIZED", "ADMITTED", "ENCLOSED")
_FAULTS = {
    code: name.removeprefix("FAULT_CODE_")
    for name, code in MAP.items()
    if name.startswith("FAULT_CODE_") and not name.endswith(("_MASK", "_SHIFT"))
}
PASSED, REFUSED, FAULTED = {"DONE", "PASS"}, {"DONE"}, {"DONE", "FAULT"}


def field(word, name):
    return (word & MAP[f"{name}_MASK"]) >> MAP[f"{name}_SHIFT"]


class VaultHost(Host):
    """What a host and its system do to a vault, in terms of a subclass's `reset` and `drive` too."""

    def zeroize(self, cycles=1):
        self.drive(zeroizes=True)
        self.wait(cycles)
        self.drive(zeroizes=False)

    def restart(self):
        """The system's reset, which offers the device secret."""
        self.drive(withholds_secret=False)
        self.reset()
        self.settle()

    def boot(self, *programs):
        self.restart()
        self.approve(b"".join(program.digest for program in programs))
        self.order("LOCK")
        self.drive(withholds_secret=True)

    def approve(self, digests):
        for at in range(0, len(digests), 4):
            self.write("VAULT_APPROVE", int.from_bytes(digests[at : at + 4], "little"))

    def order(self, name, slot=0):
        self.write("VAULT_COMMAND", MAP[f"VAULT_ORDER_{name}"] | slot << MAP["VAULT_COMMAND_SLOT_SHIFT"])

    def vault_status(self):
        word = self.read("VAULT_STATUS")
        return {name for name in _FLAGS if word & MAP[f"VAULT_STATUS_{name}"]}

    def approved(self):
        return field(self.read("VAULT_STATUS"), "VAULT_STATUS_APPROVED")

    def full_slots(self):
        full = field(self.read("VAULT_STATUS"), "VAULT_STATUS_FULL_SLOTS")
        return {slot for slot in range(8) if full >> slot & 1}

    def fault(self):
        return _FAULTS[field(self.read("FAULT"), "FAULT_CODE")]

    def misused(self):
        """Whether an access has been ignored since the last call."""
        was_set = self.read("STATUS") & MAP["STATUS_MISUSE"]
        self.write("STATUS", MAP["STATUS_MISUSE"])
        return bool(was_set)

    def read_span(self, span):
        return self.read_bytes(span.start, len(span))

    def present(self, program, entry=0):
        """Starts an admission."""
        self.write_bytes(0, bytes(program))
        self.write("ENTRY", entry)
        self.order("ADMIT")

    def admits(self, program, entry=0):
        self.present(program, entry)
        outcome = self.settle(), self.fault(), "ADMITTED" in self.vault_status()
        assert outcome in (({"DONE"}, "NO_FAULT", True), (FAULTED, "NOT_APPROVED", False))
        return outcome[-1]

    def enclose(self, program, slot=0, entry=0):
        assert self.admits(program, entry)
        self.order("ENCLOSE", slot)
        assert self.settle() == set()
        assert "ENCLOSED" in self.vault_status()

    def run(self):
        self.command("START")
        return self.settle()

    def release(self, wipe="WIPE_WORK"):
        self.command(wipe)
        self.settle()
        assert "ENCLOSED" not in self.vault_status()

    def use(self, program, inputs=b"", slot=0, entry=0):
        """A whole enclosure. Returns the outputs, or else the name of the fault, which for a refusal is NO_FAULT."""
        self.enclose(program, slot, entry)
        self.write_bytes(program.inputs.start, inputs)
        result = self.read_span(program.outputs) if self.run() == PASSED else self.fault()
        self.release()
        return result

    def store_key(self, key, slot=0):
        assert self.use(STORE_KEY, key, slot) == b""

    def key_in(self, slot):
        return self.use(SHOW_KEY, slot=slot)


class BareVault(BareCore, VaultHost):
    """The seed also chooses the device secret and the entropy. Each word of that comes `entropy_delay` cycles late."""

    def __init__(self, build, seed=0):
        self._random, self._waited = Random(seed), 0
        self.device_secret = self._random.randbytes(32)
        self.entropy_delay, self.entropy_given = 0, b""
        self._draw = ffi.callback("int(void *, uint8_t *, size_t)", self._give_entropy)
        super().__init__(build, seed, device_secret=list(self.device_secret), draw=self._draw)

    def _give_entropy(self, _, target, count):
        if self._waited < self.entropy_delay:
            self._waited += 1
            return 1
        drawn = self._random.randbytes(count)
        ffi.memmove(target, drawn, count)
        self._waited, self.entropy_given = 0, self.entropy_given + drawn
        return 0

    def drive(self, **pins):
        """Sets members of sabrium_system."""
        self.clock()
        for name, value in pins.items():
            setattr(self._system, name, value)


@pytest.fixture
def vault(build):
    with closing(BareVault(build, seed=1)) as core:
        yield core


@pytest.fixture
def vaults(build):
    """Two, which differ in their device secrets, their entropy and their states at power-up."""
    with ExitStack() as stack:
        yield [stack.enter_context(closing(BareVault(build, seed))) for seed in (1, 2)]
