"""How long a build takes. Programs are ordered for it; an error here makes them slower, never wrong."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from .._program import Instruction
from ..isa._description import Access, Cost, Engine
from ..isa._encoding import WORD_BYTES, coefficient_count, sponge_bytes
from ..isa._tables import ENUMS, MACHINE, MODULI_BY_CODE, RINGS, SMALL
from ..target import Target

# These are the cycles that one more of an instruction adds to a run, and test_latencies.py holds them to the RTL's.
# Left out: a Bytes instruction can start before any pass has ended, and a change of modulus drains the butterflies.
BUTTERFLY, BARRETT_BUTTERFLY = 5, 8  # the second in a build with rings
OPERAND_READ = 2
LONG_HANDOVER, SHORT_HANDOVER = 3, 2  # to the stream engine, from both columns of butterflies and from one

PASS_OVERHEAD, PASS_PER_BYTE_OPERAND = 7, 2
# Samplers' figures are means, at four lanes and one Keccak round a cycle.
UNIFORM = {24: 105, 12: 77}  # by the width of a candidate
ETA = {1: 71, 2: 117}  # by the logarithm of eta
BALL_PER_TAU = 2.25
# The stream engine takes its next hash while the last 12 words of 24-bit candidates drain, and 3 cycles more.
LAST_BLOCK_WORDS, LAST_BLOCK_LATENCY = 12, 3
HINTS_PER_ROW = {Cost.HINT_ENCODING: 17, Cost.HINT_DECODING: 21}
BYTES_OVERHEAD, SPONGE_RESTART = 3, 1
CONTROL = 1
SCALAR_READ, PRODUCT_DIGIT_BITS = 1, 4
REDUCTION = 4
ITEMS_OVERHEAD = {Cost.ITEMS: 6, Cost.SIFTED_ITEMS: 6, Cost.TABLE_ITEMS: 7, Cost.CODED_ITEMS: 7}
# On the small machine. A product takes its steps twice if both operands are one slot.
PRODUCT_STEPS, PRODUCT_EXCHANGES, INTERPOLATION = 1024, 139, 67
SERIAL_OVERHEAD = 3

_KECCAK_ROUNDS = 24
_SCALAR_BITS = 32
_PASSES = 4  # of a transform
_RATES = {"sha3_256": 136, "sha3_512": 72, "shake128": 168, "shake256": 136, "cshake128": 168, "cshake256": 136}
_ITEM_WRITE_BITS = 32


@dataclass(frozen=True, slots=True)
class Timing:
    """Cycles from an instruction's start."""

    busy: int  # until its engine is free
    reading: int  # until its sources are free
    ready: int  # until its polynomial is written
    sponge_ready: int  # until the permutation that it leaves running is over
    # What its own engine must wait beyond `busy` to read its result: for a forward transform, and for other work.
    gaps: tuple[int, int] = (0, 0)
    # What its engine's later instructions must wait beyond `busy`, unless they are of a kind that overlaps it:
    # work for both columns of butterflies, or a Bytes instruction.
    tail: int = 0
    overlaps: bool = False


def is_transform(instruction: Instruction) -> bool:
    return instruction.operation.cost is Cost.TRANSFORM


def _is_forward(instruction: Instruction) -> bool:
    return is_transform(instruction) and instruction.operation.domain[1] == "ntt"


def _takes_long_path(instruction: Instruction) -> bool:
    """Whether it passes through both columns of butterflies, as transforms and products of pairs do."""
    is_product = instruction.operation.cost is Cost.PRODUCT
    return is_transform(instruction) or (is_product and MODULI_BY_CODE[instruction.fields["modulus"]].has_pairs)


def _rows(target: Target) -> int:
    return MACHINE.coefficients // target.lanes


def _convolver_timing(instruction: Instruction) -> Timing:
    rounds = 2 if len(set(instruction.sources.values())) == 1 else 1
    busy = PRODUCT_EXCHANGES + rounds * PRODUCT_STEPS if instruction.sources else INTERPOLATION
    return Timing(busy, busy, busy, 0)


