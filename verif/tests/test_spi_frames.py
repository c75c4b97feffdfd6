"""Single frames at the pins of each build with an SPI port: their format, and each trouble at each of their bits."""

from contextlib import closing
from random import Random

import pytest
from bare_core import MAP
from host_ports import builds_with_port
from spi_wire import BITS, DESELECTED, TROUBLES, Wire, digits, frame

from sabrium._native import ffi, lib

pytestmark = [
    pytest.mark.each_build,
    pytest.mark.without_base,
    pytest.mark.parametrize("build", builds_with_port("spi")),
]

BYTES = MAP["WINDOW_BYTES"]
# The bits of a frame of one word.
HEADER, OPENING, SLOT, CLOSING = range(48), range(48, 56), range(56, 104), range(104, 112)
FRAME = range(112)


@pytest.fixture
def wire(build):
    with closing(Wire(build)) as wire:
        yield wire


def must_fail(trouble, at, writes):
    """Elsewhere a trouble may strike a bit that nobody reads, or change nothing."""
    if trouble == "flipped MOSI":
        return at in HEADER or (writes and at in SLOT)
    if trouble == "flipped MISO":
        return at in OPENING or at in CLOSING or (not writes and at in SLOT)
    return (trouble, at) not in (("split", FRAME[0]), ("lost clock", FRAME[-1]))


def test_the_frames_are_those_of_the_manual(wire):
    assert wire.read(MAP["REG_IDENTITY"]) == 0x53414252
    wire.write(MAP["REG_CYCLE_LIMIT"], 0x12345678)
    assert wire.frames == [digits(frame(0x1000_0000) + bytes(6)), digits(frame(0x1100_001C, 0x12345678))]
    answer = frame(0x1000_0000, 0x53414252)[7:13]
    assert wire.exchange(wire.frames[0]) == digits(bytes(6) + b"\xa5" + answer + b"\xa5")
    assert wire.exchange(wire.frames[1] + 8 * "0") == digits(bytes(6) + b"\xa5" + bytes(6) + b"\xa5\x33")


def test_memory_and_the_message_go_in_bursts(wire):
    for index in range(40):
        wire.write(BYTES + 4 * index, index)
    for index in range(3):
        wire.write(MAP["REG_MESSAGE_DATA"], index)
    read = ffi.new("uint8_t[]", 158)
    wire.backend.read_bytes(wire.spi, BYTES, read, 157)
    assert bytes(read) == b"".join(index.to_bytes(4, "little") for index in range(40))[:158]
    headers = [0x111F_8000, 0x1107_8080, 0x1302_0030, 0x101F_8000, 0x1007_8080]
    assert [int(bits[:32], 2) for bits in wire.frames] == headers
    assert not any(wire.spi.frame)


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_spoiled_write_stores_its_word_or_nothing(wire, trouble):
    random, held = Random(trouble), 0
    for at in FRAME:
        word = random.getrandbits(32)
        wire.spoil(trouble, at)
        wire.write(BYTES + 8, word)
        failed = wire.recover() != lib.SABRIUM_OK
        assert failed or not must_fail(trouble, at, writes=True), at
        before, held = held, wire.read(BYTES + 8)
        assert held in (word, before) if failed else held == word, at
        if trouble in ("cut", "flipped MOSI") and (at in HEADER or at in SLOT):
            assert held == before, at
    assert wire.bare.read_bytes(0, 256) == bytes(8) + held.to_bytes(4, "little") + bytes(244)
    assert not wire.bare.read("STATUS") & MAP["STATUS_MISUSE"]


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_spoiled_read_gives_its_word_or_an_error(wire, trouble):
    for at in FRAME:
        wire.spoil(trouble, at)
        word, failed = wire.read(MAP["REG_IDENTITY"]), wire.recover() != lib.SABRIUM_OK
        assert failed or not must_fail(trouble, at, writes=False), at
        assert word == (0xFFFF_FFFF if failed else 0x53414252), at
    assert not wire.bare.read("STATUS") & MAP["STATUS_MISUSE"]  # as a read of most other addresses would set


def test_no_run_starts_by_a_garbled_command_or_after_a_lost_write(wire):
    start = MAP["REG_COMMAND"], MAP["COMMAND_START"]
    for at in (*HEADER, *SLOT):
        wire.spoil("flipped MOSI", at)
        wire.write(*start)
        assert wire.recover() == lib.SABRIUM_CORE_GARBLED
    wire.spoil("cut", 60)
    wire.write(BYTES, 1)
    wire.write(*start)
    assert wire.recover() == lib.SABRIUM_CORE_GARBLED
    assert wire.bare.settle() == set()
    wire.write(*start)
    assert "DONE" in wire.bare.settle()


@pytest.mark.parametrize("header", [0x0100_8000, 0x2100_8000, 0x1500_8000, 0x1900_8000, 0x1100_8001, 0x1100_8002])
def test_a_frame_of_another_format_is_refused(wire, header):
    assert wire.exchange(digits(frame(header, 1)))[48:] == digits(8 * b"\x33")
    assert wire.read(BYTES) == 0


def test_a_word_that_looks_like_a_header_is_not_one_after_a_glitch(wire):
    bits = digits(frame(0x1101_8040, 0x1100_8000, 1))
    assert wire.exchange(bits[:56]) and wire.exchange(bits[56:])[48:56] == digits(b"\x33")


def test_after_a_reset_the_rest_of_a_frame_is_ignored(wire):
    bits = digits(frame(0x1100_001C, 1))
    wire.bare.reset()
    wire.drive(BITS["0"][:2] + b"".join(map(BITS.get, bits)) + DESELECTED)
    wire.bare.settle()
    assert wire.read(MAP["REG_CYCLE_LIMIT"]) == 0


@pytest.mark.parametrize("length", [57, 72, 88, 96, 103])
def test_the_end_of_a_frame_erases_its_data(build, length):
    with closing(Wire(build, seed=1)) as first, closing(Wire(build, seed=2)) as second:
        for wire, secret in ((first, 0x1234_5678), (second, 0xEDCB_A987)):
            wire.exchange(digits(frame(0x1100_8000, secret))[:length], ending=2 * BITS["0"][:2])
        assert first.bare.differences(second.bare) > 0
        for wire in (first, second):
            wire.drive(DESELECTED)
        assert first.bare.differences(second.bare) == 0
