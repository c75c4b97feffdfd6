"""Programs as a vault knows them. The manifest is written from docs/hardware/vault-formats.md, not by the driver."""

import functools
import hashlib
import struct
from dataclasses import dataclass, replace

from sabrium import SCHEMES
from sabrium._schemes.programs import shipped_program
from sabrium_compiler import Target, assemble_text

NOWHERE, EVERYWHERE = range(0), range(16384)
SPANS = ("inputs", "outputs", "device_secret", "entropy", "key", "new_key")


@dataclass(frozen=True)
class Manifested:
    """Instructions and their manifest. A span is a range of bytes."""

    words: tuple[int, ...]
    inputs: range = NOWHERE
    outputs: range = NOWHERE
    device_secret: range = NOWHERE
    entropy: range = NOWHERE
    key: range = NOWHERE
    new_key: range = NOWHERE
    format: int = 1

    def __bytes__(self):
        spans = (struct.pack("<II", span.start, len(span)) for span in (getattr(self, name) for name in SPANS))
        code = (word.to_bytes(12, "little") for word in self.words)
        return b"".join([struct.pack("<HHI", self.format, len(self.words), 0), *spans, *code])

    @property
    def digest(self):
        return hashlib.sha3_256(bytes(self)).digest()

    def but(self, **changes):
        return replace(self, **changes)


def literal(text, **spans):
    """The text runs as written. It calls all of byte memory `m`, and has the polynomials `p` and the flag `f`."""
    source = f".literal\n.buffer m: {len(EVERYWHERE)}\n.poly p[64]\n.flag f\n{text}"
    return Manifested(tuple(assemble_text(source).words), **spans)


@functools.cache
def shipped(build, scheme, step):
    """One of programs/sealed, with the driver's spans, and its buffers by name."""
    program = shipped_program(SCHEMES[scheme], f"sealed-{step}", Target.named(build))
    image, spans = program.decoded, {}
    for buffer in image.buffers:
        is_output = buffer.direction.name == "OUTPUT"
        names = {"HOST": ("inputs", "outputs"), "KEY": ("key", "new_key")}.get(buffer.peer.name)
        name = names[is_output] if names else buffer.peer.name.lower()
        start = spans[name].start if name in spans else buffer.address
        spans[name] = range(start, buffer.address + buffer.length + -buffer.length % 8)
    manifested = Manifested(tuple(image.words), **spans)
    assert manifested.digest == program.digest
    return manifested, {buffer.name: buffer for buffer in image.buffers}


HALT = literal("halt")

# With outputs that cover what the vault gives, a bare halt shows just what that was.
KEY = range(1024, 1024 + 72)
STORE_KEY = HALT.but(inputs=KEY, new_key=KEY)
SHOW_KEY = HALT.but(key=KEY, outputs=KEY)
SHOW_SECRET = HALT.but(device_secret=range(64, 96), outputs=range(64, 96))
SHOW_ENTROPY = HALT.but(entropy=range(64, 88), outputs=range(64, 88))
