"""How the C driver knows its resident programs without a copy of them, and its back end for a mapped core."""

import hashlib
from random import Random

import pytest
from driver_support import Bus
from host_images import HALT

from sabrium._backends.native import Program
from sabrium._native import ffi, lib
from sabrium_compiler import Image
from sabrium_compiler.isa import encode


@pytest.mark.parametrize("length", [1, 5, 6, 16, 17, 1024])
def test_a_programs_digest_is_blake2s_of_its_code(length):
    image = Image((*[encode("attempt")] * (length - 1), HALT)).to_bytes()
    program, code = Program(image), image[32:][: 12 * length]
    digest = b"".join(word.to_bytes(4, "little") for word in program.parsed.code_digest_)
    assert digest == hashlib.blake2s(code, digest_size=16).digest()


def test_of_more_programs_than_it_has_records_the_oldest_is_loaded_again():
    bus = Bus()
    with bus.open():
        assert [bus.loads(value, 3) for value in (*range(16), *range(16))] == [True] * 16 + [False] * 16
        assert [bus.loads(value, 3) for value in (16, *range(1, 17), 0)] == [True, *[False] * 16, True]


@pytest.mark.parametrize("offset", range(4))
@pytest.mark.parametrize("count", [0, 1, 4, 15, 16, 17, 35, 64])
def test_a_mapped_cores_blocks_move_just_their_bytes(offset, count):
    data, backend = Random(count).randbytes(count), ffi.new("sabrium_backend *")
    words = ffi.new("uint32_t[20]", [0xEEEEEEEE] * 20)
    lib.sabrium_open_mapped(backend, words)
    source, target = ffi.new("uint8_t[]", bytes(offset) + data + b"tail"), ffi.new("uint8_t[]", b"\xee" * 72)
    backend.write_bytes(backend.context, 4, source + offset, count)
    assert ffi.buffer(words)[:] == (b"\xee" * 4 + data + bytes(-count % 4)).ljust(80, b"\xee")
    backend.read_bytes(backend.context, 4, target + offset, count)
    assert ffi.buffer(target, 72)[:] == (b"\xee" * offset + data).ljust(72, b"\xee")
