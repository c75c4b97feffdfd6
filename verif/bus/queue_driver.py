"""A driver of the job queue, after docs/hardware/job-queue.md, that judges each completion and every burst."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge, with_timeout

from sabrium import _queue_map as queue_map

from .host import PERIOD, Host
from .jobs import REASON, Job, pack, unpack
from .master_monitor import Burst, MasterMonitor, cycle
from .register_map import COMMAND, REGISTER, STATUS
from .system_memory import SystemMemory

DESCRIPTOR_BYTES, COMPLETION_BYTES = 8 * queue_map.DESCRIPTOR_WORDS, 8 * queue_map.COMPLETION_WORDS
COUNTS = 2**16
PATIENCE = 20_000  # cycles

_CODES = {code: name[9:] for name, code in vars(queue_map).items() if name.startswith("JOB_CODE_")}
_PAGE, _TAG_PAGE = 4096, 32
_NO_KEY = (0, 0)


@dataclass
class Ending:
    """`name` is a completion's code, or UNWRITTEN, or DROPPED after a stop or a reset."""

    name: str
    cycle: int
    outcome: int = 0

    @property
    def core(self) -> int:
        return unpack("COMPLETION_OUTCOME", "core", self.outcome)


@dataclass
class _Core:
    """What a core must hold. None, or a missing page, is not known."""

    key: tuple[int, int] | None = _NO_KEY  # its tag and its words
    code_tags: dict[int, int] = field(default_factory=lambda: dict.fromkeys(range(32), 0))


