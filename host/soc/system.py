"""The LiteX system: a VexRiscv, its RAM, a console, a timer and the core."""

import logging

from litex.build.generic_platform import Pins, Subsignal
from litex.build.sim import SimPlatform
from litex.soc.cores.gpio import GPIOOut
from litex.soc.integration import export
from litex.soc.integration.soc_core import SoCCore
from migen import ClockDomain

from sabrium.litex import add_sabrium

TOP = "soc"
RAM_ORIGIN, RAM_SIZE = 0x4000_0000, 512 * 1024
_FREQUENCY = 100_000_000  # LiteX wants one. Only cycles are measured

_STREAM = (("valid", 1), ("ready", 1), ("data", 8))
_CONSOLE = [Subsignal(f"{end}_{name}", Pins(width)) for end in ("source", "sink") for name, width in _STREAM]
_PINS = [
    ("clock", 0, Pins(1)),
    ("core_clock", 0, Pins(1)),
    ("reset", 0, Pins(1)),
    ("requests", 0, Pins(3)),  # requests.h
    ("serial", 0, *_CONSOLE),
]


class System(SoCCore):  # type: ignore[misc]
    def __init__(self) -> None:
        logging.disable(logging.INFO)  # LiteX tells of every step
        platform = SimPlatform("SIM", list(_PINS))
        super().__init__(
            platform,
            _FREQUENCY,
            cpu_variant="full",  # the standard one's pipeline and caches, and a cycle counter
            cpu_reset_address=RAM_ORIGIN,
            bus_bursting=True,  # for the caches' refills
            integrated_sram_size=0,
            integrated_main_ram_size=RAM_SIZE,
            integrated_main_ram_init=[0],  # so that the simulator reads a file as it starts
            uart_name="sim",
            with_ctrl=False,
        )
        self.cd_sys = ClockDomain("sys")
        self.comb += [self.cd_sys.clk.eq(platform.request("clock")), self.cd_sys.rst.eq(platform.request("reset"))]
        self.requests = GPIOOut(platform.request("requests"))
        add_sabrium(self, clock=platform.request("core_clock"))


class Elaborated:
    """What the simulator and the firmware are built from."""

    def __init__(self) -> None:
        soc = System()
        soc.finalize()
        fragment = soc.get_fragment()
        soc.platform.finalize(fragment)
        output = soc.platform.get_verilog(fragment, name=TOP, regular_comb=False)
        self.verilog: str = output.main_source
        self.other_verilog: list[str] = [path for path, *_ in soc.platform.sources]
        (self.ram_file,) = output.data_files
        self.header: str = "".join(
            [
                export.get_mem_header(soc.mem_regions),
                export.get_soc_header(soc.constants, with_access_functions=False),
                export.get_csr_header(soc.csr_regions, soc.constants, with_access_functions=False),
            ]
        )
