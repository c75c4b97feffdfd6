"""The C driver on the simulated core, through a bus that the tests can watch and break."""

import io
import random
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from driver_support import Bus, job_for, request_for
from host_images import ENDLESS, HALT, HASH_MESSAGE, SPIN, assert_usable, digest_of, echo, result, source

import sabrium
from sabrium import _registers
from sabrium._backends.job import Job
from sabrium._backends.native import Buffer
from sabrium._native import ffi, lib
from sabrium_compiler import Image
from sabrium_compiler.isa import encode

DRIVER = Path(__file__).parents[1] / "driver"


@pytest.fixture
def bus():
    bus = Bus()
    with bus.open():
        yield bus
    assert bus.closed


@pytest.mark.parametrize(
    ("register", "value", "cause"),
    [
        ("REG_IDENTITY", 0, "not a Sabrium core"),
        ("REG_IDENTITY", 0xFFFFFFFF, "does not respond"),
        ("REG_VERSION", 0x0000_0001, "older than this driver needs"),
        ("REG_VERSION", 0x0001_0000, "older than this driver needs"),
        ("REG_VERSION", 0x0000_0009, "older than this driver needs"),
        ("REG_VERSION", 0x0009_0000, "older than this driver needs"),
    ],
)
def test_a_strange_device_is_refused_untouched(register, value, cause):
    bus = Bus()
    bus.answer = lambda address, real: value if address == getattr(_registers, register) else real
    with pytest.raises(sabrium.BackendError, match=cause):
        bus.open()
    assert bus.writes == []
    assert bus.closed


def test_programs_stay_resident_until_the_oldest_must_go(bus):
    assert [bus.loads(value, 300) for value in (1, 2, 3, 1, 2, 3)] == [True] * 3 + [False] * 3
    assert [bus.loads(value, 300) for value in (4, 2, 3, 4, 1)] == [True, False, False, False, True]


def test_a_program_that_fills_the_memory_stays_resident(bus):
    assert [bus.loads(1, 1024), bus.loads(1, 1024), bus.loads(2, 2), bus.loads(1, 1024)] == [True, False, True, True]


def test_any_order_of_programs_runs_the_right_one(bus):
    lengths = [2, 3, 100, 255, 256, 511, 512, 1022, 1023]
    choices = random.Random(1).choices(range(len(lengths)), [8, 8, 8, 6, 6, 3, 3, 1, 1], k=60)
    assert {bus.loads(choice, lengths[choice]) for choice in choices} == {True, False}


def test_a_program_cannot_run_into_its_neighbour(bus):
    endless_tail = Image((encode("attempt"),))
    for _ in range(2):
        with pytest.raises(sabrium.Fault, match="ILLEGAL_INSTRUCTION at instruction 1"):
            bus.core.run(endless_tail, {})
        bus.core.run(Image((HALT,)), {})


def test_outputs_are_not_read_without_the_pass_flag(bus):
    bus.answer = lambda address, real: real & ~_registers.STATUS_PASS if address == _registers.REG_STATUS else real
    with pytest.raises(sabrium.Refused, match="no reason"):
        bus.core.run(echo(8), {"x": bytes(8)})
    assert max(bus.reads) < _registers.WINDOW_BYTES


def test_a_program_that_never_ends_is_stopped(bus):
    assert_usable(bus.core)  # so that the next program does not start at address 0
    request = replace(request_for(Image((encode("attempt"), encode("attempt"), SPIN))), timeout=10_000)
    with pytest.raises(sabrium.Timeout, match="did not end in time") as timeout:
        bus.driver.run(request)
    report = lib.sabrium_last_run(bus.driver._core)
    assert (report.fault, report.fault_address, timeout.value.address) == (_registers.FAULT_CODE_ABORTED, 2, 2)
    assert_usable(bus.core)


def test_a_timeout_names_no_place_if_the_abort_found_no_run(bus):
    bus.answer = lambda address, real: 0 if address == _registers.REG_FAULT else real
    with pytest.raises(sabrium.Timeout) as timeout:
        bus.driver.run(replace(request_for(ENDLESS), timeout=10_000))
    assert timeout.value.address is None


def test_a_wipe_that_never_ends_is_reported(bus):
    bus.answer = lambda address, real: real | _registers.STATUS_WIPING if address == _registers.REG_STATUS else real
    with pytest.raises(sabrium.BackendError, match="does not respond"):
        bus.core.run(echo(8), {"x": bytes(8)})
    bus.answer = lambda address, real: real
    assert_usable(bus.core)


