"""The C driver's sabrium_submit and its kin, over a bus that the tests can watch and break."""

from random import Random

import pytest
from driver_support import Bus, job_for
from host_images import ENDLESS, constant, echo

from sabrium import _queue_map as queue
from sabrium import _registers
from sabrium._backends.native import text
from sabrium._native import ffi, lib

RINGS, SLOT = 10 * 1024, 44 * 1024


class Rig:
    def __init__(self, build="server", **memory):
        self.bus, self.core, self.kept = Bus(build), ffi.new("sabrium_core *"), []
        self.bus.backend.memory = self.bus.real.memory
        for name, value in memory.items():
            setattr(self.bus.backend.memory, name, value)
        assert lib.sabrium_open(self.core, self.bus.backend) == lib.SABRIUM_OK

    def submit(self, image, **inputs):
        job, ticket = job_for(image, **inputs), ffi.new("sabrium_ticket *")
        self.kept.append((job, ticket))
        assert lib.sabrium_submit(self.core, job.native, ticket) == ticket.result
        return job, ticket

    def outputs(self, submitted):
        job, ticket = submitted
        return job.outcome(lib.sabrium_wait(self.core, ticket), ticket.report)

    def echoes(self, count, length=16):
        data = [Random(number).randbytes(length) for number in range(count)]
        submitted = [self.submit(echo(length), x=each) for each in data]
        assert [self.outputs(each)["y"] for each in submitted] == data
        return [ticket for _, ticket in submitted]


@pytest.fixture
def rigs():
    opened = []
    yield lambda *build, **memory: opened.append(Rig(*build, **memory)) or opened[-1]
    for each in opened:
        lib.sabrium_close(each.core)


@pytest.fixture
def rig(rigs):
    return rigs()


def test_without_a_queue_a_job_ends_as_it_is_submitted(rigs):
    job, ticket = rigs("compact").submit(constant(7, 5))
    assert job.outcome(ticket.result, ticket.report) == {"y": b"\7\0"}
    assert ticket.report.counters.attempts == 3


def test_more_jobs_than_the_queue_holds_use_both_cores_as_the_counts_wrap(rig):
    rig.bus.write(rig.bus.real.context, queue.REG_QUEUE_SUBMITTED, 65_500)
    tickets = rig.echoes(lib.SABRIUM_QUEUE_DEPTH + 20)
    assert {ticket.report.core for ticket in tickets} == {0, 1}
    assert rig.bus.read(rig.bus.real.context, queue.REG_QUEUE_COLLECTED) == 48


def test_room_for_one_job_is_enough(rigs):
    rigs(size=RINGS + SLOT).echoes(3)


@pytest.mark.parametrize("memory", [{"size": RINGS + SLOT - 1}, {"size": 0}, {"bus_address": 2048}], ids=str)
def test_unfit_memory_is_named(rigs, memory):
    assert rigs(**memory).submit(constant(1))[1].result == lib.SABRIUM_CORE_BAD_MEMORY


def test_each_core_runs_the_right_one_of_many_programs(rig):
    random = Random(1)
    programs = [(value, random.choice([2, 3, 40, 200, 500])) for value in range(12)]
    chosen = random.choices(programs, k=60)
    submitted = [rig.submit(constant(*each)) for each in chosen]
    assert [(rig.outputs(each)["y"][0], each[1].report.counters.attempts + 2) for each in submitted] == chosen


def test_a_job_can_be_cancelled_wherever_it_is(rig):
    """Two run, one has been read, and the others are only in the ring."""
    endless = [rig.submit(ENDLESS)[1] for _ in range(5)]
    last = rig.submit(constant(9))
    lib.sabrium_advance(rig.core, 1000)
    assert lib.sabrium_cancel(rig.core, endless[1]) == lib.SABRIUM_RUN_CANCELLED
    assert [each.result for each in endless].count(lib.SABRIUM_PENDING) == 4
    for number in (2, 3, 4, 0):
        assert lib.sabrium_cancel(rig.core, endless[number]) == lib.SABRIUM_RUN_CANCELLED
    assert rig.outputs(last) == {"y": b"\x09\0"}
    assert lib.sabrium_cancel(rig.core, last[1]) == lib.SABRIUM_OK


