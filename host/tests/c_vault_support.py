"""A simulated core with a vault, and the system around it, through the installed C library."""

import ctypes

from c_schemes_support import OpenCore

from sabrium import _vault_map
from sabrium._backends.native import text

SECRET = bytes(range(100, 132))


class VaultedCore(OpenCore):
    """The entropy port gives `entropy` over and over, or nothing if that is empty. `orders` are the vault's."""

    def __init__(self, library, device_secret=SECRET, build="secure"):
        self.orders = []
        super().__init__(library, build, device_secret)
        self.vault, self.entropy = self.ffi.new("sabrium_vault *"), b"\x11\x22\x33\x44"
        self._callbacks.append(self.ffi.callback("int(void *, uint8_t *, size_t)", self._give_entropy))
        self.system.draw = self._callbacks[-1]

    def _give_entropy(self, _, target, count):
        self.ffi.memmove(target, self.entropy, min(count, len(self.entropy)))
        return not self.entropy

    def _write(self, context, address, value):
        if address == _vault_map.REG_VAULT_COMMAND:
            self.orders.append(value & _vault_map.VAULT_COMMAND_ORDER_MASK)
        super()._write(context, address, value)

    def status(self):
        status = self.ffi.new("sabrium_vault_status *")
        assert self.do("read_vault_status", status) == "OK"
        return status

    def reset(self):
        context = ctypes.c_void_p(int(self.ffi.cast("uintptr_t", self._context)))
        ctypes.CDLL(self.simulator).sabrium_pulse_reset(context)

    def pass_time(self, cycles):
        self.core.backend.wait(self._context, cycles)

    def misuse(self):
        """Writes where there is no register."""
        self._write32(self._context, 0x3F0, 0)

    @property
    def fault(self):
        return text(self.lib.sabrium_fault_name(self.report.fault))

    @property
    def reason(self):
        return text(self.report.reason)
