"""The C driver on a core with 128 KiB of byte memory, which it sees a page at a time."""

from random import Random

import pytest
from driver_support import Bus, job_for
from host_images import HALT, assert_usable, result, source

from sabrium import _registers
from sabrium._backends.native import Buffer, Program
from sabrium._backends.protocol import Request
from sabrium._native import ffi, lib
from sabrium_compiler import Image
from sabrium_compiler._image import Constants

INDEXED = frozenset({"base", "indexing"})
KEY = Random(0).randbytes(43_088)


def image(*buffers, constants=None):
    return Image((HALT,), buffers, features=INDEXED, constants=constants)


def page(bus):
    return bus.real.read32(bus.real.context, _registers.REG_PAGE)


@pytest.fixture
def bus():
    bus = Bus("agile")
    with bus.open():
        yield bus
        assert page(bus) == 0


def test_inputs_and_constants_cross_pages_and_are_wiped(bus):
    showing = image(
        source("x", 16_376, 21),
        result("y", 16_376, 24),
        result("z", 114_680, 16),
        constants=Constants(114_680, KEY[:13]),
    )
    for _ in range(2):
        assert bus.core.run(showing, {"x": KEY[:21]}) == {"y": KEY[:21] + bytes(3), "z": KEY[:13] + bytes(3)}
    assert bus.core.run(image(result("y", 16_376, 24), result("z", 114_680, 16)), {}) == {
        "y": bytes(24),
        "z": bytes(16),
    }


def test_a_key_of_three_pages_stays_loaded_until_it_is_unloaded(bus):
    key, keeping = Buffer(KEY, key_tag=1), Program(image(source("key", 0, len(KEY))).to_bytes())
    bus.driver.load_key(key)
    bus.writes.clear()
    bus.driver.run(Request(keeping, {"key": key}))
    assert max(bus.writes) < _registers.WINDOW_BYTES

    def end_of_key():
        bus.real.write32(bus.real.context, _registers.REG_PAGE, 2)
        word = bus.peek((len(KEY) - 4) % _registers.WINDOW_BYTES_SIZE)
        bus.real.write32(bus.real.context, _registers.REG_PAGE, 0)
        return word.to_bytes(4, "little")

    assert end_of_key() == KEY[-4:]
    bus.driver.unload_key(key)
    assert end_of_key() == bytes(4)


def test_a_key_under_the_constants_cannot_stay_loaded(bus):
    job = job_for(image(source("key", 0, 16), constants=Constants(8, b"c")), key=Buffer(bytes(16), key_tag=1))
    assert lib.sabrium_run(bus.driver._core, job.native) == lib.SABRIUM_JOB_BAD_KEY


def test_opening_turns_back_a_page_that_a_dead_user_left():
    bus = Bus("agile")
    bus.real.write32(bus.real.context, _registers.REG_STATUS, _registers.STATUS_WAS_RESET)
    bus.real.wait(bus.real.context, 20_000)  # the wipe after reset
    bus.real.write32(bus.real.context, _registers.REG_PAGE, 3)
    assert page(bus) == 3
    with bus.open() as core:
        assert page(bus) == 0
        assert_usable(core)


def test_a_core_without_pages_never_sees_the_register_nor_a_larger_key():
    bus = Bus()
    with bus.open() as core:
        assert_usable(core)
        key = ffi.new("sabrium_input *", (ffi.NULL, data := ffi.new("uint8_t[]", KEY), len(data), 1))
        assert lib.sabrium_load_key(bus.driver._core, key) == lib.SABRIUM_JOB_BAD_KEY
    assert _registers.REG_PAGE not in bus.reads + bus.writes
