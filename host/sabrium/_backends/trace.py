"""What the probe may read: the methods of the interface in bsv/control/Trace.bsv, and the RAM templates."""

from typing import NamedTuple


class Signal(NamedTuple):
    instance: str  # below the top module, where a {} stands for an index
    name: str

    def path(self, build: str, *indices: int) -> tuple[str, str]:
        """Its scope and its name in the simulator."""
        return f"TOP.sabrium_{build}.{self.instance.format(*indices)}", self.name


def traced(field: str) -> Signal:
    """The port of a method of Trace, given its name in Python's style."""
    first, *rest = field.split("_")
    return Signal("controller", f"trace_{first}{''.join(map(str.capitalize, rest))}")


class Sample(NamedTuple):
    """Successive cycles in which the trace did not change. The probe logs only while its first signal is set.

    None of these carries a byte or a coefficient.
    """

    cycles: int
    running: int
    fetched: int
    position: int

    stream_starts: int
    stream_busy: int
    stream_hungry: int
    stream_awaits_sponge: int
    stream_footprint: int

    arithmetic_starts: int
    arithmetic_can_start: int
    arithmetic_busy: int
    arithmetic_issuing: int
    arithmetic_draining: int
    tables: int


SIGNALS = tuple(map(traced, Sample._fields[1:]))

# Lockstep compares what the RAMs hold.
BYTE_COLUMN = Signal("controller.engines.bytes.columns_{}", "words")
BANK_LANE = Signal("controller.engines.arithmeticUnit.memory.banks_{}_{}", "words")
SMALL_SLOT = Signal("controller.engines.convolver.memory.slots_{}", "words")

# The constant-time tests log these of every RAM, by its template.
RAM_PORTS = {
    "sabrium_ram": ("read_enable", "read_address", "write_enable", "write_address"),
    "sabrium_single_port_ram": ("read_enable", "write_enable", "address"),
}


def verilator_config() -> bytes:
    """A .vlt file that lets the probe read the signals, and nothing write them."""
    readable = [("mkController_*", "trace_*")]
    readable += [(template, name) for template, ports in RAM_PORTS.items() for name in ("words", *ports)]
    lines = [f'public_flat_rd -module "{module}" -var "{name}"\n' for module, name in readable]
    return "".join(["`verilator_config\n", *lines]).encode()
