"""The image format."""

import struct
import zlib

import pytest

from sabrium_compiler import Buffer, Direction, Image, ImageError

KEY = Buffer("key", 8, 32, Direction.INPUT, True)
IMAGE = Image((1, 2**95), (KEY, Buffer("größe", 16380, 4, Direction.OUTPUT, False)), ("η is too large",), True)
DATA = IMAGE.to_bytes()


def edited(offset, replacement):
    """The image with some bytes changed and its checksum made good."""
    data = DATA[:offset] + replacement + DATA[offset + len(replacement) :]
    return data[:16] + struct.pack("<I", zlib.crc32(data[20:])) + data[20:]


def test_round_trip():
    assert Image.from_bytes(DATA) == IMAGE


def test_layout():
    header = struct.unpack_from("<8sHHIIHHHHI", DATA)
    assert header == (b"SABRIUM\0", 1, 1, 32 + 2 * 12 + 2 * 40 + 96, zlib.crc32(DATA[20:]), 2, 2, 1, 1, 0)
    assert DATA[32:56] == b"\x01" + bytes(22) + b"\x80"
    assert DATA[56:96] == b"key".ljust(32, b"\0") + bytes([8, 0, 32, 0, 1, 1, 0, 0])
    assert DATA[136:] == "η is too large".encode().ljust(96, b"\0")


def test_every_flipped_bit_is_noticed():
    for bit in range(8 * len(DATA)):
        with pytest.raises(ImageError):
            Image.from_bytes((int.from_bytes(DATA) ^ 1 << bit).to_bytes(len(DATA)))


def test_every_truncation_is_noticed():
    for length in range(len(DATA)):
        with pytest.raises(ImageError, match="truncated" if length >= 8 else "not a Sabrium image"):
            Image.from_bytes(DATA[:length])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (DATA + b"\n", "bytes after its end"),
        (DATA[:-1] + b"x", "checksum"),
        (edited(8, b"\3"), "format version 3, and this Sabrium reads 1 to 2"),
        (edited(10, b"\3"), "instruction set 3, and this Sabrium runs 2"),
        (edited(20, b"\3"), "do not add up"),
        (edited(26, b"\3"), "reserved bits"),
        (edited(56, b"\xff"), "not UTF-8"),
        (edited(56, b"k" * 32), "1 to 31 bytes"),
        (edited(88, b"\xff\x3f"), "outside the 16384 bytes"),
        (edited(92, b"\3"), "unknown direction"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(data, cause):
    with pytest.raises(ImageError, match=cause):
        Image.from_bytes(data)


@pytest.mark.parametrize(
    "arguments", [((),), ((1,) * 1025,), ((2**96,),), ((-1,),), ((1,), (KEY, KEY)), ((1,), (), ("x" * 96,))]
)
def test_what_the_format_cannot_hold_is_refused(arguments):
    with pytest.raises(ImageError):
        Image(*arguments)