def test_a_bus_that_dies_while_outputs_are_read_gives_out_nothing(bus):
    bus.answer = lambda address, real: 0xFFFFFFFF if _registers.WINDOW_BYTES + 8196 in bus.reads else real
    job = job_for(echo(8), x=b"a secret")
    assert lib.sabrium_run(bus.driver._core, job.native) == lib.SABRIUM_CORE_SILENT
    assert ffi.buffer(job.native.outputs.data, 8)[:] == bytes(8)
    bus.answer = lambda address, real: real
    assert_usable(bus.core)


def test_a_bus_that_stops_writing_cannot_pass_a_job_on_the_last_ones_flag(bus: Bus) -> None:
    """The job has no outputs, like a verification. From the first one's end on, STATUS keeps showing PASS."""
    bus.loses = lambda address: _registers.REG_CYCLES in bus.reads
    for job in job_for(Image((HALT,))), job_for(ENDLESS):
        assert lib.sabrium_run(bus.driver._core, job.native) == lib.SABRIUM_CORE_MISUSED
    bus.loses = lambda address: False
    assert_usable(bus.core)


def test_a_fault_that_a_reset_has_cleared_is_reported_as_the_reset(bus: Bus) -> None:
    def as_after_a_reset(address: int, real: int) -> int:
        if address == _registers.REG_STATUS and _registers.REG_FAULT in bus.reads:
            return real | _registers.STATUS_WAS_RESET
        return 0 if address == _registers.REG_FAULT else real

    bus.answer = as_after_a_reset
    with pytest.raises(sabrium.BackendError, match="was reset"):
        bus.core.run(Image((0,)), {})
    bus.answer = lambda address, real: real
    assert_usable(bus.core)


def test_results_keep_their_numbers() -> None:
    groups = {
        0x00: "OK PENDING",
        0x10: "RUN_REFUSED RUN_FAULT RUN_TIMEOUT RUN_STARVED RUN_MESSAGE_FAILED RUN_NOT_STARTED "
        "RUN_CANCELLED RUN_TRANSFER_FAILED",
        0x20: "JOB_MISSING_BUFFER JOB_UNKNOWN_BUFFER JOB_REPEATED_BUFFER JOB_WRONG_LENGTH JOB_UNREAD_MESSAGE "
        "JOB_BAD_KEY JOB_MISSING_FEATURE JOB_BAD_CONTEXT JOB_NO_RANDOMNESS JOB_NO_VAULT JOB_NO_SLOT_TAG "
        "JOB_KEY_NOT_OPEN JOB_NO_FREE_SLOT",
        0x30: "IMAGE_FOREIGN IMAGE_OTHER_FORMAT IMAGE_OTHER_ISA IMAGE_WRONG_SIZE IMAGE_BAD_CHECKSUM IMAGE_BAD_HEADER "
        "IMAGE_BAD_BUFFER IMAGE_BAD_REASON",
        0x40: "CORE_FOREIGN CORE_OTHER_VERSION CORE_SILENT CORE_MISUSED CORE_RESET CORE_BAD_MEMORY CORE_GARBLED",
        0x50: "LIST_LOCKED LIST_FULL",
    }
    released = {n: f"SABRIUM_{name}" for first, names in groups.items() for n, name in enumerate(names.split(), first)}
    assert ffi.typeof("sabrium_result").elements == released


def test_an_access_that_the_core_ignored_is_reported(bus):
    bus.real.write32(bus.real.context, 0x3FFC, 0)
    with pytest.raises(sabrium.BackendError, match="ignored an access"):
        bus.core.run(echo(8), {"x": bytes(8)})
    assert_usable(bus.core)


def test_starting_a_job_abandons_the_last(bus):
    job = job_for(ENDLESS)
    assert lib.sabrium_poll(bus.driver._core) == lib.SABRIUM_RUN_NOT_STARTED
    assert lib.sabrium_start(bus.driver._core, job.native) == lib.SABRIUM_PENDING
    assert_usable(bus.core)


