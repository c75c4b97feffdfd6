"""The signals of the generated Verilog that the probe reads. None in a profile carries a byte or a coefficient.

All are registers or the ports of synthesised modules, whose names bsc takes from the BSV.
"""

from typing import Annotated, NamedTuple, get_type_hints


class Unit(NamedTuple):
    module: str  # a pattern that fits every build
    instance: str  # below the top module


class Signal(NamedTuple):
    unit: Unit
    name: str
    top_bit_only: bool = False

    def path(self, build: str, *indices: int) -> tuple[str, str]:
        """Its scope and its name in the simulator."""
        return f"TOP.sabrium_{build}.{self.unit.instance}".format(*indices), self.name.format(*indices)


_CONTROLLER = Unit("mkController_*", "controller")
_ENGINES = Unit("mkEngines_*", "controller.engines")
_SPONGE = Unit("mkSponge_*", "controller.engines.sponge")
_UNPACKER = Unit("mkUnpacker_*", "controller.engines.unpacker")


class Sample(NamedTuple):
    """Successive cycles in which no signal changed. The probe logs only while its first signal is set."""

    cycles: int
    running: Annotated[int, Signal(_CONTROLLER, "running")]

    fetched: Annotated[int, Signal(_CONTROLLER, "sequencer_valid")]
    position: Annotated[int, Signal(_CONTROLLER, "sequencer_position")]

    stream_starts: Annotated[int, Signal(_ENGINES, "EN_stream_start")]
    stream_busy: Annotated[int, Signal(_ENGINES, "stream_busy")]
    stream_hungry: Annotated[int, Signal(_ENGINES, "stream_hungry")]
    stream_footprint: Annotated[int, Signal(_ENGINES, "stream_footprint")]

    arithmetic_starts: Annotated[int, Signal(_ENGINES, "EN_arithmetic_start")]
    arithmetic_can_start: Annotated[int, Signal(_ENGINES, "arithmetic_canStart")]
    arithmetic_busy: Annotated[int, Signal(_ENGINES, "arithmetic_busy")]
    arithmetic_issuing: Annotated[int, Signal(_ENGINES, "arithmetic_issuing")]
    arithmetic_draining: Annotated[int, Signal(_ENGINES, "arithmetic_draining")]

    sponge_takes: Annotated[int, Signal(_SPONGE, "in_canAbsorb")]
    sponge_gives: Annotated[int, Signal(_SPONGE, "out_ready")]
    mover_phase: Annotated[int, Signal(_ENGINES, "streamEngine_mover_phase")]
    mover_delivers: Annotated[int, Signal(_ENGINES, "streamEngine_mover_turned", top_bit_only=True)]
    pipeline_issuing: Annotated[int, Signal(_ENGINES, "streamEngine_pipeline_issuing")]
    unpacker_has_row: Annotated[int, Signal(_UNPACKER, "hasRow")]


SIGNALS: tuple[Signal, ...] = tuple(
    signal
    for hint in get_type_hints(Sample, include_extras=True).values()
    for signal in getattr(hint, "__metadata__", ())
)


SAMPLED = dict(zip(Sample._fields[1:], SIGNALS, strict=True))

# Lockstep reads these too. A name's {} stands for an index.
SCALAR = Signal(_CONTROLLER, "sequencer_scalars_{}")
ATTEMPTS = Signal(_CONTROLLER, "counted_totals_0")
FLAG = Signal(_ENGINES, "streamEngine_flagSet_{}")
BYTE_COLUMN = Signal(Unit("sabrium_ram", "controller.engines.bytes.columns_{}"), "words")
BANK_LANE = Signal(Unit("sabrium_ram", "controller.engines.arithmeticUnit.memory.banks_{}_{}"), "words")
_STATE = (SCALAR, ATTEMPTS, FLAG, BYTE_COLUMN, BANK_LANE)

# The constant-time tests log these of every RAM.
RAM_PORTS = ("read_enable", "read_address", "write_enable", "write_address")


def verilator_config() -> bytes:
    """A .vlt file that lets the probe read the signals, and nothing write them."""
    names = dict.fromkeys((signal.unit.module, signal.name.format("?")) for signal in (*SIGNALS, *_STATE))
    lines = [f'public_flat_rd -module "{module}" -var "{name}"\n' for module, name in names]
    lines += [f'public_flat_rd -module "sabrium_ram" -var "{port}"\n' for port in RAM_PORTS]
    return "".join(["`verilator_config\n", *lines]).encode()