def _arithmetic_timing(instruction: Instruction, target: Target) -> Timing:
    if instruction.operation.cost in (Cost.CONVOLUTION, Cost.INTERPOLATION):
        return _convolver_timing(instruction)
    rows, long_path = _rows(target), _takes_long_path(instruction)
    butterfly = BARRETT_BUTTERFLY if RINGS in target.features else BUTTERFLY
    latency = OPERAND_READ + butterfly * (2 if long_path else 1)
    drain = latency + (LONG_HANDOVER if long_path else SHORT_HANDOVER)
    if is_transform(instruction):  # its later passes read the result's slot
        reading, busy = rows, _PASSES * rows
    else:
        reading = busy = rows * (2 if long_path else 1)
    # A forward transform begins, and an inverse one ends, with a pass that goes across the rows. That order has only
    # a few steps in common with the order of all other work (bsv/arithmetic/Passes.bsv).
    turn = max(0, latency + 1 - rows // target.lanes)
    ends_across = is_transform(instruction) and not _is_forward(instruction)
    gaps = (0, turn) if ends_across else (turn, 0)
    return Timing(busy, reading, busy + drain, 0, gaps, butterfly + 1 if long_path else 0, long_path)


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
            blocks, fill = divmod(fill + sponge_bytes(fields), rate)
            # Absorbing waits for each permutation. A buffered sponge drains one block while the next permutes.
            if (operation.absorbs and operation.has_operand("bytes")) or SMALL.feature in target.features:
                busy += blocks * permutation
            else:
                busy = max(busy, blocks * (permutation + 1) + PASS_OVERHEAD)
        if operation.absorbs and operation.sponge and operation.sponge[1] == "squeezing":
            background, fill = permutation, 0
        tail, is_bytes = _stream_tail(instruction, target), operation.cost in (Cost.BYTES, Cost.BYTE_PAIRS)
        timings[instruction] = Timing(busy - tail, busy, busy, busy - tail + background, tail=tail, overlaps=is_bytes)
    return timings


def _stream_tail(instruction: Instruction, target: Target) -> int:
    if instruction.operation.cost is Cost.UNIFORM and instruction.fields.get("in_bits", 0) > 12:
        return LAST_BLOCK_WORDS // target.keccak_rounds + LAST_BLOCK_LATENCY
    return 0


def _stream_cycles(instruction: Instruction, target: Target) -> int:
    fields, cost = instruction.fields, instruction.operation.cost
    match cost:
        case Cost.CONTROL:
            return CONTROL
        case Cost.SCALAR:  # only what combines A with VALUE, or changes A, needs a second cycle
            operation = instruction.operation
            return SCALAR_READ + ("A" in operation.accesses and not operation.is_barrier)
        case Cost.SCALAR_PRODUCT | Cost.INDEX:
            bits = fields["factor"].bit_length() if cost is Cost.INDEX else _SCALAR_BITS
            return SCALAR_READ + max(1, ceil(bits / PRODUCT_DIGIT_BITS))
        case Cost.ITEMS | Cost.SIFTED_ITEMS | Cost.TABLE_ITEMS | Cost.CODED_ITEMS:
            return _item_cycles(instruction)
        case Cost.HINT_ENCODING | Cost.HINT_DECODING:
            return HINTS_PER_ROW[cost] * fields["rows"] + fields["omega"]
        case Cost.BYTES | Cost.BYTE_PAIRS:
            misaligned = fields.get("source", 0) % WORD_BYTES or fields.get("target", 0) % WORD_BYTES
            words = ceil(fields.get("length", 0) / WORD_BYTES)
            pieces = words * (2 if misaligned or cost is Cost.BYTE_PAIRS else 1)
            accesses = instruction.operation.accesses
            shares_port = "SOURCE" in accesses and accesses.get("TARGET", Access.READS) is not Access.READS
            return BYTES_OVERHEAD + pieces + words * (shares_port and SMALL.feature in target.features)
        case Cost.UNIFORM:  # it waits for the sponge as much as for the lanes
            if fields.get("in_bits", 0) > 12:
                return PASS_OVERHEAD + max(UNIFORM[24] // target.keccak_rounds, _rows(target))
            return PASS_OVERHEAD + UNIFORM[12] // min(target.lanes // 4, target.keccak_rounds)
        case Cost.ETA:  # the core looks only at the lowest bit of `shift`
            return PASS_OVERHEAD + ETA[1 if fields["shift"] % 2 else 2] // (target.lanes // 4)
        case Cost.BALL:
            return round(_rows(target) - 2 + BALL_PER_TAU * fields["constant"])
        case _:
            return _pass_cycles(instruction, target)


def _pass_cycles(instruction: Instruction, target: Target) -> int:
    fields, count = instruction.fields, coefficient_count(instruction.fields)
    if SMALL.feature in target.features:
        return count + SERIAL_OVERHEAD
    # Memory moves a word a cycle, and the sponge gives one for each of its rounds.
    pace = {"in_bits": target.keccak_rounds if fields.get("sponge") else 1, "out_bits": 1}
    flows = [fields[name] * count // (8 * WORD_BYTES * pace[name]) for name in pace if name in fields]
    rows = count // target.lanes
    padding = _rows(target) - rows if fields.get("store") else 0
    reduction = REDUCTION * ("RESULT" in instruction.operation.accesses)
    return max([rows, *flows]) + padding + PASS_OVERHEAD + PASS_PER_BYTE_OPERAND * len(flows) + reduction


def _item_cycles(instruction: Instruction) -> int:
    fields, cost = instruction.fields, instruction.operation.cost
    steps = fields["count"]
    if cost is Cost.TABLE_ITEMS:
        steps *= fields["length"] // WORD_BYTES
    elif cost is Cost.SIFTED_ITEMS:
        candidates = 1 << min(fields["in_bits"], fields["out_bits"])
        bound = fields.get("constant") or candidates  # one that `supply` gives is not known here
        steps = steps * candidates // min(bound, candidates)
        if not instruction.uses_sponge:
            steps = min(steps, fields["count"] + 8 * fields["length"] // max(1, fields["in_bits"]))
    flush = fields["count"] * fields["out_bits"] % _ITEM_WRITE_BITS != 0
    skips_memory = cost is Cost.SIFTED_ITEMS and instruction.uses_sponge
    return ITEMS_OVERHEAD[cost] + steps + flush - skips_memory
