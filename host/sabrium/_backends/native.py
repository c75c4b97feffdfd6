"""The C driver's texts, images and buffers, which every back end uses."""

import functools
import hashlib
from typing import Any

from sabrium._arguments import Bytes
from sabrium._errors import Fault
from sabrium._native import ffi, lib
from sabrium_compiler import Image, ImageError


def text(pointer: Any) -> str:
    return bytes(ffi.string(pointer)).decode(errors="replace")


def result_text(result: int) -> str:
    return text(lib.sabrium_result_text(result))


def fault_error(code: int, address: int) -> Fault:
    return Fault(text(lib.sabrium_fault_name(code)), address, text(lib.sabrium_fault_text(code)))


class Program:
    """An image that both the driver and the toolchain take, so that every back end takes the same ones."""

    def __init__(self, image: bytes) -> None:
        self.image = image
        self._bytes = ffi.new("uint8_t[]", image)
        self.parsed = ffi.new("sabrium_image *")
        if result := lib.sabrium_image_parse(self.parsed, self._bytes, len(image)):
            raise ImageError(result_text(result))
        self.decoded = Image.from_bytes(image)
        self.reads_message: bool = self.parsed.reads_message
        buffers = [lib.sabrium_image_buffer(self.parsed, index) for index in range(self.parsed.buffer_count)]
        buffers = [each for each in buffers if each.peer == lib.SABRIUM_PEER_HOST]
        self.input_sizes: dict[str, int] = {text(each.name): each.length for each in buffers if not each.is_output}
        self.output_sizes: dict[str, int] = {text(each.name): each.length for each in buffers if each.is_output}

    @functools.cached_property
    def digest(self) -> bytes:
        """What a vault knows it by."""
        manifest = ffi.new("uint8_t[]", lib.SABRIUM_MANIFEST_SIZE)
        lib.sabrium_image_manifest(self.parsed, manifest)
        code = (word.to_bytes(lib.SABRIUM_INSTRUCTION_SIZE, "little") for word in self.decoded.words)
        return hashlib.sha3_256(b"".join([bytes(manifest), *code])).digest()


class Buffer:
    """Bytes that C can point to, and that can be erased. A tag marks a key that stays in the core.

    It is a copy, not ffi.from_buffer's pointer: an exception can leave a job in a reference cycle, and Python's
    collector crashes on a cycle with an exported memoryview.
    """

    def __init__(self, content: Bytes, key_tag: int = 0) -> None:
        self.data = ffi.new("uint8_t[]", len(content))
        self.key_tag = key_tag
        ffi.memmove(self.data, content, len(content))

    def __bytes__(self) -> bytes:
        return bytes(ffi.buffer(self.data))

    def view(self) -> memoryview:
        return memoryview(ffi.buffer(self.data))

    def erase(self) -> None:
        ffi.memmove(self.data, bytes(len(self.data)), len(self.data))
