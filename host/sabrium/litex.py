"""The core as a module of a LiteX system. Unlike the rest of the package, this needs LiteX."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect.axi import AXILiteInterface
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourceLevel
from migen import ClockSignal, Instance, ResetSignal, Signal

from sabrium_compiler import Target
from sabrium_compiler._builds import AXI
from sabrium_compiler.isa._tables import VAULT

from . import _sources
from ._backends import DEFAULT_BUILD
from ._errors import InvalidInput

__all__ = ["Sabrium", "add_sabrium"]

_ADDRESS_BITS = 16
_INPUTS = {"aw": ("valid", "addr", "prot"), "w": ("valid", "data", "strb"), "b": ("ready",)}
_INPUTS |= {"ar": _INPUTS["aw"], "r": ("ready",)}
_OUTPUTS = {"aw": ("ready",), "w": ("ready",), "b": ("valid", "resp"), "ar": ("ready",), "r": ("valid", "data", "resp")}
_VAULT_PORTS = {"i_device_secret": 256, "i_device_secret_valid": 1, "i_zeroize": 1}
_VAULT_PORTS |= {"i_entropy": 32, "i_entropy_valid": 1, "o_entropy_ready": 1}


def _ports(bus: Any, direction: str, channels: dict[str, tuple[str, ...]]) -> dict[str, Any]:
    ports = {}
    for channel, names in channels.items():
        for name in names:
            signal = getattr(getattr(bus, channel), name)
            ports[f"{direction}_s_axi_{channel}{name}"] = signal[:_ADDRESS_BITS] if name == "addr" else signal
    return ports


class Sabrium(LiteXModule):  # type: ignore[misc]
    """The core in the `sys` domain. `bus` is its AXI4-Lite port, and `ev.irq` its interrupt.

    `clock` can be a gated copy of that domain's clock. It must run during reset and every access.
    A build with a vault also has a signal for each of the vault's ports, by its name, for the system to drive.
    """

    def __init__(self, platform: Any, build: str = DEFAULT_BUILD, clock: Any = None) -> None:
        target = Target.named(build)
        if target.port != AXI or target.queued_cores:
            raise InvalidInput(f"the LiteX module takes a build whose only bus is AXI4-Lite, which {build} is not")
        for path in _sources.verilog(build):
            if path.endswith(".v"):
                platform.add_source(str(_sources.ROOT / path))

        self.bus = AXILiteInterface(data_width=32, address_width=32)
        self.ev = EventManager()
        self.ev.core = EventSourceLevel(name="core", description="The bits of STATUS that INTERRUPT_ENABLE chooses.")
        self.ev.finalize()
        vault = {}
        for port, bits in _VAULT_PORTS.items() if VAULT in target.features else ():
            vault[port] = Signal(bits, name=port[2:])
            setattr(self, port[2:], vault[port])
        self.specials += Instance(
            f"sabrium_{target.name}",
            i_CLK=ClockSignal() if clock is None else clock,
            i_RST_N=~ResetSignal(),
            o_irq=self.ev.core.trigger,
            **_ports(self.bus, "i", _INPUTS),
            **_ports(self.bus, "o", _OUTPUTS),
            **vault,
        )


def add_sabrium(
    soc: Any, name: str = "sabrium", build: str = DEFAULT_BUILD, origin: int | None = None, clock: Any = None
) -> Sabrium:
    """Gives a new core an uncached region of the bus, and an interrupt. C gets NAME_BASE and NAME_INTERRUPT."""
    core = Sabrium(soc.platform, build, clock)
    soc.add_module(name, core)
    soc.bus.add_slave(name, core.bus, SoCRegion(origin=origin, size=1 << _ADDRESS_BITS, cached=False))
    if soc.irq.enabled:
        soc.irq.add(name, use_loc_if_exists=True)
    return core
