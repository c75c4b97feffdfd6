"""The register map, as the driver's header gives it."""

import re
from pathlib import Path

_HEADER = Path(__file__).resolve().parents[2] / "host/driver/include/sabrium_registers.h"


def _constants(prefix: str) -> dict[str, int]:
    found = re.findall(rf"^#define SABRIUM_{prefix}_(\w+) (\w+)u$", _HEADER.read_text(encoding="utf-8"), re.MULTILINE)
    return {name: int(value, 0) for name, value in found}


REGISTER = _constants("REG")
WINDOW = _constants("WINDOW")
COMMAND = _constants("COMMAND")
STATUS = _constants("STATUS")
FAULT_CODE = _constants("FAULT_CODE")
INTERRUPT = _constants("INTERRUPT_ENABLE")
IDENTITY = _constants("IDENTITY")["VALUE"]

ALL_STROBES = 0b1111
INSTRUCTION_STRIDE = 16
WIPE_CYCLES = 2048


def in_window(name: str, address: int) -> bool:
    return 0 <= address - WINDOW[name] < WINDOW[f"{name}_SIZE"]
