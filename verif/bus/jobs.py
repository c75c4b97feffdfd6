"""Tiny jobs for the queue's bench, their descriptors, and what each must give.

All jobs keep their key, inputs and results in the same few words of byte memory, and export all of those words. So
whatever one job leaves in a core shows in the outputs of the next.
"""

import hashlib
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from sabrium import _queue_map as queue_map
from sabrium_compiler.isa import encode

KEY_WORDS, DIGEST_WORD, SHARED_WORDS = 6, 22, 26
REASON = 9
BYTE_MEMORY_WORDS = 2048

_HALT = encode("halt")
_MARK = encode("write", target=8 * DIGEST_WORD, length=8, value=0xA55A)
_DIGEST = (
    encode("begin"),
    encode("absorb.message"),
    encode("finish"),
    encode("squeeze", target=8 * DIGEST_WORD, length=32),
)
_DIFFER = encode("compare", target=8 * DIGEST_WORD, source=8 * DIGEST_WORD + 8, length=8)
PROGRAMS = {
    "halt": (_HALT, 0),
    "digest": (*_DIGEST, _HALT, 0),
    "digest twice": (*_DIGEST, *_DIGEST, _HALT, 0),
    "refuse": (_MARK, _DIFFER, encode("refuse", value=REASON), _HALT, 0),
    "fault": (_MARK, encode("return"), 0),
    "spin": (_MARK, encode("jump", value=0), 0),
}


def pack(layout: str, **fields: int) -> int:
    return sum(value << getattr(queue_map, f"{layout}_{name.upper()}_SHIFT") for name, value in fields.items())


def unpack(layout: str, name: str, word: int) -> int:
    prefix = f"{layout}_{name.upper()}"
    return int((word & getattr(queue_map, f"{prefix}_MASK")) >> getattr(queue_map, f"{prefix}_SHIFT"))


@dataclass(eq=False)
class Job:
    """Its buffers are `code`, `key`, `message`, `input0` to `input3` and `output0` to `output3`."""

    program: str
    inputs: list[tuple[int, bytes]]  # by word of byte memory
    outputs: list[range]  # of words of byte memory
    key_tag: int = 0
    key_words: int = KEY_WORDS
    message: bytes | None = None
    part: int = 0  # the bytes of a part, if the message comes in parts
    code_is_tagged: bool = True
    timeout: int = 1000
    cycles: int = 0
    endings: tuple[str, ...] = ("PASSED",)
    may_write: bool = False  # though it fails
    failing: str = ""  # the buffer, or `descriptor`, for one word of which memory gives an error
    places: dict[str, range] = field(default_factory=dict)  # of bytes in the window; the driver adds what is missing
    flipped: Mapping[int, int] = field(default_factory=dict)  # bits of the descriptor, by word
    replaced: Mapping[int, int] = field(default_factory=dict)

    @property
    def key(self) -> bytes:
        return random.Random(self.key_tag).randbytes(8 * self.key_words) if self.key_tag else b""

    @property
    def entry(self) -> int:
        """Each program has its own page of tags. The first one ends program memory."""
        return 1022 - 37 * list(PROGRAMS).index(self.program)

    @property
    def code_tag(self) -> int:
        return self.entry << 50 if self.code_is_tagged else 0

    def sources(self) -> dict[str, bytes]:
        buffers = {
            "code": b"".join(word.to_bytes(12, "little") for word in PROGRAMS[self.program]),
            "key": self.key,
            "message": (self.message or b"")[: self.part or None],
            **{f"input{index}": data for index, (_, data) in enumerate(self.inputs)},
        }
        return {name: data for name, data in buffers.items() if data}

    def results(self) -> dict[str, bytes]:
        memory = bytearray(8 * BYTE_MEMORY_WORDS)
        digest = hashlib.sha3_256(self.message or b"").digest() if self.program == "digest" else b""
        for word, data in [(0, self.key), *self.inputs, (DIGEST_WORD, digest)]:
            memory[8 * word : 8 * word + len(data)] = data
        return {
            f"output{i}": bytes(memory[8 * span.start : 8 * span.stop]) for i, span in enumerate(self.outputs) if span
        }

    def descriptor(self) -> bytes:
        def offset(name: str) -> int:
            return self.places.get(name, range(0)).start // 8

        def transfer(name: str, address: int, words: int) -> int:
            return pack("DESCRIPTOR_TRANSFER", offset=offset(name), address=address, words=words)

        header = queue_map.QUEUE_FORMAT | queue_map.DESCRIPTOR_HEADER_HAS_MESSAGE * (self.message is not None)
        words = {
            queue_map.DESCRIPTOR_HEADER: header | queue_map.DESCRIPTOR_HEADER_MESSAGE_CONTINUES * bool(self.part),
            queue_map.DESCRIPTOR_LIMITS: pack("DESCRIPTOR_LIMITS", cycles=self.cycles, timeout=self.timeout),
            queue_map.DESCRIPTOR_CODE: pack(
                "DESCRIPTOR_CODE", offset=offset("code"), entry=self.entry, length=len(PROGRAMS[self.program])
            ),
            queue_map.DESCRIPTOR_CODE_TAG: self.code_tag,
            queue_map.DESCRIPTOR_MESSAGE: pack(
                "DESCRIPTOR_MESSAGE", offset=offset("message"), length=self.part or len(self.message or b"")
            ),
            queue_map.DESCRIPTOR_KEY: transfer("key", 0, len(self.key) // 8),
            queue_map.DESCRIPTOR_KEY_TAG: self.key_tag,
        }
        for index, (address, data) in enumerate(self.inputs):
            words[queue_map.DESCRIPTOR_INPUTS + index] = transfer(f"input{index}", address, len(data) // 8)
        for index, span in enumerate(self.outputs):
            words[queue_map.DESCRIPTOR_OUTPUTS + index] = transfer(f"output{index}", span.start, len(span))
        words |= self.replaced
        return b"".join(
            (words.get(index, 0) ^ self.flipped.get(index, 0)).to_bytes(8, "little")
            for index in range(queue_map.DESCRIPTOR_WORDS)
        )


def random_transfers(rng: random.Random) -> tuple[list[tuple[int, bytes]], list[range]]:
    """Inputs with gaps between them, and outputs that cover the shared words. Any but the first may be empty."""
    ends = sorted(rng.sample(range(KEY_WORDS, DIGEST_WORD + 1), 8))
    inputs = [
        (ends[i], rng.randbytes(8 * (ends[i + 1] - ends[i]) * (i == 0 or rng.random() < 0.6))) for i in (0, 2, 4, 6)
    ]
    cuts = [0, *sorted(rng.choice((rng.randrange(1, SHARED_WORDS), SHARED_WORDS)) for _ in range(3)), SHARED_WORDS]
    return inputs, [range(*pair) for pair in pairwise(cuts)]
