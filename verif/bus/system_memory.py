"""cocotbext-axi's RAM on m_axi, made to stall, to fail, to hold answers back and to mix those of different IDs."""

import logging
import random
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Any

import cocotb
from cocotb.triggers import Event, RisingEdge
from cocotbext.axi import AxiBus, AxiRam, AxiResp  # type: ignore[import, unused-ignore]

_INPUTS = ("arready", "rvalid", "awready", "wready", "bvalid")


@dataclass
class Hold:
    """Memory keeps back the answer for one word, and all later ones of that ID."""

    reached: Event = field(default_factory=Event)
    released: bool = False


class _Answers:
    """Stands between the RAM and one of its response channels."""

    def __init__(self, channel: Any, name: str, rng: random.Random) -> None:
        self.channel, self.next_hold = channel, None
        self._name, self._rng = name, rng
        self._waiting: dict[int, deque[tuple[Any, Hold | None]]] = defaultdict(deque)

    async def send(self, answer: Any) -> None:
        if getattr(answer, f"{self._name}resp") != AxiResp.OKAY:
            setattr(answer, f"{self._name}resp", self._rng.choice((AxiResp.SLVERR, AxiResp.DECERR)))
            if self._name == "r":
                answer.rdata = self._rng.getrandbits(64)
        self._waiting[getattr(answer, f"{self._name}id")].append((answer, self.next_hold))
        self.next_hold = None

    def pass_one_on(self) -> None:
        ready = []
        for answers in filter(None, self._waiting.values()):
            hold = answers[0][1]
            if hold is None or hold.released:
                ready.append(answers)
            else:
                hold.reached.set()
        if ready and self.channel.empty():
            self.channel.send_nowait(self._rng.choice(ready).popleft()[0])

    def clear(self) -> None:
        self._waiting.clear()
        self.next_hold = None
        self.channel.clear()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.channel, name)


class SystemMemory:
    @staticmethod
    def tie_off(dut: Any) -> None:
        """For the first reset, before there is a RAM."""
        for port in _INPUTS:
            dut[f"m_axi_{port}"].value = 0

    def __init__(self, dut: Any, rng: random.Random, busy: Event) -> None:
        """It does nothing in a cycle unless `busy` is set."""
        # The RAM takes addresses modulo its size, and Python allows no greater one.
        self.ram = AxiRam(AxiBus.from_prefix(dut, "m_axi"), dut.CLK, dut.RST_N, reset_active_level=False, size=2**62)
        for port in (self.ram.read_if, self.ram.write_if):
            port.log.setLevel(logging.ERROR)  # it warns of each injected error
        self.stalls = True
        self._failing: set[tuple[bool, int]] = set()
        self._holds: dict[tuple[bool, int], Hold] = {}
        reading, writing = self.ram.read_if, self.ram.write_if
        self._channels = (
            reading.ar_channel,
            reading.r_channel,
            writing.aw_channel,
            writing.w_channel,
            writing.b_channel,
        )
        reading.r_channel = self._r = _Answers(reading.r_channel, "r", rng)
        writing.b_channel = self._b = _Answers(writing.b_channel, "b", rng)
        reading._read, writing._write = self._answer_read, self._answer_write
        cocotb.start_soon(self._run(dut, rng, busy))

    def read(self, address: int, length: int) -> bytes:
        return bytes(self.ram.read(address % self.ram.size, length))

    def write(self, address: int, data: bytes) -> None:
        self.ram.write(address % self.ram.size, data)

    def fail_once(self, address: int, writes: bool) -> None:
        self._failing.add((writes, address))

    def hold(self, address: int, writes: bool) -> Hold:
        return self._holds.setdefault((writes, address), Hold())

    def _touch(self, address: int, writes: bool, answers: Any) -> None:
        answers.next_hold = self._holds.pop((writes, address), answers.next_hold)
        if (writes, address) in self._failing:
            self._failing.remove((writes, address))
            raise OSError("an injected error")

    async def _answer_read(self, address: int, length: int) -> bytes:
        self._touch(address, False, self._r)
        return self.read(address, length)

    async def _answer_write(self, address: int, data: bytes) -> None:
        self._touch(address, True, self._b)
        self.write(address, data)

    async def _run(self, dut: Any, rng: random.Random, busy: Event) -> None:
        """Pauses each of the five channels at a rate of its own, which changes every few dozen cycles."""
        edge = RisingEdge(dut.CLK)
        while True:
            rates = rng.choices((0, 0.2, 0.5, 0.9), (6, 3, 2, 1), k=len(self._channels))
            for _ in range(rng.randrange(8, 64)):
                if not busy.is_set():
                    await busy.wait()
                for channel, rate in zip(self._channels, rates, strict=True):
                    channel.pause = self.stalls and rng.random() < rate
                self._r.pass_one_on()
                self._b.pass_one_on()
                await edge
