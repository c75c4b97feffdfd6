"""Random traffic through runs and wipes, judged by the monitor and the mirror."""

import random
from itertools import product
from typing import Any

import cocotb
from cocotb.triggers import FallingEdge

from sabrium_compiler import Target

from . import traffic
from .host import PERIOD, Host, Write
from .mirror import Mirror, Mismatch
from .monitor import Log, Monitor
from .register_map import COMMAND, REGISTER, STATUS, WINDOW, WIPE_CYCLES

_KINDS = ("read bytes", "write bytes", "write code", "write setting")
_RUN_MOMENTS = ("first in a run", "within a run", "last in a run", "first after a run")
_ORDERS = ("address first", "data first", "address with data")
_PATTERNS = (*_ORDERS, "write during a read", "write response held", "read response held")
_CYCLES_TO_TAKE_EFFECT = 2  # of an access given to a master that does not pause


def _mirror(log: Log) -> Mirror:
    return Mirror(log, Target.named(cocotb.top._name.removeprefix("sabrium_")))


class _Bench:
    def __init__(self, host: Host) -> None:
        self.host, self.rng, self.monitor = host, random.Random(cocotb.RANDOM_SEED), Monitor(host.dut)
        cocotb.start_soon(self.monitor.watch())
        cocotb.start_soon(host.apply_back_pressure(random.Random(self.rng.random())))

    async def storm(self, count: int, *commands: str) -> None:
        await self.host.exchange(traffic.writes(self.rng, count, commands), traffic.reads(self.rng, count * 2 // 3))

    async def start(self, entry: int) -> None:
        await self.host.set("ENTRY", entry)
        await self.host.set("COMMAND", COMMAND["START"])

    async def read_back(self) -> None:
        await self.host.exchange(reads=list(REGISTER.values()))
        await self.host.master.read(WINDOW["BYTES"], traffic.RESULT + traffic.RESULT_BYTES)

    async def audit(self) -> None:
        """Also runs each short program, since code shows only in its effects."""
        await self.read_back()
        for entry in traffic.SHORT_ENTRIES:
            await self.start(entry)
            await self.host.wait_until_done(100)
        await self.host.master.read(WINDOW["BYTES"], traffic.HOT_BYTES)

    async def load(self) -> None:
        for entry, words in traffic.PROGRAMS.items():
            await self.host.load(entry, words)
        await self.host.master.write(WINDOW["BYTES"] + 1, self.rng.randbytes(traffic.HOT_BYTES))

    async def until(self, cycle: int) -> None:
        assert cycle > self.monitor.cycle
        while self.monitor.cycle < cycle:
            await FallingEdge(self.host.dut.CLK)

    async def sit_out_wipe(self, end: int, last: Write | int) -> None:
        """Traffic as a wipe begins, and a write or a read in its last cycle, which random traffic seldom meets."""
        await self.storm(40, *COMMAND)
        await self.host.set("STATUS", STATUS["MISUSE"])
        self.host.may_pause = False
        await self.until(end - 1 - _CYCLES_TO_TAKE_EFFECT)
        await (self.host.exchange(writes=[last]) if isinstance(last, Write) else self.host.exchange(reads=[last]))
        self.host.may_pause = True

    async def wipe(self, command: str, last: Write | int) -> None:
        await self.host.set("COMMAND", COMMAND[command])
        await self.sit_out_wipe(self.monitor.log.accesses[-1].cycle + 1 + WIPE_CYCLES, last)

    async def short_runs(self) -> None:
        """Goes on until each kind of access has met each edge of a run, a few times over."""
        while min(_mirror(self.monitor.log).seen[each] for each in product(_KINDS, _RUN_MOMENTS)) < 3:
            await self.storm(300, "START")
            await self.host.wait_until_done(100)
        await self.audit()

    async def long_run(self) -> None:
        """Both engines work on a message that arrives among the other traffic."""
        await self.start(traffic.LONG_ENTRY)
        for piece in traffic.message(self.rng, 12):
            writes = [*traffic.writes(self.rng, 2, ("START", "WIPE_WORK", "WIPE_ALL")), piece]
            await self.host.exchange(writes, traffic.reads(self.rng, 2))
        await self.storm(80)
        await self.host.wait_until_done(1000)
        await self.audit()


def _notices(log: Log, shift: int) -> bool:
    """Whether the mirror would object to a lock that opened `shift` cycles away from DONE, seen in memory alone."""
    silent = {REGISTER["STATUS"], REGISTER["CYCLES"]}
    accesses = [each for each in log.accesses if each.address & ~3 not in silent]
    try:
        _mirror(Log(accesses, [cycle + shift for cycle in log.done_cycles]))
    except Mismatch:
        return True
    return False


@cocotb.test(timeout_time=60_000 * PERIOD)
async def random_traffic(dut: Any) -> None:
    bench = _Bench(await Host.after_reset(dut))
    await bench.host.enable_interrupt()
    await bench.sit_out_wipe(WIPE_CYCLES, Write(REGISTER["CONFIG"], 0))
    await bench.load()
    await bench.audit()
    await bench.short_runs()
    await bench.long_run()
    log = bench.monitor.log
    assert [_notices(log, shift) for shift in (-1, 0, 1)] == [True, False, True]

    await bench.start(traffic.ENDLESS_ENTRY)
    await bench.storm(20, "START", "WIPE_WORK", "WIPE_ALL")
    await bench.wipe("ABORT", WINDOW["BYTES"])
    await bench.audit()
    await bench.wipe("WIPE_WORK", traffic.code_write(bench.rng))
    await bench.audit()
    await bench.wipe("WIPE_ALL", Write(WINDOW["BYTES"], 0xFFFF_FFFF))
    await bench.read_back()

    mirror = _mirror(log)
    assert not [each for each in product(_KINDS, ("within a wipe", "last in a wipe")) if not mirror.seen[each]]
    assert all(bench.monitor.seen[pattern] for pattern in _PATTERNS)
    cocotb.log.info(f"{bench.monitor.cycle} cycles, {len(log.accesses)} accesses, {mirror.runs} runs")
