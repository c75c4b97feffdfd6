"""The job queue at its two ports, against a memory that stalls and fails. QueueDriver judges every job and burst."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

import cocotb
from cocotb.triggers import ClockCycles

from sabrium import _queue_map as queue_map

from .host import PERIOD
from .jobs import BYTE_MEMORY_WORDS, KEY_WORDS, PROGRAMS, SHARED_WORDS, Job, pack, random_transfers, unpack
from .queue_driver import COMPLETION_BYTES, COUNTS, DESCRIPTOR_BYTES, QueueDriver
from .register_map import COMMAND, FAULT_CODE, STATUS, WINDOW, WIPE_CYCLES
from .system_memory import Hold

_READ = ("code", "key", "input0", "message")
_KEY = 0x8000_0000_0000_0001

_bench = cocotb.test(timeout_time=400_000 * PERIOD)


class _Queue(QueueDriver):
    def job(self, program: str = "digest", ending: str = "PASSED", **changes: Any) -> Job:
        message = self.rng.randbytes(self.rng.randrange(1, 40)) if program.startswith("digest") else None
        job = Job(program, *random_transfers(self.rng), self.rng.choice((0, _KEY, _KEY, 2)), message=message)
        return replace(job, endings=tuple(ending.split()), **changes)

    def fetching(self, ending: str = "PASSED", **changes: Any) -> Job:
        """A job that must read all of its buffers."""
        return self.job(
            "digest", ending, **{"key_tag": self.rng.getrandbits(63) + 3, "code_is_tagged": False} | changes
        )

    def among_others(self, jobs: list[Job], every: int) -> Iterator[Job]:
        """With good jobs between them, and after them, which would find what they left."""
        for index, job in enumerate(jobs, 1):
            yield job
            if index % every == 0:
                yield self.job(key_tag=job.key_tag)
        yield self.job(key_tag=0)

    async def probe_after(self, job: Job) -> None:
        """The next job on this one's core finds no data of it, and has to fetch the key if it failed."""
        await self.until_idle()
        probes = [self.job(key_tag=job.key_tag) for _ in range(self.endings[job].core + 1)]
        await self.run(probes)
        assert self.endings[probes[-1]].core == self.endings[job].core
        await self.until_idle()

    async def run_each_beside_another(self, jobs: list[Job]) -> None:
        await self.until_idle()
        for job in jobs:
            await self.run(self.rng.sample([job, self.job()], 2))
            await self.probe_after(job)

    async def held_at(self, job: Job, buffer: str) -> Hold:
        """Submits a job, and returns once it waits for the last word of a buffer, or of its descriptor."""
        self.place(job)
        last = job.places[buffer][-8] if buffer in job.places else self.descriptor_place(self.submitted) + 120
        hold = self.memory.hold(self.base + last, writes=buffer.startswith("output"))
        await self.submit([job])
        await hold.reached.wait()
        return hold

    async def ignores(self, register: str, value: int) -> None:
        before = await self.get(register)
        await self.host.set("STATUS", STATUS["MISUSE"])
        await self.set(register, value)
        assert await self.core_status() & STATUS["MISUSE"], f"{register} took {value}"
        assert await self.get(register) == before

    async def counts(self) -> tuple[int, int]:
        """Of descriptors taken and of completions, from the last collected one."""
        taken, status = await self.get("TAKEN"), await self.get("STATUS")
        return (taken - self.collected) % COUNTS, (status - self.collected) % COUNTS

    async def assert_first_core_is_blank(self) -> None:
        while await self.core_status() & STATUS["WIPING"]:
            await ClockCycles(self.dut.CLK, 40)
        assert not any(bytes(await self.host.master.read(WINDOW["BYTES"], 8 * SHARED_WORDS)))


@asynccontextmanager
async def _started(dut: Any, *expected: str, **setup: int) -> AsyncIterator[_Queue]:
    """`expected` names what must have happened for the bench to mean something."""
    queue = await _Queue.after_reset(dut)
    await queue.start(**setup)
    yield queue
    queue.audit()
    assert not [event for event in expected if not queue.seen[event]]


