"""A host on the core's AXI port."""

import logging
import random
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge, with_timeout
from cocotbext.axi import AxiLiteBus, AxiLiteMaster  # type: ignore[import, unused-ignore]
from cocotbext.axi.axil_channels import AxiLiteARTransaction, AxiLiteAWTransaction, AxiLiteWTransaction  # type: ignore[import, unused-ignore]

from .register_map import ALL_STROBES, INSTRUCTION_STRIDE, INTERRUPT, REGISTER, WINDOW

PERIOD = 2  # simulator steps


class Write(NamedTuple):
    address: int
    data: int
    strobes: int = ALL_STROBES


class Host:
    def __init__(self, dut: Any) -> None:
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.WARNING)
        self.dut = dut
        self.master = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), dut.CLK)
        writing, reading = self.master.write_if, self.master.read_if
        self._aw, self._w, self._b = writing.aw_channel, writing.w_channel, writing.b_channel
        self._ar, self._r = reading.ar_channel, reading.r_channel
        self.may_pause = True

    @classmethod
    async def after_reset(cls, dut: Any) -> Self:
        """Returns as the wipe that follows reset begins."""
        dut.RST_N.value = 0
        for port in ("awvalid", "wvalid", "bready", "arvalid", "rready"):
            dut[f"s_axi_{port}"].value = 0
        for port in ("zeroize", "device_secret_valid", "entropy_valid") * hasattr(dut, "zeroize"):
            dut[port].value = 0
        Clock(dut.CLK, PERIOD, impl="gpi").start(start_high=False)
        await ClockCycles(dut.CLK, 2)
        dut.RST_N.value = 1
        return cls(dut)

    async def apply_back_pressure(self, rng: random.Random) -> None:
        """Pauses each of the five channels at a rate of its own, which changes every few dozen cycles."""
        channels, edge = (self._aw, self._w, self._b, self._ar, self._r), RisingEdge(self.dut.CLK)
        while True:
            rates = rng.choices((0, 0.2, 0.5, 0.9), (6, 3, 2, 1), k=len(channels))
            for _ in range(rng.randrange(8, 64)):
                for channel, rate in zip(channels, rates, strict=True):
                    channel.pause = self.may_pause and rng.random() < rate
                await edge

    async def exchange(self, writes: Sequence[Write] = (), reads: Sequence[int] = ()) -> None:
        """Gives each channel its share at once. The master's own calls cannot leave gaps in the strobes."""

        async def send(channel: Any, beats: Iterable[Any]) -> None:
            for beat in beats:
                await channel.send(beat)

        async def receive(channel: Any, count: int) -> None:
            for _ in range(count):
                await channel.recv()

        jobs = [
            send(self._aw, (AxiLiteAWTransaction(awaddr=each.address, awprot=each.data % 8) for each in writes)),
            send(self._w, (AxiLiteWTransaction(wdata=each.data, wstrb=each.strobes) for each in writes)),
            send(self._ar, (AxiLiteARTransaction(araddr=address, arprot=address % 8) for address in reads)),
            receive(self._b, len(writes)),
            receive(self._r, len(reads)),
        ]
        for task in [cocotb.start_soon(job) for job in jobs]:
            await task

    async def set(self, register: str, value: int) -> None:
        await self.master.write_dword(REGISTER[register], value)

    async def enable_interrupt(self) -> None:
        await self.set("INTERRUPT_ENABLE", INTERRUPT["DONE"])

    async def load(self, entry: int, words: Sequence[int]) -> None:
        for address, word in enumerate(words, entry):
            await self.master.write(WINDOW["PROGRAM"] + INSTRUCTION_STRIDE * address, word.to_bytes(12, "little"))

    async def wait_until_done(self, limit: int) -> None:
        await ClockCycles(self.dut.CLK, 2)  # the interrupt of the run before takes this long to fall
        if not self.dut.irq.value:
            await with_timeout(RisingEdge(self.dut.irq), limit * PERIOD)
        await ClockCycles(self.dut.CLK, 2)  # a monitor sees the interrupt only at a clock edge
