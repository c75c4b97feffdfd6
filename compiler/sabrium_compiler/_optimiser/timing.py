"""How long a build takes. Programs are ordered for it; an error here makes them slower, never wrong."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from .._program import Instruction
from ..isa._description import Cost, Engine
from ..isa._tables import ENUMS, MACHINE, MODULI_BY_CODE
from ..target import Target

# These are the cycles that one more of an instruction adds to a run, and test_latencies.py holds them to the RTL's.
# Left out: a Bytes instruction can start before a pass has ended, and a change of modulus drains the butterflies.
LONG_LATENCY, SHORT_LATENCY = 12, 7  # through both columns of butterflies, and through one
LONG_DRAIN, SHORT_DRAIN, LONG_TO_SHORT = 15, 9, 6

PASS_OVERHEAD, PASS_PER_BYTE_OPERAND = 7, 2
# Samplers' figures are means, at four lanes and one Keccak round a cycle.
UNIFORM = {24: 105, 12: 77}  # by the width of a candidate
ETA = {1: 71, 2: 117}  # by the logarithm of eta
BALL_PER_TAU = 2.25
HINTS_PER_ROW = 24
HINTS_PER_ENTRY = {Cost.HINT_ENCODING: 1, Cost.HINT_DECODING: 3}
BYTES_OVERHEAD, SPONGE_RESTART = 3, 1
CONTROL = 1

_KECCAK_ROUNDS = 24
_PASSES = 4  # of a transform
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
    # What its own engine must wait beyond `busy` to read its result: for a forward transform, and for other work.
    gaps: tuple[int, int] = (0, 0)


def is_transform(instruction: Instruction) -> bool:
    return instruction.operation.cost is Cost.TRANSFORM


def _is_forward(instruction: Instruction) -> bool:
    return is_transform(instruction) and instruction.operation.domain[1] == "ntt"


def takes_long_path(instruction: Instruction) -> bool:
    """Whether it passes through both columns of butterflies, as transforms and products of pairs do."""
    is_product = instruction.operation.cost is Cost.PRODUCT
    return is_transform(instruction) or (is_product and MODULI_BY_CODE[instruction.fields["modulus"]].has_pairs)


def _rows(target: Target) -> int:
    return MACHINE.coefficients // target.lanes


def _arithmetic_timing(instruction: Instruction, target: Target) -> Timing:
    rows, long_path = _rows(target), takes_long_path(instruction)
    latency, drain = (LONG_LATENCY, LONG_DRAIN) if long_path else (SHORT_LATENCY, SHORT_DRAIN)
    if is_transform(instruction):  # its later passes read the result's slot
        reading, busy = rows, _PASSES * rows
    else:
        reading = busy = rows * (2 if long_path else 1)
    # A forward transform begins, and an inverse one ends, with a pass that goes across the rows. That order has only
    # a few steps in common with the order of all other work (bsv/arithmetic/Passes.bsv).
    turn = max(0, latency + 1 - rows // target.lanes)
    ends_across = is_transform(instruction) and not _is_forward(instruction)
    return Timing(busy, reading, busy + drain, 0, (0, turn) if ends_across else (turn, 0))


def result_delay(producer: Instruction, timing: Timing, consumer: Instruction) -> int:
    """Cycles from the producer's start until the consumer of its polynomial can start."""
    if producer.operation.format.engine is consumer.operation.format.engine is Engine.ARITHMETIC:
        return timing.busy + timing.gaps[not _is_forward(consumer)]
    return timing.ready


def estimate(instructions: Sequence[Instruction], target: Target) -> dict[Instruction, Timing]:
    """Takes the source order, in which each sponge session's function and fill can be followed."""
    timings = {}
    rate, fill = _RATES["shake256"], 0
    permutation = _KECCAK_ROUNDS // target.keccak_rounds
    for instruction in instructions:
        fields, operation = instruction.fields, instruction.operation
        if operation.format.engine is Engine.ARITHMETIC:
            timings[instruction] = _arithmetic_timing(instruction, target)
            continue
        busy, background = _stream_cycles(instruction, target), 0
        if operation.restarts_sponge:
            rate, fill = _RATES[ENUMS["HashFunction"][fields["hash"]]], 0
            busy += SPONGE_RESTART
        if instruction.uses_sponge:
            length = fields.get("length", 0) + fields.get("suffix", 0) + fields.get("in_bits", 0) * _BYTES_PER_BIT
            blocks, fill = divmod(fill + length, rate)
            # Absorbing waits for each permutation. Squeezing drains one block while the next permutes.
            if operation.absorbs and operation.has_operand("bytes"):
                busy += blocks * permutation
            else:
                busy = max(busy, blocks * (permutation + 1) + PASS_OVERHEAD)
        if operation.absorbs and operation.sponge and operation.sponge[1] == "squeezing":
            background, fill = permutation, 0
        timings[instruction] = Timing(busy, busy, busy, busy + background)
    return timings


def _stream_cycles(instruction: Instruction, target: Target) -> int:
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
        case Cost.UNIFORM:  # it waits for the sponge as much as for the lanes
            width = min(target.lanes // 4, target.keccak_rounds)
            return PASS_OVERHEAD + UNIFORM[24 if fields.get("in_bits", 0) > 12 else 12] // width
        case Cost.ETA:  # the core looks only at the lowest bit of `shift`
            return PASS_OVERHEAD + ETA[1 if fields["shift"] % 2 else 2] // (target.lanes // 4)
        case Cost.BALL:
            return round(_rows(target) - 2 + BALL_PER_TAU * fields["constant"])
        case _:
            # Memory moves a word a cycle, and the sponge gives one for each of its rounds.
            pace = {"in_bits": target.keccak_rounds if fields.get("sponge") else 1, "out_bits": 1}
            flows = [fields[name] * _BYTES_PER_BIT // (_WORD_BYTES * pace[name]) for name in pace if name in fields]
            return max([_rows(target), *flows]) + PASS_OVERHEAD + PASS_PER_BYTE_OPERAND * len(flows)