@pytest.mark.parametrize(
    ("inputs", "expected", "culprit"),
    [
        ([], "MISSING_BUFFER", b"x"),
        ([("x", 7)], "WRONG_LENGTH", b"x"),
        ([("x", 8), ("x", 8)], "REPEATED_BUFFER", b"x"),
        ([("x", 8), ("y", 8)], "UNKNOWN_BUFFER", b"y"),
    ],
)
def test_c_callers_inputs_are_checked_before_the_bus_is_touched(bus, inputs, expected, culprit):
    job, data = job_for(echo(8)), ffi.new("uint8_t[8]")
    names = [ffi.new("char[]", name.encode()) for name, _ in inputs]
    array = ffi.new("sabrium_input[]", [(name, data, size) for name, (_, size) in zip(names, inputs, strict=True)])
    job.native.inputs, job.native.input_count = array, len(inputs)
    bus.writes.clear()
    assert lib.sabrium_run(bus.driver._core, job.native) == getattr(lib, f"SABRIUM_JOB_{expected}")
    assert ffi.string(lib.sabrium_last_run(bus.driver._core).buffer) == culprit
    assert bus.writes == []


def test_a_message_is_its_bytes_then_its_stream(bus):
    request = replace(request_for(HASH_MESSAGE), message=io.BytesIO(b"and tail"), prefix=b"head " * 99)
    assert bus.driver.run(request) == digest_of(b"head " * 99 + b"and tail")

    job = Job(replace(request_for(Image((HALT,))), prefix=b"head"))
    assert lib.sabrium_run(bus.driver._core, job.native) == lib.SABRIUM_JOB_UNREAD_MESSAGE


def test_no_copy_of_an_input_output_or_message_stays_with_the_driver(bus, monkeypatch):
    request = request_for(echo(8), x=b"a secret")
    job = Job(request)
    monkeypatch.setattr("sabrium._backends.driver.Job", lambda each: job if each is request else Job(each))
    assert bus.driver.run(request) == {"y": b"a secret"}
    assert ffi.buffer(job.native.inputs.data, 8)[:] == ffi.buffer(job.native.outputs.data, 8)[:] == bytes(8)
    bus.core.run(HASH_MESSAGE, {}, b"a secret")
    assert b"a secret" not in ffi.buffer(bus.driver._core)[:]


def test_a_loaded_key_is_sent_again_only_after_something_wiped_it(bus):
    key = Buffer(b"thirteen byte", key_tag=1)

    def sends():
        bus.writes.clear()
        assert bus.driver.run(request_for(echo(13), x=key)) == {"y": b"thirteen byte"}
        return _registers.WINDOW_BYTES in bus.writes

    assert [sends(), sends()] == [True, False]
    bus.driver.unload_key(Buffer(b"some other key", key_tag=2))
    assert not sends()
    assert bus.core.run(Image((HALT,), (result("y", 0, 16),)), {}) == {"y": bytes(16)}
    assert [sends(), sends()] == [True, False]
    with pytest.raises(sabrium.Fault):
        bus.driver.run(request_for(Image((0,), (source("x", 0, 13),)), x=key))
    assert bus.peek(0) == 0
    assert sends()


def test_unloading_or_replacing_a_key_wipes_it(bus):
    long, short = Buffer(b"\xff" * 64, key_tag=1), Buffer(b"\1" * 4, key_tag=2)
    bus.driver.load_key(long)
    assert bus.peek(60) == 0xFFFFFFFF
    bus.driver.load_key(short)
    assert (bus.peek(0), bus.peek(4), bus.peek(60)) == (0x01010101, 0, 0)
    bus.driver.unload_key(short)
    assert bus.peek(0) == 0


@pytest.mark.parametrize("buffers", [(source("x", 8, 16),), (source("x", 0, 16), result("y", 8, 8))])
def test_a_key_must_have_the_start_of_memory_to_itself(bus, buffers):
    with pytest.raises(sabrium.InvalidInput, match="a place of its own"):
        bus.driver.run(request_for(Image((HALT,), buffers), x=Buffer(bytes(16), key_tag=1)))


def test_the_driver_needs_no_operating_system(tmp_path):
    linked = tmp_path / "driver.o"
    flags = ["-std=c99", "-ffreestanding", "-fno-stack-protector", "-fno-pic", "-nostdlib", "-r"]
    subprocess.run(["cc", *flags, f"-I{DRIVER / 'include'}", *DRIVER.glob("*.c"), "-o", linked], check=True)
    undefined = subprocess.run(["nm", "-u", "-j", linked], capture_output=True, text=True, check=True).stdout.split()
    assert set(undefined) <= {"memcmp", "memcpy", "memset", "strcmp"}
