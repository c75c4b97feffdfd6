"""Core.run, and the life of a core, on every back end."""

import gc
import io
import itertools
import os
import pickle
import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from host_images import ENDLESS, HALT, HASH_MESSAGE, assert_usable, constant, digest_of, echo, result, source

import sabrium
from sabrium._backends import power_up
from sabrium._backends.driver import Driver
from sabrium_compiler import Image, Target
from sabrium_compiler.isa import encode


class Reader:
    def __init__(self, read):
        self.read = read


@pytest.mark.parametrize("length", [0, 1, 2, 3, 4, 5, 8191, 8192])
def test_inputs_and_outputs_of_any_length(core, length):
    data = random.Random(length).randbytes(length)
    assert core.run(echo(length), {"x": data}) == {"y": data}


@pytest.mark.parametrize("data", [bytearray(b"abcd"), memoryview(b"a.b.c.d.")[::2], memoryview(b"abcd").cast("I")])
def test_any_bytes_like_input(core, data):
    assert core.run(echo(4).to_bytes(), {"x": data}) == {"y": b"abcd"}


@pytest.mark.parametrize(
    ("image", "inputs", "options", "cause"),
    [
        (echo(4), {}, {}, r"input 'x' \(4 bytes\) is missing"),
        (echo(4), {"x": b"abc"}, {}, "'x' must be 4 bytes, not 3"),
        (echo(4), {"x": "abcd"}, {}, "'x' must be bytes, not str"),
        (echo(4), {"x": 4}, {}, "'x' must be bytes, not int"),
        (echo(4), {"x": b"abcd", "y": b"abcd"}, {}, "no input named 'y'; it takes x"),
        (echo(4), [b"abcd"], {}, "must be a mapping"),
        (echo(4), {"x": b"abcd"}, {"message": b""}, "reads no message"),
        (echo(4), {"x": b"abcd"}, {"cycle_limit": 2**32}, "cycle limit must be"),
        (HASH_MESSAGE, {}, {}, "reads a message, but none"),
        (HASH_MESSAGE, {}, {"message": "text"}, "bytes or a binary file, not str"),
        (HASH_MESSAGE, {}, {"message": io.StringIO()}, "text mode"),
        (HASH_MESSAGE, {}, {"message": Reader(lambda size: None)}, "must be bytes, not NoneType"),
        (HASH_MESSAGE, {}, {"message": Reader(lambda size: bytes(size + 1))}, "bytes when asked for"),
        ("program.img", {}, {}, "must be an Image or bytes, not str"),
    ],
)
def test_bad_arguments_are_named(core, image, inputs, options, cause):
    with pytest.raises(sabrium.InvalidInput, match=cause):
        core.run(image, inputs, **options)
    assert_usable(core)


@pytest.mark.parametrize("length", [0, 1, 2, 3, 4, 247, 248, 251, 252, 253, 256, 1023, 1024, 1025, 5000])
def test_a_message_gives_one_result_however_it_is_read(core, length):
    message = random.Random(length).randbytes(length)
    file, sizes = io.BytesIO(message), itertools.cycle([1, 2, 3, 7, 1000])
    trickle = Reader(lambda size: file.read(min(size, next(sizes))))
    runs = [(core.run(HASH_MESSAGE, {}, each), core.last_run) for each in (message, io.BytesIO(message), trickle)]
    assert [outputs for outputs, _ in runs] == [digest_of(message)] * 3
    assert len({(counters.cycles, counters.message_wait) for _, counters in runs}) == 1


def test_a_short_message_never_waits(core):
    core.run(HASH_MESSAGE, {}, bytes(251))
    assert core.last_run.message_wait == 0


def test_a_program_may_end_before_its_message_does(core):
    image = Image((HALT,), reads_message=True)
    assert core.run(image, {}, Reader(bytes)) == {}
    assert_usable(core)


def test_a_program_that_wants_a_second_message_is_stopped(core):
    words = (encode("begin"), encode("absorb.message"), encode("absorb.message"), HALT)
    with pytest.raises(sabrium.Timeout, match="after the message's end"):
        core.run(Image(words, reads_message=True), {}, b"only one")
    assert_usable(core)


@pytest.mark.parametrize("good_reads", [0, 3])
@pytest.mark.parametrize("error", [OSError("disk on fire"), KeyboardInterrupt()])
def test_an_exception_from_the_message_file_reaches_the_caller(core, good_reads, error):
    reads = itertools.count()

    def read(size):
        if next(reads) == good_reads:
            raise error
        return bytes(size)

    with pytest.raises(type(error)) as caught:
        core.run(HASH_MESSAGE, {}, Reader(read))
    assert caught.value is error
    assert_usable(core)


