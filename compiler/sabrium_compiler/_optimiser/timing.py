"""How long the compact build takes. Programs are ordered for it; an error here makes them slower, never wrong."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from .._program import Instruction
from ..isa._description import Cost, Engine
from ..isa._tables import ENUMS, MACHINE

# Measured on the RTL, as the cycles that one more of an instruction adds to a run. Samplers' figures are means.
# Left out: a Bytes instruction can start before a pass has ended, and a change of modulus drains the butterflies.
TRANSFORM_ISSUE = 256
TRANSFORM_FIRST_PASS = 64  # later passes read the result's slot
POINTWISE_ISSUE = 64
KEM_PRODUCT_ISSUE = 128
LONG_DRAIN, SHORT_DRAIN, LONG_TO_SHORT = 15, 9, 6

PASS, PASS_OVERHEAD, PASS_PER_BYTE_OPERAND = 64, 7, 2
PASS_PER_BIT = 4  # where fields are so wide that the bytes are the limit
UNIFORM = {"dilithium": 112, "kem": 84}
ETA = {1: 78, 2: 124}  # by the logarithm of eta
BALL, BALL_PER_TAU = 62, 2.25
HINTS_PER_ROW = 24
HINTS_PER_ENTRY = {Cost.HINT_ENCODING: 1, Cost.HINT_DECODING: 3}
BYTES_OVERHEAD, SPONGE_RESTART = 3, 1
PERMUTATION = 24
CONTROL = 1

_RATES = {"sha3_256": 136, "sha3_512": 72, "shake128": 168, "shake256": 136}
_WORD_BYTES = 8
_BYTES_PER_BIT = MACHINE.coefficients // 8


@dataclass(frozen=True, slots=True)
class Timing:
    """Cycles from an instruction's start."""

    busy: int  # until its engine is free
    reading: int  # until its sources are free
    ready: int  # until its polynomial is written
    sponge_ready: int  # until the permutation that it leaves running is over


def is_transform(instruction: Instruction) -> bool:
    return instruction.operation.cost is Cost.TRANSFORM


def takes_long_path(instruction: Instruction) -> bool:
    """Whether it passes through both columns of butterflies, as transforms and ML-KEM's products do."""
    return is_transform(instruction) or (instruction.operation.cost is Cost.PRODUCT and _modulus(instruction) == "kem")


def _arithmetic_timing(instruction: Instruction) -> Timing:
    if is_transform(instruction):
        return Timing(TRANSFORM_ISSUE, TRANSFORM_FIRST_PASS, TRANSFORM_ISSUE + LONG_DRAIN, 0)
    busy, drain = (KEM_PRODUCT_ISSUE, LONG_DRAIN) if takes_long_path(instruction) else (POINTWISE_ISSUE, SHORT_DRAIN)
    return Timing(busy, busy, busy + drain, 0)


def result_delay(producer: Instruction, timing: Timing, consumer: Instruction) -> int:
    """Cycles from the producer's start until the consumer of its polynomial can start."""
    both_arithmetic = producer.operation.format.engine is consumer.operation.format.engine is Engine.ARITHMETIC
    return timing.busy if both_arithmetic else timing.ready


def estimate(instructions: Sequence[Instruction]) -> dict[Instruction, Timing]:
    """Takes the source order, in which each sponge session's function and fill can be followed."""
    timings = {}
    rate, fill = _RATES["shake256"], 0
    for instruction in instructions:
        fields, operation = instruction.fields, instruction.operation
        if operation.format.engine is Engine.ARITHMETIC:
            timings[instruction] = _arithmetic_timing(instruction)
            continue
        busy, background = _stream_cycles(instruction), 0
        if operation.restarts_sponge:
            rate, fill = _RATES[ENUMS["HashFunction"][fields["hash"]]], 0
            busy += SPONGE_RESTART
        if instruction.uses_sponge:
            length = fields.get("length", 0) + fields.get("suffix", 0) + fields.get("in_bits", 0) * _BYTES_PER_BIT
            blocks, fill = divmod(fill + length, rate)
            # Absorbing waits for each permutation. Squeezing drains one block while the next permutes.
            if operation.absorbs and operation.has_operand("bytes"):
                busy += blocks * PERMUTATION
            else:
                busy = max(busy, blocks * (PERMUTATION + 1) + PASS_OVERHEAD)
        if operation.absorbs and operation.sponge and operation.sponge[1] == "squeezing":
            background, fill = PERMUTATION, 0
        timings[instruction] = Timing(busy, busy, busy, busy + background)
    return timings


def _modulus(instruction: Instruction) -> str:
    return ENUMS["Modulus"][instruction.fields["modulus"]]


def _stream_cycles(instruction: Instruction) -> int:
    fields, cost = instruction.fields, instruction.operation.cost
    match cost:
        case Cost.CONTROL:
            return CONTROL
        case Cost.HINT_ENCODING | Cost.HINT_DECODING:
            return HINTS_PER_ROW * fields["rows"] + HINTS_PER_ENTRY[cost] * fields["omega"]
        case Cost.BYTES | Cost.BYTE_PAIRS:
            misaligned = fields.get("source", 0) % _WORD_BYTES or fields.get("target", 0) % _WORD_BYTES
            words = ceil(fields.get("length", 0) / _WORD_BYTES)
            return BYTES_OVERHEAD + words * (2 if misaligned or cost is Cost.BYTE_PAIRS else 1)
        case Cost.UNIFORM:
            return UNIFORM[_modulus(instruction)]
        case Cost.ETA:
            return ETA[1 if fields["shift"] % 2 else 2]  # the core looks only at the lowest bit
        case Cost.BALL:
            return round(BALL + BALL_PER_TAU * fields["constant"])
        case _:
            widths = [fields[name] for name in ("in_bits", "out_bits") if name in fields]
            flowing = max(PASS, PASS_PER_BIT * max(widths, default=0))
            return flowing + PASS_OVERHEAD + PASS_PER_BYTE_OPERAND * len(widths)
