"""Watches the core's ports: holds them to AXI4-Lite's rules and to a deadline, and logs each access."""

from collections import Counter, deque
from dataclasses import dataclass, field
from typing import Any

from cocotb.triggers import RisingEdge

# The slave's cycles from an access taking effect to its response, and from DONE to the interrupt.
_WRITE_LATENCY, _READ_LATENCY, _INTERRUPT_LATENCY = 1, 2, 1
# The most cycles for which the slave may keep the master waiting, when the master owes it nothing.
_PATIENCE = 4


@dataclass(frozen=True)
class Access:
    """`cycle` is the one in which it took effect, counted from the end of reset. A read has no strobes."""

    cycle: int
    address: int
    data: int
    strobes: int | None = None


@dataclass
class Log:
    accesses: list[Access] = field(default_factory=list)
    done_cycles: list[int] = field(default_factory=list)  # the first cycle of each DONE


class Monitor:
    """Reading a port that is X or Z raises, so an output that depends on the power-up state fails the bench."""

    def __init__(self, dut: Any) -> None:
        self.cycle = 0
        self.log = Log()
        self.seen: Counter[str] = Counter()
        self._dut = dut
        self._ports = {handle._name.removeprefix("s_axi_"): handle for handle in dut if "s_axi_" in handle._name}
        self._addresses: deque[tuple[int, int]] = deque()
        self._data: deque[tuple[int, int, int]] = deque()
        self._reads: deque[int] = deque()
        self._write_offered = False
        self._read_offered: int | None = None
        self._waited: Counter[str] = Counter()

    async def watch(self) -> None:
        edge, interrupted = RisingEdge(self._dut.CLK), False
        while True:
            await edge
            self._follow_writes()
            self._follow_reads()
            interrupts = bool(self._dut.irq.value)
            if interrupts and not interrupted:
                self.log.done_cycles.append(self.cycle - _INTERRUPT_LATENCY)
            interrupted = interrupts
            self.cycle += 1

    def _is_high(self, port: str) -> bool:
        return bool(self._ports[port].value)

    def _number(self, port: str) -> int:
        return int(self._ports[port].value)

    def _wait_for(self, what: str, waiting: bool) -> None:
        self._waited[what] = self._waited[what] + 1 if waiting else 0
        assert self._waited[what] <= _PATIENCE, f"the bus hangs in cycle {self.cycle}, waiting for {what}"

    def _transfers(self, channel: str, slave_is_free: bool) -> bool:
        valid = self._is_high(f"{channel}valid")
        transfers = valid and self._is_high(f"{channel}ready")
        self._wait_for(f"{channel}ready", valid and slave_is_free and not transfers)
        return transfers

    def _follow_writes(self) -> None:
        responds = self._is_high("bvalid")
        assert responds or not self._write_offered, f"cycle {self.cycle}: a write response was withdrawn"
        if responds and not self._write_offered:
            assert self._addresses and self._data, f"cycle {self.cycle}: a response to no write"
            assert self._number("bresp") == 0
            (address_cycle, address), (data_cycle, data, strobes) = self._addresses.popleft(), self._data.popleft()
            self.log.accesses.append(Access(self.cycle - _WRITE_LATENCY, address, data, strobes))
            lead = data_cycle - address_cycle
            self.seen["address first" if lead > 0 else "data first" if lead < 0 else "address with data"] += 1
            self.seen["write during a read"] += bool(self._reads)
        self._write_offered = responds and not self._is_high("bready")
        self.seen["write response held"] += self._write_offered
        self._wait_for("bvalid", bool(self._addresses and self._data) and not responds)
        if self._transfers("aw", not self._addresses):
            self._addresses.append((self.cycle, self._number("awaddr")))
        if self._transfers("w", not self._data):
            self._data.append((self.cycle, self._number("wdata"), self._number("wstrb")))

    def _follow_reads(self) -> None:
        responds, data = self._is_high("rvalid"), self._number("rdata")
        assert responds or data == 0, f"cycle {self.cycle}: rdata shows {data:#x} outside a response"
        if self._read_offered is not None:
            assert responds and data == self._read_offered, f"cycle {self.cycle}: a held read response changed"
        elif responds:
            assert self._reads, f"cycle {self.cycle}: a response to no read"
            assert self._number("rresp") == 0
            self.log.accesses.append(Access(self.cycle - _READ_LATENCY, self._reads.popleft(), data))
        self._read_offered = data if responds and not self._is_high("rready") else None
        self.seen["read response held"] += self._read_offered is not None
        self._wait_for("rvalid", bool(self._reads) and not responds)
        if self._transfers("ar", not self._reads and not responds):
            self._reads.append(self._number("araddr"))