class QueueDriver:
    def __init__(self, host: Host, rng: random.Random) -> None:
        self.host, self.rng, self.dut = host, rng, host.dut
        self.monitor = MasterMonitor(host.dut)
        self.memory = SystemMemory(host.dut, random.Random(rng.random()), self.monitor.busy)
        self.seen: Counter[str] = self.monitor.seen
        self.live: dict[int, Job] = {}
        self.endings: dict[Job, Ending] = {}
        self.numbers: dict[Job, int] = {}
        self._unfed: dict[Job, bytes] = {}
        self._before: dict[Job, dict[str, bytes]] = {}
        self._cores: dict[int, _Core] = {}
        self.base = self.size = self.entries = self.submitted = self.collected = self._free = 0
        cocotb.start_soon(self.monitor.watch())

    @classmethod
    async def after_reset(cls, dut: Any) -> Self:
        SystemMemory.tie_off(dut)
        return cls(await Host.after_reset(dut), random.Random(cocotb.RANDOM_SEED))

    async def get(self, register: str) -> int:
        return int(await self.host.master.read_dword(getattr(queue_map, f"REG_QUEUE_{register}")))

    async def set(self, register: str, value: int) -> None:
        await self.host.master.write_dword(getattr(queue_map, f"REG_QUEUE_{register}"), value)

    async def core_status(self) -> int:
        return int(await self.host.master.read_dword(REGISTER["STATUS"]))

    async def start(self, order: int = 3, first: int | None = None, base: int | None = None, size: int = 2**20) -> None:
        """By default the window lies above 4 GB, with a carry into the high half, and the counts soon wrap."""
        self.base = (self.rng.getrandbits(28) + 2 << 32) - 2 * _PAGE if base is None else base
        self.submitted = self.collected = COUNTS - self.rng.randrange(1, 6) if first is None else first
        self.size, self.entries = size, 2**order
        self._free = self.entries * (DESCRIPTOR_BYTES + COMPLETION_BYTES)
        self._cores = {index: _Core() for index in range(unpack("QUEUE_VERSION", "cores", await self.get("VERSION")))}
        cache, protection = self.monitor.attributes = self.rng.choice((2, 3, 15)), self.rng.randrange(8)
        self.monitor.window = range(self.base, self.base + size)
        setup = pack("QUEUE_SETUP", ring_order=order, cache=cache, protection=protection)
        await self.set("BASE_LOW", self.base % 2**32)
        await self.set("BASE_HIGH", self.base >> 32)
        await self.set("SIZE", size)
        await self.set("SETUP", setup | queue_map.QUEUE_SETUP_INTERRUPTS)
        await self.set("SUBMITTED", self.submitted)
        await self.set("COMMAND", queue_map.QUEUE_ORDER_START_QUEUE)

    def descriptor_place(self, number: int) -> int:
        return number % self.entries * DESCRIPTOR_BYTES

    def completion_place(self, count: int) -> int:
        return self.entries * DESCRIPTOR_BYTES + count % self.entries * COMPLETION_BYTES

    def place(self, job: Job) -> None:
        """No place is used twice, so a burst's address names its job. Some lie across the end of a page."""
        self._before[job] = {name: self.rng.randbytes(len(data)) for name, data in job.results().items()}
        for name, data in (job.sources() | self._before[job]).items():
            padded = data + self.rng.randbytes(-len(data) % 8)
            if name not in job.places:
                start = self._free + 8 * self.rng.randrange(3)
                if self.rng.random() < 0.2:
                    start += -(start + 8 * self.rng.randrange(len(padded) // 8 + 1)) % _PAGE
                job.places[name], self._free = range(start, start + len(padded)), start + len(padded)
            self.memory.write(self.base + job.places[name].start, padded)

    def describe(self, job: Job) -> None:
        """Writes the descriptor, and leaves the doorbell to the caller."""
        if job not in self._before:
            self.place(job)
        start = self.descriptor_place(self.submitted)
        self.memory.write(self.base + start, job.descriptor())
        if job.failing:
            place = job.places.get(job.failing, range(start, start + DESCRIPTOR_BYTES))
            word = self.rng.choice((place[0], place[-8], self.rng.choice(place[::8])))
            self.memory.fail_once(self.base + word, writes=job.failing.startswith("output"))
        self._unfed[job] = (job.message or b"")[job.part :]
        self.live[self.submitted], self.numbers[job] = job, self.submitted
        self.submitted = (self.submitted + 1) % COUNTS

    async def submit(self, jobs: Iterable[Job]) -> None:
        """Serves the queue whenever the descriptor ring is full."""
        for job in jobs:
            while (self.submitted - await self.get("TAKEN")) % COUNTS == self.entries:
                await self.set("SUBMITTED", self.submitted)
                await self.serve()
            self.describe(job)
            if self.rng.random() < 0.5:
                await self.set("SUBMITTED", self.submitted)
        await self.set("SUBMITTED", self.submitted)

    async def run(self, jobs: Iterable[Job] = ()) -> None:
        await self.submit(jobs)
        while self.live:
            await self.serve()

    async def serve(self) -> None:
        await ClockCycles(self.dut.CLK, 2)  # the interrupt takes this long to fall
        if not self.dut.irq.value:
            await with_timeout(RisingEdge(self.dut.irq), PATIENCE * PERIOD)
        if await self.collect() & queue_map.QUEUE_STATUS_HUNGRY:
            await self._feed()

    async def collect(self) -> int:
        status = await self.get("STATUS")
        completed = unpack("QUEUE_STATUS", "completed", status)
        assert (completed - self.collected) % COUNTS <= self.entries, "the completion ring has overflowed"
        while self.collected != completed:
            place = self.completion_place(self.collected)
            self.collected = (self.collected + 1) % COUNTS
            if self.collected == completed and status & queue_map.QUEUE_STATUS_UNWRITTEN:
                number = await self.get("UNWRITTEN") ^ queue_map.QUEUE_UNWRITTEN_VALID
                self._end(self.live.pop(number), Ending("UNWRITTEN", cycle()))
                self._cores = {index: _Core(None, {}) for index in self._cores}
            else:
                self._read_completion(place)
        await self.set("COLLECTED", completed)
        return status

    async def _feed(self) -> None:
        hungry = await self.get("HUNGRY")
        if hungry & queue_map.QUEUE_HUNGRY_VALID:
            job = self.live[unpack("QUEUE_HUNGRY", "job", hungry)]
            part, self._unfed[job] = self._unfed[job][: job.part], self._unfed[job][job.part :]
            self.memory.write(self.base + job.places["message"].start, part)
            await self.set("FEED", pack("QUEUE_FEED", job=self.numbers[job], length=len(part)))

    def bursts_in(self, place: range) -> list[Burst]:
        return [each for each in self.monitor.bursts if each.place.start < place.stop and place.start < each.place.stop]

    def _read_completion(self, place: int) -> None:
        burst = self.bursts_in(range(place, place + COMPLETION_BYTES))[-1]
        assert burst.answered, "a completion was counted before memory had answered"
        entry = self.memory.read(self.base + place, COMPLETION_BYTES)
        self.memory.write(self.base + place, self.rng.randbytes(COMPLETION_BYTES))
        outcome, number = int.from_bytes(entry[:8], "little"), int.from_bytes(entry[:2], "little")
        assert number in self.live, f"job {number} was reported twice, or never given"
        job, ending = (
            self.live.pop(number),
            Ending(_CODES[unpack("COMPLETION_OUTCOME", "code", outcome)], burst.began, outcome),
        )
        self._end(job, ending)
        if ending.name in ("PASSED", "REFUSED"):
            assert unpack("COMPLETION_OUTCOME", "reason", outcome) == REASON * (ending.name == "REFUSED")
            assert unpack("COMPLETION_OUTCOME", "fault", outcome) == 0 and any(entry[8:12])
        elif not job.may_write and "REFUSED" not in job.endings:
            assert not any(entry[8:]), f"job {number} shows counters that are not its own"
        self._check_fetches(job, ending)

    def _end(self, job: Job, ending: Ending) -> None:
        subject = f"job {self.numbers[job]} ({job.program}, {job.failing or job.flipped or job.replaced})"
        assert ending.name in (*job.endings, "DROPPED"), f"{subject} is {ending.name}, not {job.endings}"
        self.endings[job] = ending
        self.seen[ending.name] += 1
        for name, result in job.results().items():
            found, before = self.memory.read(self.base + job.places[name].start, len(result)), self._before[job][name]
            if ending.name == "PASSED":
                assert found == result, f"{subject}: {name} is {found.hex()}, not {result.hex()}"
            elif job.may_write or (ending.name == "DROPPED" and "PASSED" in job.endings):
                assert all(byte in pair for byte, *pair in zip(found, before, result, strict=True)), subject
            else:
                assert found == before, f"{subject} is {ending.name}, but wrote {name}"

    def _check_fetches(self, job: Job, ending: Ending) -> None:
        """Code and a key are fetched exactly if the core lacks them. A failure costs it its key."""
        core, page = self._cores[ending.core], job.entry // _TAG_PAGE
        key = (job.key_tag, job.key_words) if job.key_tag else _NO_KEY
        if ending.name not in ("PASSED", "REFUSED"):
            core.key = _NO_KEY
            core.code_tags.pop(page, None)
            return
        for name, is_known, is_held in (
            ("key", job.key_tag and core.key is not None, core.key == key),
            ("code", page in core.code_tags, job.code_tag and core.code_tags.get(page) == job.code_tag),
        ):
            if is_known:
                fetched = bool(self.bursts_in(job.places[name]))
                assert fetched != bool(is_held), f"job {self.numbers[job]}: its {name} was held and fetched, or neither"
                self.seen[f"{name} {'fetched' if fetched else 'kept'}"] += 1
        core.key, core.code_tags[page] = key, job.code_tag

    async def until_idle(self) -> None:
        while await self.get("STATUS") & queue_map.QUEUE_STATUS_BUSY:
            await ClockCycles(self.dut.CLK, 40)

    async def forget_keys(self) -> None:
        await self.set("COMMAND", queue_map.QUEUE_ORDER_FORGET_KEYS)
        for core in self._cores.values():
            core.key = _NO_KEY

    async def order_stop(self) -> None:
        await self.host.set("COMMAND", COMMAND["ABORT"])

    async def until_stopped(self) -> list[Job]:
        """Gives the jobs that were not reported."""
        while not await self.core_status() & STATUS["DONE"]:
            await ClockCycles(self.dut.CLK, 40)
        assert self.monitor.is_quiet, "the queue has stopped in the middle of a burst"
        assert not await self.collect() & queue_map.QUEUE_STATUS_ACTIVE
        return self._drop()

    async def reset(self) -> list[Job]:
        """Of the queue and memory's port together. Gives the jobs that were not collected."""
        self.dut.RST_N.value = 0
        await ClockCycles(self.dut.CLK, 2)
        self.dut.RST_N.value = 1
        assert await self.get("STATUS") == 0
        return self._drop()

    def _drop(self) -> list[Job]:
        dropped, self.live = list(self.live.values()), {}
        for job in dropped:
            self._end(job, Ending("DROPPED", cycle()))
        self.audit()
        self.monitor.window = range(0)
        return dropped

    def audit(self) -> None:
        """Each burst since the last audit lies in a ring, or in a job's buffer and ended before that job did."""
        assert not self.live
        buffers = [(job, name, place) for job in self.endings for name, place in job.places.items()]
        descriptors = range(self.entries * DESCRIPTOR_BYTES)
        completions = range(descriptors.stop, descriptors.stop + self.entries * COMPLETION_BYTES)
        for burst in self.monitor.bursts:
            ends = (burst.place[0], burst.place[-1])
            if all(end in (completions if burst.writes else descriptors) for end in ends):
                continue
            owners = [
                self.endings[job]
                for job, name, place in buffers
                if all(end in place for end in ends) and name.startswith("output") == burst.writes
            ]
            assert owners, f"{burst} belongs to no job"
            in_time = (end.name == "DROPPED" or (burst.answered or end.cycle) < end.cycle for end in owners)
            assert any(in_time), f"{burst} was not answered before its job's completion"
        self.monitor.bursts.clear()
