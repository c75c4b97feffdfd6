"""The rejection samplers on streams that no seed could be found for, forced onto the sponge's output."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import cocotb
from cocotb.handle import Force
from cocotb.triggers import FallingEdge, RisingEdge, Timer

from sabrium_compiler import isa

from .host import PERIOD, Host
from .register_map import COMMAND, REGISTER, STATUS, WINDOW, WIPE_CYCLES

_N = 256
_Q, _KEM_Q = isa.MODULI.values()
_WORD_BITS, _BLOCK_BITS = 64, 8 * 168
_SINGLE = isa.ENUMS["Combine"].index("single")


@dataclass(frozen=True)
class _Case:
    """`stream` is little-endian, and goes on as zeros. `expected` is what the stream was made to give."""

    fields: dict[str, int]
    stream: int
    expected: list[int]


def _verdicts(rng: random.Random, block: int) -> Iterator[bool]:
    """Whether each candidate is accepted, up to the 256th that is. `block` candidates fill one of SHAKE128's blocks."""
    verdicts = [False] * (block + 4 - block % 4)
    # Every pattern in a row of four, after every number of coefficients left over from the rows before.
    for left_over, pattern in product(range(4), product((False, True), repeat=4)):
        missing = (left_over - sum(verdicts)) % 4
        verdicts += [*(lane < missing for lane in range(4)), *pattern]
    while sum(verdicts) < _N - 1:
        verdicts.append(rng.random() < 0.5)
    assert sum(verdicts) == _N - 1
    yield from (*verdicts, *[False] * (block + rng.randrange(4)), True)


def _filtered(
    rng: random.Random, bits: int, good: range, bad: range, value: Callable[[int], int], **fields: int
) -> _Case:
    def pick(choices: range) -> int:
        return rng.choice((choices[0], choices[-1], rng.choice(choices)))

    stream, expected, position = 0, [], 0
    for accepted in _verdicts(rng, _BLOCK_BITS // bits):
        candidate = pick(good if accepted else bad)
        expected += [value(candidate)] if accepted else []
        ignored_bit = rng.getrandbits(1) << 23 if bits == 24 else 0
        stream |= (candidate | ignored_bit) << position
        position += bits
    # Zeros follow, which every sampler accepts. They must not end up in this polynomial or the next.
    return _Case({"in_bits": bits, **fields}, stream, expected)


def _ball(rng: random.Random, tau: int) -> _Case:
    """FIPS 204's SampleInBall, with each draw chosen. The last step takes any byte, so the long runs come before."""
    signs, c = rng.getrandbits(64), [0] * _N
    draws: list[int] = []
    for step, i in enumerate(range(_N - tau, _N)):
        rejections = 0 if i == _N - 1 else 200 if i in (_N - tau, _N - 2) else rng.choice((0, 0, 1, 2, 9))
        j = rng.choice((i, i - 1, 0, rng.randrange(i), draws[-1] if draws else 0))
        draws += [*(rng.choice((i + 1, _N - 1)) for _ in range(rejections)), j]
        c[i] = c[j]
        c[j] = -1 if signs >> step & 1 else 1
    return _Case({"constant": tau}, signs | int.from_bytes(draws, "little") << 64, c)


def _cases(rng: random.Random) -> Iterator[tuple[str, _Case]]:
    yield "sample.uniform", _filtered(rng, 24, range(_Q), range(_Q, 2**23), lambda z: z)
    yield "sample.uniform", _filtered(rng, 12, range(_KEM_Q), range(_KEM_Q, 2**12), lambda z: z, modulus=1)
    yield "sample.eta", _filtered(rng, 4, range(15), range(15, 16), lambda b: 2 - b % 5, shift=1)
    yield "sample.eta", _filtered(rng, 4, range(9), range(9, 16), lambda b: 4 - b, shift=2)
    yield "sample.ball", _ball(rng, 39)
    yield "sample.ball", _ball(rng, 60)


async def _replace_output(dut: Any, stream: int) -> None:
    """The sponge keeps its timing, so it still runs dry between blocks."""
    engines = dut.controller.engines
    burst = engines["sponge$bursts_words"]
    while True:
        engines["sponge$out_word"].value = Force(stream % 2**_WORD_BITS)
        burst.value = Force(stream % 2 ** len(burst))
        await RisingEdge(dut.CLK)
        while not (engines["sponge$EN_out_next"].value or engines["sponge$EN_bursts_next"].value):
            await RisingEdge(dut.CLK)
        whole = engines["sponge$EN_bursts_next"].value and engines["sponge$bursts_next_whole"].value
        stream >>= len(burst) if whole else _WORD_BITS
        await FallingEdge(dut.CLK)


@cocotb.test(timeout_time=30_000 * PERIOD)
async def crafted_streams(dut: Any) -> None:
    host = await Host.after_reset(dut)
    await Timer(WIPE_CYCLES * PERIOD)
    await host.set("STATUS", STATUS["WAS_RESET"])
    await host.enable_interrupt()
    for mnemonic, case in _cases(random.Random(cocotb.RANDOM_SEED)):
        modulus = case.fields.get("modulus", 0)
        bits = 4 if mnemonic != "sample.uniform" else 12 if modulus else 23
        program = [
            isa.encode("hash", hash=isa.ENUMS["HashFunction"].index("shake128")),
            isa.encode(mnemonic, store=1, sponge=1, **case.fields),
            isa.encode("pack" if bits > 4 else "pack.signed", combine=_SINGLE, out_bits=bits, modulus=modulus),
            isa.encode("halt"),
        ]
        await host.load(0, program)
        replacing = cocotb.start_soon(_replace_output(dut, case.stream))
        await host.set("COMMAND", COMMAND["START"])
        await host.wait_until_done(3000)
        replacing.cancel()
        assert await host.master.read_dword(REGISTER["STATUS"]) == STATUS["DONE"] | STATUS["PASS"]
        packed = int.from_bytes(bytes(await host.master.read(WINDOW["BYTES"], _N * bits // 8)), "little")
        sampled = [packed >> bits * i & 2**bits - 1 for i in range(_N)]
        assert sampled == [each % 2**bits for each in case.expected], f"{mnemonic} {case.fields}"