def test_a_job_that_is_cancelled_in_the_ring_never_runs(rig):
    slow = [rig.submit(constant(value, 900)) for value in range(3)]
    job, ticket = rig.submit(constant(9))
    assert lib.sabrium_cancel(rig.core, ticket) == lib.SABRIUM_RUN_CANCELLED
    assert (ticket.report.counters.cycles, job.native.outputs[0].data[0]) == (0, 0)
    assert [rig.outputs(each)["y"][0] for each in slow] == [0, 1, 2]


def test_closing_cancels(rig):
    tickets = [rig.submit(ENDLESS)[1] for _ in range(4)]
    assert lib.sabrium_close(rig.core) == lib.SABRIUM_OK
    assert {ticket.result for ticket in tickets} == {lib.SABRIUM_RUN_CANCELLED}


def test_a_direct_run_waits_for_the_queue_which_then_starts_again(rig):
    _, earlier = rig.submit(constant(1, 300))
    direct = job_for(constant(2))
    assert direct.outcome(lib.sabrium_run(rig.core, direct.native), None) == {"y": b"\2\0"}
    assert earlier.result == lib.SABRIUM_OK
    rig.echoes(2)


def test_opening_stops_the_queue_that_another_user_left(rig):
    _, abandoned = rig.submit(ENDLESS)
    successor = ffi.new("sabrium_core *")
    assert lib.sabrium_open(successor, rig.bus.backend) == lib.SABRIUM_OK
    job = job_for(constant(3))
    assert job.outcome(lib.sabrium_run(successor, job.native), None) == {"y": b"\3\0"}
    assert lib.sabrium_wait(rig.core, abandoned) == lib.SABRIUM_CORE_MISUSED
    rig.echoes(2)


@pytest.mark.parametrize(("size", "code"), [(RINGS, "OUTSIDE_WINDOW"), (RINGS - 2048, "WRITE_FAILED")])
def test_a_failed_transfer_is_named_even_without_a_completion(rig, size, code):
    rig.bus.write(rig.bus.real.context, queue.REG_QUEUE_SIZE, size)
    rig.bus.loses = lambda address: address == queue.REG_QUEUE_SIZE
    for _, ticket in [rig.submit(constant(value)) for value in range(3)]:
        assert lib.sabrium_wait(rig.core, ticket) == lib.SABRIUM_RUN_TRANSFER_FAILED
        assert text(lib.sabrium_job_code_name(ticket.report.job_code)) == code


def test_a_core_that_goes_silent_ends_its_jobs(rig):
    _, ticket = rig.submit(ENDLESS)
    rig.bus.answer = lambda address, value: 0xFFFFFFFF
    assert lib.sabrium_wait(rig.core, ticket) == lib.SABRIUM_CORE_SILENT
    rig.bus.answer = lambda address, value: value
    rig.echoes(2)


def test_a_queue_that_never_answers_is_given_up(rig):
    rig.echoes(1)
    rig.bus.loses = lambda address: address == queue.REG_QUEUE_SUBMITTED
    job, ticket = job_for(constant(1)), ffi.new("sabrium_ticket *")
    job.native.timeout = 1
    lib.sabrium_submit(rig.core, job.native, ticket)
    rig.core.backend.wait = hurried = ffi.callback(
        "void(void *, uint32_t)", lambda context, cycles: rig.bus.real.wait(context, min(cycles, 32))
    )
    assert lib.sabrium_wait(rig.core, ticket) == lib.SABRIUM_CORE_SILENT
    assert not rig.bus.read(rig.bus.real.context, _registers.REG_STATUS) & _registers.STATUS_RUNNING
    rig.kept.append(hurried)