def test_errors_caught_in_reference_cycles_can_be_collected(core):
    def fail(size):
        raise OSError("gone")

    def leave_a_cycle(image, message):
        try:
            core.run(image, {"x": bytearray(8)}, message)
        except (OSError, sabrium.Fault) as error:
            cycle = [error]  # through the traceback, which holds this frame
            return len(cycle)

    buffers = (source("x", 0, 8), result("y", 8, 8))
    assert leave_a_cycle(Image(HASH_MESSAGE.words, buffers, reads_message=True), Reader(fail))
    assert leave_a_cycle(Image((0,), buffers), None)
    assert gc.collect() > 0
    assert_usable(core)


def test_a_message_file_cannot_reenter_the_core(core):
    for intrusion in (lambda size: assert_usable(core), lambda size: core.close()):
        with pytest.raises(sabrium.Error, match="within one of its own runs"):
            core.run(HASH_MESSAGE, {}, Reader(intrusion))
    assert_usable(core)


def test_a_refusal_gives_its_reason_and_its_cycles(core):
    words = (encode("compare", source=0, target=8, length=8, flag=1), encode("refuse", flag=1, value=2), HALT)
    image = Image(words, (source("a", 0, 8), source("b", 8, 8)), ("unused", "they differ: é"))
    assert core.run(image, {"a": b"12345678", "b": b"12345678"}) == {}
    with pytest.raises(sabrium.Refused) as caught:
        core.run(image, {"a": b"12345678", "b": b"12345679"})
    assert caught.value.reason == "they differ: é"
    assert core.last_run.cycles > 0


def test_a_fault_is_named_and_placed_within_its_image(core):
    core.run(constant(1, instructions=9), {})
    with pytest.raises(sabrium.Fault) as caught:
        core.run(Image((encode("attempt"), encode("attempt"), encode("return"))), {})
    fault = pickle.loads(pickle.dumps(caught.value))
    assert (fault.code, fault.address) == ("CALL_UNDERFLOW", 2)
    assert str(fault) == "fault CALL_UNDERFLOW at instruction 2: a return found the call stack empty"
    assert_usable(core)


def test_a_cycle_limit_stops_a_program_and_does_not_linger(core):
    with pytest.raises(sabrium.Fault, match="CYCLE_LIMIT"):
        core.run(ENDLESS, {}, cycle_limit=100)
    core.run(constant(1, instructions=200), {})
    assert core.last_run.cycles > 100


def test_nothing_of_one_run_is_left_for_the_next(core):
    core.run(echo(8192), {"x": b"\xff" * 8192})
    assert core.run(Image((HALT,), (result("all", 0, 16384),)), {}) == {"all": bytes(16384)}


def test_ctrl_c_stops_a_run_and_spares_the_core(backend):
    with sabrium.open(backend) as core:
        previous = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            sabrium.open(backend).close()  # starting a simulator must leave the handler in place
            interrupt = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
            with pytest.raises(KeyboardInterrupt):
                core.run(Image(ENDLESS.words, reads_message=True), {}, Reader(lambda size: interrupt.start() or b""))
        finally:
            signal.signal(signal.SIGINT, previous)
        assert_usable(core)


def test_threads_share_several_cores(backend):
    messages = [bytes([number]) * (300 + number) for number in range(12)]
    with sabrium.open(backend) as first, sabrium.open(backend) as second, ThreadPoolExecutor(4) as pool:
        cores = itertools.cycle([first, second])
        runs = [pool.submit(next(cores).run, HASH_MESSAGE, {}, io.BytesIO(message)) for message in messages]
        assert [run.result() for run in runs] == list(map(digest_of, messages))


def test_closing_a_core_affects_no_other(backend):
    first, second = sabrium.open(backend), sabrium.open(backend)
    first.close()
    first.close()
    with pytest.raises(sabrium.BackendError, match="closed"):
        assert_usable(first)
    with second:
        assert_usable(second)


@pytest.mark.parametrize("backend", ["verilator", "bluesim"], indirect=True)
def test_counters_are_the_same_on_every_simulator(backend):
    def counters(name):
        with sabrium.open(name) as core:
            core.run(HASH_MESSAGE, {}, bytes(2000))
            return core.last_run

    measured = counters(backend)
    assert measured == counters("verilator")
    assert 0 < measured.stream_busy <= measured.cycles + measured.message_wait
    assert measured.bus_cycles > 0
    assert measured.wipe_cycles > 512


@pytest.mark.parametrize("build", [name for name, target in Target.all().items() if target.port == "axi"])
def test_a_wipe_takes_little_more_than_its_sweep(build):
    """Over SPI, the command and one look at STATUS take longer than the sweep."""
    with sabrium.Core(Driver(power_up("verilator", build)), "verilator", build, dual_issue=True) as core:
        core.run(HASH_MESSAGE, {}, b"")
        assert 512 < core.last_run.wipe_cycles <= 560


@pytest.mark.parametrize("seed", ["1", "2", "3"])
def test_the_core_starts_from_any_power_up_state(monkeypatch, seed):
    monkeypatch.setenv("SABRIUM_POWER_UP_SEED", seed)
    with sabrium.open() as core:
        assert_usable(core)
