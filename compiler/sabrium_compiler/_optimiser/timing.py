"""How long the compact build takes. An error here makes a program slower, never wrong."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from .._description import ENUMS, Engine
from .._program import Instruction

TRANSFORM_ISSUE = 256
TRANSFORM_DRAIN = 22
POINTWISE_ISSUE = 64
POINTWISE_DRAIN = 13
TRANSFORM_TO_POINTWISE = 8

PASS = 64  # over 256 coefficients, if the bytes keep up
PASS_OVERHEAD = 16
UNIFORM = 101
ETA = {1: 66, 2: 111}  # by the logarithm of eta
BALL, BALL_PER_TAU = 76, 3
HINTS = 300
BYTES_OVERHEAD = 5
PERMUTATION = 24
CONTROL = 1

# These wait for all of Set-1, and hold up everything behind them.
BARRIERS = ("refuse", "branch.set", "branch.clear", "clear")

_RATES = {"sha3_256": 136, "sha3_512": 72, "shake128": 168, "shake256": 136}
_WORD_BYTES = 8


@dataclass(frozen=True, slots=True)
class Timing:
    """Cycles from an instruction's start."""

    busy: int  # until its engine is free
    ready: int  # until its polynomial is written
    sponge_ready: int  # until the permutation that it leaves running is over


def is_transform(instruction: Instruction) -> bool:
    return instruction.mnemonic in ("ntt", "intt")


def result_delay(producer: Instruction, timing: Timing, consumer: Instruction) -> int:
    """Cycles from the producer's start until the consumer of its polynomial can start."""
    both_arithmetic = producer.operation.format.engine is consumer.operation.format.engine is Engine.ARITHMETIC
    follows_at_once = both_arithmetic and producer.mnemonic != "intt" and consumer.mnemonic != "ntt"
    return timing.busy if follows_at_once else timing.ready


def estimate(instructions: Sequence[Instruction]) -> dict[Instruction, Timing]:
    """Takes the source order, in which each sponge session's function and fill can be followed."""
    timings = {}
    rate, fill = _RATES["shake256"], 0
    for instruction in instructions:
        fields, mnemonic = instruction.fields, instruction.mnemonic
        if instruction.operation.format.engine is Engine.ARITHMETIC:
            transform = is_transform(instruction)
            busy, drain = (TRANSFORM_ISSUE, TRANSFORM_DRAIN) if transform else (POINTWISE_ISSUE, POINTWISE_DRAIN)
            timings[instruction] = Timing(busy, busy + drain, busy)
            continue
        busy, background = _stream_cycles(instruction), 0
        if mnemonic in ("hash", "begin"):
            rate, fill = _RATES[ENUMS["HashFunction"][fields["hash"]]], 0
        if mnemonic != "begin" and mnemonic in ("hash", "absorb", "squeeze"):
            blocks, fill = divmod(fill + fields.get("length", 0) + fields.get("suffix", 0), rate)
            busy += blocks * PERMUTATION
        if mnemonic in ("hash", "finish"):
            background, fill = PERMUTATION, 0
        timings[instruction] = Timing(busy, busy, busy + background)
    return timings


def _stream_cycles(instruction: Instruction) -> int:
    fields = instruction.fields
    match instruction.operation.format.name, instruction.mnemonic:
        case "Control", _:
            return CONTROL
        case "Hints", _:
            return HINTS
        case "Bytes", mnemonic:
            misaligned = fields.get("source", 0) % _WORD_BYTES or fields.get("target", 0) % _WORD_BYTES
            words = ceil(fields.get("length", 0) / _WORD_BYTES)
            return BYTES_OVERHEAD + words * (2 if misaligned or mnemonic == "compare" else 1)
        case _, "sample.uniform":
            return UNIFORM
        case _, "sample.eta":
            return ETA[fields["shift"]]
        case _, "sample.ball":
            return BALL + BALL_PER_TAU * fields["constant"]
        case _:
            widest = max(fields.get("in_bits", 0), fields.get("out_bits", 0))
            return max(PASS, 4 * widest) + PASS_OVERHEAD