def _failing_runs(queue: _Queue) -> list[Job]:
    return [
        queue.job("refuse", "REFUSED"),
        queue.job("fault", "FAULTED"),
        queue.job("spin", "FAULTED", cycles=30),
        queue.job("spin", "TIMED_OUT", timeout=30),
        queue.job("spin", "TIMED_OUT", timeout=30, message=queue.rng.randbytes(600)),
        queue.job("digest", "STARVED", message=None),
        queue.job("digest twice", "STARVED"),
        queue.job("digest", "CANCELLED", flipped={0: queue_map.DESCRIPTOR_HEADER_CANCELLED}),
    ]


def _failing_transfers(queue: _Queue) -> list[Job]:
    return [
        *(queue.fetching("READ_FAILED", failing=buffer) for buffer in ("descriptor", *_READ)),
        queue.fetching("READ_FAILED", failing="message", message=queue.rng.randbytes(700)),
        queue.fetching("WRITE_FAILED", failing="output0", may_write=True),
    ]


def _malformed(queue: _Queue) -> list[Job]:
    """One for each rule, and just past each limit."""
    header, code = queue_map.DESCRIPTOR_HEADER, queue_map.DESCRIPTOR_CODE
    key, tag, message = queue_map.DESCRIPTOR_KEY, queue_map.DESCRIPTOR_KEY_TAG, queue_map.DESCRIPTOR_MESSAGE
    inputs, outputs = queue_map.DESCRIPTOR_INPUTS, queue_map.DESCRIPTOR_OUTPUTS
    continues = queue_map.QUEUE_FORMAT | queue_map.DESCRIPTOR_HEADER_MESSAGE_CONTINUES
    in_parts, too_far = (
        continues | queue_map.DESCRIPTOR_HEADER_HAS_MESSAGE,
        pack("DESCRIPTOR_TRANSFER", address=2047, words=2),
    )
    replacements = [
        {code: pack("DESCRIPTOR_CODE", entry=5, length=0)},
        {code: pack("DESCRIPTOR_CODE", entry=1023, length=2)},
        {key: pack("DESCRIPTOR_TRANSFER", words=BYTE_MEMORY_WORDS + 1)} | dict.fromkeys(range(inputs, outputs), 0),
        {key: pack("DESCRIPTOR_TRANSFER", address=1, words=1)},
        {key: 0},
        {tag: 0},
        {inputs + queue.rng.randrange(4): too_far},
        {outputs + queue.rng.randrange(4): too_far},
        {inputs + queue.rng.randrange(4): pack("DESCRIPTOR_TRANSFER", address=KEY_WORDS - 1, words=1)},
        {header: queue_map.QUEUE_FORMAT},
        {header: continues, message: 0},
        *({header: in_parts, message: pack("DESCRIPTOR_MESSAGE", length=length)} for length in (0, 12, 65536)),
    ]
    unnamed = [(header, 20), (code, 0), (message, 2), (key, 33), (7, queue.rng.randrange(64)), (inputs, 46), (15, 63)]
    return [
        *(queue.job(ending="MALFORMED", key_tag=_KEY, replaced=words) for words in replacements),
        *(queue.job(ending="MALFORMED", flipped={word: 1 << bit}) for word, bit in unnamed),
        *(queue.job(ending="OTHER_FORMAT", flipped={header: bits}) for bits in (1, 0x8000 | 1 << 40)),
    ]


