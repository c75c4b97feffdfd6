"""The register map, in tables by name."""

from sabrium import _registers


def _constants(group: str) -> dict[str, int]:
    prefix = f"{group}_"
    return {name.removeprefix(prefix): value for name, value in vars(_registers).items() if name.startswith(prefix)}


REGISTER = _constants("REG")
WINDOW = _constants("WINDOW")
COMMAND = _constants("COMMAND")
STATUS = _constants("STATUS")
FAULT_CODE = _constants("FAULT_CODE")
INTERRUPT = _constants("INTERRUPT_ENABLE")
IDENTITY = _registers.IDENTITY_VALUE

ALL_STROBES = 0b1111
INSTRUCTION_STRIDE = 16
WIPE_CYCLES = 512


def in_window(name: str, address: int) -> bool:
    return 0 <= address - WINDOW[name] < WINDOW[f"{name}_SIZE"]
