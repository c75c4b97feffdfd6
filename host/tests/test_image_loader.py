"""The C driver's reading of images, against the assembler's writing of them."""

import struct
import zlib
from contextlib import suppress
from dataclasses import replace

import pytest
from host_images import HALT, WITH_PEERS, result, source
from hypothesis import given, settings
from hypothesis import strategies as st

from sabrium._backends.native import Program, text
from sabrium._native import ffi, lib
from sabrium_compiler import Image, ImageError, Peer, isa
from sabrium_compiler._image import FORMAT_VERSION, Constants

IMAGE = Image((HALT,), (source("a", 0, 5), result("b" * 31, 16376, 8)), ("r" * 95, "why"), reads_message=True)
GOOD = IMAGE.to_bytes()
BUFFERS, REASONS = 32 + 12, 32 + 12 + 2 * 40
LARGE = replace(
    IMAGE,
    buffers=(source("a", 0, 70_001), result("b", 131_064, 8)),
    features=frozenset({"base", "indexing"}),
    constants=Constants(131_000, b"constants"),
).to_bytes()
CONSTANTS = REASONS + 2 * 96
VAULTED = WITH_PEERS.to_bytes()


def patched(offset, data, good=GOOD):
    """The image with a change that its checksum does not give away."""
    image = bytearray(good)
    image[offset : offset + len(data)] = data
    struct.pack_into("<I", image, 16, zlib.crc32(image[20:]))
    return bytes(image)


def with_peer(index, peer, good=VAULTED):
    return patched(BUFFERS + 40 * index + 37, bytes([2 * peer]), good)


def test_the_driver_and_the_assembler_describe_one_machine():
    assert (lib.SABRIUM_NEWEST_FORMAT_VERSION, lib.SABRIUM_NEWEST_ISA_VERSION) == (FORMAT_VERSION, isa.VERSION)
    assert isa.MACHINE.program_length == lib.SABRIUM_PROGRAM_LENGTH


def test_the_driver_reads_what_the_assembler_wrote():
    program = Program(GOOD)
    assert (program.input_sizes, program.output_sizes, program.reads_message) == ({"a": 5}, {"b" * 31: 8}, True)
    reasons = [lib.sabrium_image_reason(program.parsed, number) for number in range(4)]
    assert [None if reason == ffi.NULL else text(reason) for reason in reasons] == [None, *IMAGE.reasons, None]


@pytest.mark.parametrize(
    ("features", "version", "bits"), [({"base"}, 1, 0b001), ({"base", "q24"}, 2, 0b011), ({"base", "q25"}, 2, 0b101)]
)
def test_the_driver_reads_the_features_of_either_format(features, version, bits):
    image = replace(IMAGE, features=frozenset(features)).to_bytes()
    assert (image[8], Program(image).parsed.features) == (version, bits)


def test_the_driver_reads_places_of_24_bits():
    program = Program(LARGE)
    assert program.input_sizes == {"a": 70_001}
    assert lib.sabrium_image_buffer(program.parsed, 1).address == 131_064


def test_the_driver_reads_each_buffers_peer_and_gives_the_host_only_its_own():
    program = Program(VAULTED)
    buffers = [lib.sabrium_image_buffer(program.parsed, index) for index in range(len(WITH_PEERS.buffers))]
    assert [(each.peer, each.is_secret) for each in buffers] == [
        (getattr(lib, f"SABRIUM_PEER_{each.peer.name}"), each.peer is not Peer.HOST) for each in WITH_PEERS.buffers
    ]
    assert (program.input_sizes, program.output_sizes) == ({"a": 5}, {"b": 8})


def test_the_same_instructions_with_other_buffers_are_another_program_only_to_a_vault():
    def digest(image, buffers):
        return list(Program(replace(image, buffers=buffers).to_bytes()).parsed.code_digest_)

    assert digest(IMAGE, IMAGE.buffers) == digest(IMAGE, IMAGE.buffers[:-1])
    assert digest(WITH_PEERS, WITH_PEERS.buffers) != digest(WITH_PEERS, WITH_PEERS.buffers[:-1])