def _at_the_end(queue: _Queue, buffer: str, beyond: int) -> Job:
    job = queue.fetching("OUTSIDE_WINDOW" if beyond else "PASSED", may_write=buffer == "output0")
    length = -(-len((job.sources() | job.results())[buffer]) // 8) * 8
    job.places[buffer] = range(queue.size + beyond - length, queue.size + beyond)
    return job


@_bench
async def a_little_of_everything(dut: Any) -> None:
    stalls = ("ar stalled", "aw stalled", "w stalled", "interleaved reads", "ar ends a page")
    async with _started(dut, *stalls, "code kept", "key kept", "reset in a burst", order=1) as queue:
        failing = [
            queue.job("refuse", "REFUSED"),
            queue.job("spin", "TIMED_OUT", timeout=30, message=queue.rng.randbytes(300)),
            queue.fetching("READ_FAILED", failing="input0"),
            queue.fetching("WRITE_FAILED", failing="output0", may_write=True),
            queue.rng.choice(_malformed(queue)),
            _at_the_end(queue, "key", 8),
        ]
        first = [queue.job(key_tag=_KEY, message=queue.rng.randbytes(length), part=264) for length in (530, 264, 300)]
        await queue.run([*first, *queue.among_others(failing, every=3)])
        await queue.held_at(queue.job(), "input0")
        await queue.reset()


@_bench
async def failed_runs(dut: Any) -> None:
    async with _started(dut) as queue:
        jobs = _failing_runs(queue)
        await queue.run_each_beside_another(jobs)
        faults = ["NO_FAULT", "CALL_UNDERFLOW", "CYCLE_LIMIT", "ABORTED", "ABORTED", "ABORTED", "ABORTED", "NO_FAULT"]
        found = [unpack("COMPLETION_OUTCOME", "fault", queue.endings[job].outcome) for job in jobs]
        assert found == [FAULT_CODE[name] for name in faults]


@_bench
async def error_responses(dut: Any) -> None:
    async with _started(dut) as queue:
        await queue.run_each_beside_another(_failing_transfers(queue))
        # Code that came only in part must not pass for loaded.
        await queue.run([queue.job("refuse", "READ_FAILED", failing="code")])
        await queue.until_idle()
        await queue.run([again := queue.job("refuse", "REFUSED")])
        assert queue.bursts_in(again.places["code"])

        queue.memory.fail_once(queue.base + queue.completion_place(queue.collected) + 8 * queue.rng.randrange(4), True)
        await queue.submit(queue.job(ending="PASSED UNWRITTEN", may_write=True) for _ in range(3))
        await ClockCycles(dut.CLK, 3 * WIPE_CYCLES)
        assert await queue.counts() == (3, 1), "a completion has passed an unwritten one"
        await queue.run()
        assert queue.seen["UNWRITTEN"] == 1


@_bench
async def malformed_descriptors(dut: Any) -> None:
    async with _started(dut) as queue:
        await queue.run(queue.among_others(_malformed(queue), every=5))


@_bench
async def edges_of_the_window(dut: Any) -> None:
    size = 2**32 - 8
    async with _started(dut, "ar ends the window", "aw ends the window", size=2**19 + 8 * 5) as queue:
        for buffer in (*_READ, "output0"):
            await queue.run([_at_the_end(queue, buffer, 0)])
            await queue.run_each_beside_another([_at_the_end(queue, buffer, 8)])
        for register in ("BASE_LOW", "BASE_HIGH", "SIZE", "SETUP"):
            await queue.ignores(register, 0x7000)
        await queue.order_stop()
        await queue.until_stopped()

        # The greatest window, near the top of the address space. A span's end must not wrap to its start.
        await queue.start(base=2**64 - 2**33, size=size)
        await queue.run([_at_the_end(queue, "output0", 0)])
        await queue.run([queue.fetching("OUTSIDE_WINDOW", places={"key": range(size, size + 8 * KEY_WORDS)})])
        await queue.order_stop()
        await queue.until_stopped()

        # The window ends within the completion ring, and then within the descriptor.
        for size in (DESCRIPTOR_BYTES + COMPLETION_BYTES - 8, DESCRIPTOR_BYTES - 8):
            await queue.start(order=0, size=size)
            await queue.run([queue.job(ending="UNWRITTEN")])
            await queue.order_stop()
            await queue.until_stopped()


@_bench
async def longest_transfers(dut: Any) -> None:
    async with _started(dut, "ar ends a page", "aw ends a page", "data before its address") as queue:
        whole = [(0, queue.rng.randbytes(8 * BYTE_MEMORY_WORDS))]
        everything: dict[str, Any] = {"key_tag": 0, "outputs": [range(BYTE_MEMORY_WORDS)]}
        await queue.run([queue.job("halt", inputs=whole, **everything), queue.job(message=queue.rng.randbytes(4100))])
        await queue.until_idle()
        await queue.run([queue.job("halt", **everything)])


@_bench
async def messages(dut: Any) -> None:
    async with _started(dut) as queue:
        randbytes = queue.rng.randbytes
        # The core's queue holds 252 bytes, and the feeder counts differently from 256 on.
        await queue.run(queue.job(message=randbytes(length)) for length in (*range(9), *range(247, 258)))
        parts = [(8, 8), (8, 29), (16, 48), *((264, 264 + rest) for rest in (1, 2, 3, 4, 262, 263))]
        await queue.run(queue.job(message=randbytes(length), part=part, timeout=100) for part, length in parts)

        # Its patience does not run out while it is hungry, and another job's part does not feed it.
        await queue.submit([hungry := queue.job(message=randbytes(20), part=8, timeout=100)])
        await ClockCycles(dut.CLK, 2 * WIPE_CYCLES)
        await queue.set("FEED", pack("QUEUE_FEED", job=queue.numbers[hungry] ^ 0x8000, length=3))
        await queue.run()
        # What a program does not read must not reach the next.
        await queue.run(queue.among_others([queue.job("halt", message=randbytes(900)) for _ in range(2)], every=2))


@_bench
async def tags(dut: Any) -> None:
    async with _started(dut, "code kept", "key kept", "code fetched", "key fetched") as queue:
        before = [
            queue.job(key_tag=_KEY),
            queue.job(key_tag=_KEY),
            queue.job(key_tag=_KEY, key_words=2),
            queue.job(key_tag=1),
            queue.job(key_tag=0, code_is_tagged=False),
            queue.job(key_tag=_KEY),
            queue.job("refuse", "REFUSED", key_tag=_KEY),
            queue.job(key_tag=_KEY),
        ]
        for job in before:
            await queue.run([job])
            await queue.until_idle()
        await queue.forget_keys()
        await queue.probe_after(before[-1])
        assert {ending.core for ending in queue.endings.values()} == {0}
        assert queue.seen["key kept"] == 3


@_bench
async def cancellations(dut: Any) -> None:
    async with _started(dut) as queue:
        for buffer in ("descriptor", *_READ):
            hold = await queue.held_at(job := queue.fetching("CANCELLED"), buffer)
            await queue.set("CANCEL", queue.numbers[job])
            hold.released = True
            await queue.run()
            await queue.probe_after(job)

        # One runs, one is hungry, one waits for a core and one is not yet read. The last is left alone.
        endless = [
            queue.job("spin", "CANCELLED", timeout=2**31),
            queue.job(ending="CANCELLED", message=bytes(9), part=8),
        ]
        waiting, unread = queue.job(ending="CANCELLED"), queue.job(ending="CANCELLED")
        await queue.submit([*endless, waiting, unread, queue.job()])
        await ClockCycles(dut.CLK, 2 * WIPE_CYCLES)
        assert await queue.counts() == (3, 0)
        unread.flipped = {0: queue_map.DESCRIPTOR_HEADER_CANCELLED}
        queue.memory.write(queue.base + queue.descriptor_place(queue.numbers[unread]), unread.descriptor())
        for job in (unread, waiting, *endless):
            await queue.set("CANCEL", queue.numbers[job])
        await queue.run()

        # As it stores its outputs.
        await queue.until_idle()
        job = queue.job("halt", "CANCELLED", outputs=[range(1), range(400), range(1)], may_write=True)
        hold = await queue.held_at(job, "output0")
        await queue.set("CANCEL", queue.numbers[job])
        hold.released = True
        await queue.run()
        await queue.probe_after(job)
        assert not queue.bursts_in(job.places["output2"])


@_bench
async def late_trouble(dut: Any) -> None:
    async with _started(dut) as queue:
        # The core has faulted, and wipes itself.
        await queue.until_idle()
        hold = await queue.held_at(job := queue.job("fault", "FAULTED"), "input0")
        hold.released = True
        await ClockCycles(dut.CLK, WIPE_CYCLES // 2)
        await queue.set("CANCEL", queue.numbers[job])
        await queue.run()

        # In each cycle around memory's last answer. A job that fails must lose its key, which the next then fetches.
        queue.memory.stalls = False
        for delay in range(5):
            await queue.until_idle()
            job = queue.job("halt", "PASSED CANCELLED", key_tag=_KEY, outputs=[range(2)], may_write=True)
            hold = await queue.held_at(job, "output0")
            await ClockCycles(dut.CLK, 8)
            hold.released = True
            await ClockCycles(dut.CLK, delay)
            await queue.set("CANCEL", queue.numbers[job])
            await queue.run()
            if queue.endings[job].name == "CANCELLED":
                await queue.probe_after(job)


@_bench
@cocotb.parametrize(order=[0, 2])
async def full_rings(dut: Any, order: int) -> None:
    async with _started(dut, order=order, first=COUNTS - 2) as queue:
        entries = queue.entries
        await queue.ignores("SUBMITTED", (queue.submitted + entries + 1) % COUNTS)
        # Nothing is collected, until each core has a job to report and the dispatcher has one more.
        for _ in range(2 * entries + 3):
            while (queue.submitted - await queue.get("TAKEN")) % COUNTS == entries:
                await ClockCycles(dut.CLK, 40)
            await queue.submit([queue.job("halt", key_tag=0)])
        await ClockCycles(dut.CLK, 2 * WIPE_CYCLES)
        assert await queue.counts() == (entries + 3, entries)
        for register, count in (("SUBMITTED", queue.submitted), ("COLLECTED", queue.collected)):
            await queue.ignores(register, (count - 1) % COUNTS)
            await queue.ignores(register, (count + (1 if register == "SUBMITTED" else entries + 1)) % COUNTS)
        await queue.run()
        assert len(queue.endings) == 2 * entries + 3


async def _again(queue: _Queue, dropped: list[Job]) -> None:
    """A queue that starts anew runs nothing by itself, and has forgotten its code and its keys."""
    await queue.assert_first_core_is_blank()
    await queue.start(base=queue.base + 2**21, first=queue.submitted)
    await queue.run(replace(job, places={}) for job in dropped[:2])


@_bench
@cocotb.parametrize(buffer=["descriptor", "input0", "output0"])
async def stop(dut: Any, buffer: str) -> None:
    async with _started(dut) as queue:
        await queue.run([queue.job(key_tag=_KEY), queue.job(key_tag=_KEY)])
        await queue.submit([queue.job(key_tag=_KEY, message=bytes(9), part=8)])
        await ClockCycles(dut.CLK, WIPE_CYCLES)
        hold = await queue.held_at(queue.job(key_tag=_KEY), buffer)
        await queue.submit([queue.job(key_tag=_KEY)])
        await queue.order_stop()
        await ClockCycles(dut.CLK, 3 * WIPE_CYCLES)
        assert await queue.core_status() & STATUS["RUNNING"], "the queue has stopped before memory's answer"
        hold.released = True
        dropped = await queue.until_stopped()
        assert len(dropped) == 3
        await _again(queue, dropped)


@_bench
async def stop_with_a_full_ring_and_start_over_a_run(dut: Any) -> None:
    async with _started(dut, order=0) as queue:
        await queue.until_idle()
        for _ in range(3):
            await queue.submit([queue.job(key_tag=0)])
            await ClockCycles(dut.CLK, WIPE_CYCLES)
        await queue.order_stop()
        dropped = await queue.until_stopped()
        assert len(dropped) == 2
        await queue.host.master.write(WINDOW["BYTES"], queue.rng.randbytes(8 * SHARED_WORDS))
        await queue.host.load(0, PROGRAMS["spin"])
        await queue.host.set("COMMAND", COMMAND["START"])
        await queue.start(base=0)
        await queue.run(replace(job, places={}) for job in dropped)


@_bench
@cocotb.parametrize(buffer=["input0", "output0"])
async def reset(dut: Any, buffer: str) -> None:
    async with _started(dut, "reset in a burst") as queue:
        await queue.run([queue.job(key_tag=_KEY), queue.job(key_tag=_KEY)])
        await queue.submit([queue.job(key_tag=_KEY, message=queue.rng.randbytes(3000))])
        job = queue.job("halt", key_tag=_KEY, inputs=[(8, queue.rng.randbytes(800))], outputs=[range(200)])
        queue.place(job)
        await queue.submit([job])
        while len(queue.bursts_in(job.places[buffer])) < 2:
            await ClockCycles(dut.CLK, 3)
        await _again(queue, await queue.reset())


@_bench
async def random_mixture(dut: Any) -> None:
    async with _started(dut, order=cocotb.RANDOM_SEED % 4) as queue:
        rng = queue.rng
        failing = [*_failing_runs(queue), *_failing_transfers(queue), *rng.sample(_malformed(queue), 3)]
        good = [
            queue.job(message=rng.randbytes(rng.randrange(64, 600)), part=rng.choice((0, 0, 64))) for _ in range(14)
        ]
        for job in rng.sample([*failing, *good], len(failing) + len(good)):
            await queue.submit([job])
            if rng.random() < 0.3 and queue.live:
                victim = rng.choice(list(queue.live.values()))
                victim.endings, victim.may_write = (
                    (*victim.endings, "CANCELLED"),
                    "PASSED" in victim.endings or victim.may_write,
                )
                await queue.set("CANCEL", queue.numbers[victim])
        await queue.run()