DAMAGE = {
    "empty": (b"", "not a Sabrium image"),
    "source": (b"halt\n" * 20, "not a Sabrium image"),
    "newer format": (patched(8, b"\3"), "format version"),
    "format 2 without features": (patched(8, b"\2"), "header"),
    "newer instruction set": (patched(10, b"\3"), "instruction set version"),
    "padded": (GOOD + b"\0", "bytes after its end"),
    "flipped bit": (GOOD[:-1] + b"\1", "checksum"),
    "miscounted": (patched(20, b"\2"), "header"),
    "unknown flag": (patched(26, b"\5"), "header"),
    "constants in format 1": (patched(26, b"\3"), "header"),
    "constants without indexing": (patched(28, b"\1", LARGE), "header"),
    "constants without their flag": (patched(26, b"\1", LARGE), "header"),
    "misaligned constants": (patched(CONSTANTS, struct.pack("<I", 4), LARGE), "header"),
    "constants past memory": (patched(CONSTANTS, struct.pack("<I", 131_064), LARGE), "header"),
    "constants that wrap around": (patched(CONSTANTS, struct.pack("<I", 2**32 - 8), LARGE), "header"),
    "miscounted constants": (patched(CONSTANTS + 4, b"\x0a", LARGE), "header"),
    "high address without indexing": (patched(BUFFERS + 38, b"\1"), "input or output"),
    "buffer past the large memory": (patched(BUFFERS + 39, b"\2", LARGE), "input or output"),
    "format 1 with features": (patched(31, b"\1"), "header"),
    "nameless buffer": (patched(BUFFERS, b"\0"), "input or output"),
    "unterminated name": (patched(BUFFERS, b"a" * 32), "input or output"),
    "text after a name": (patched(BUFFERS + 5, b"x"), "input or output"),
    "repeated name": (patched(BUFFERS, b"b" * 31), "input or output"),
    "misaligned buffer": (patched(BUFFERS + 32, b"\4"), "input or output"),
    "buffer past memory": (patched(BUFFERS + 40 + 34, b"\x09"), "input or output"),
    "unknown direction": (patched(BUFFERS + 36, b"\3"), "input or output"),
    "peer without the vault": (with_peer(0, lib.SABRIUM_PEER_KEY, GOOD), "input or output"),
    "unknown peer": (with_peer(0, lib.SABRIUM_PEER_DEVICE_SECRET + 1), "input or output"),
    "entropy as an output": (with_peer(5, lib.SABRIUM_PEER_ENTROPY), "input or output"),
    "device secret as an output": (with_peer(5, lib.SABRIUM_PEER_DEVICE_SECRET), "input or output"),
    "two keys taken": (with_peer(0, lib.SABRIUM_PEER_KEY), "input or output"),
    "two keys made": (with_peer(1, lib.SABRIUM_PEER_KEY), "input or output"),
    "unterminated reason": (patched(REASONS + 95, b"r"), "reason"),
}


@pytest.mark.parametrize(("image", "cause"), DAMAGE.values(), ids=DAMAGE)
def test_a_bad_image_is_refused_by_name(image, cause):
    with pytest.raises(ImageError, match=cause):
        Program(image)


def test_every_truncation_and_every_flipped_bit_is_refused():
    number = int.from_bytes(GOOD)
    flipped = [(number ^ 1 << bit).to_bytes(len(GOOD)) for bit in range(8 * len(GOOD))]
    for image in flipped + [GOOD[:length] for length in range(len(GOOD))]:
        with pytest.raises(ImageError):
            Program(image)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.integers(20, len(GOOD) - 2), st.text(st.characters(codec="ascii"), min_size=1, max_size=2))
def test_the_driver_accepts_only_what_the_assembler_would(offset, change):
    image, program = patched(offset, change.encode()), None
    with suppress(ImageError):
        program = Program(image)
    if program:
        sizes = {buffer.name: buffer.length for buffer in Image.from_bytes(image).buffers}
        assert program.input_sizes | program.output_sizes == sizes


def test_the_driver_and_the_assembler_take_the_same_attributes():
    def takes(read, image):
        with suppress(ImageError):
            return bool(read(image))
        return False

    def parse(image):
        return lib.sabrium_image_parse(ffi.new("sabrium_image *"), image, len(image)) == lib.SABRIUM_OK

    alone = [replace(WITH_PEERS, buffers=(each,)).to_bytes() for each in (source("a", 0, 32), result("b", 0, 32))]
    images = [patched(BUFFERS + 37, bytes([value]), good) for good in (GOOD, *alone) for value in range(256)]
    verdicts = [takes(parse, each) for each in images]
    assert sum(verdicts) == 2 + 8 + 4
    assert verdicts == [takes(Image.from_bytes, each) for each in images]
