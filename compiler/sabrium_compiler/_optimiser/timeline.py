"""When each instruction would run if the core took them in a given order and no two shared a bank."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from .._program import Instruction
from ..isa._description import Control, Engine
from .timing import Timing, result_delay


def expected_starts(order: Sequence[Instruction], timings: Mapping[Instruction, Timing]) -> list[int]:
    """Follows the order straight through, as if no branch were taken."""
    starts = []
    dispatch = sponge_ready = 0
    queue_free = dict.fromkeys(Engine, 0)
    engine_free = dict.fromkeys(Engine, 0)
    drained = dict.fromkeys(Engine, 0)
    writers: dict[int, tuple[Instruction, int]] = {}
    read_until: dict[tuple[Engine, int], int] = {}
    for instruction in order:
        engine, timing = instruction.operation.format.engine, timings[instruction]
        if instruction.operation.is_barrier:
            dispatch = max(dispatch, drained[Engine.STREAM])
        elif instruction.control is Control.HALTS or instruction.operation.sets_ring:
            dispatch = max(dispatch, *engine_free.values())
        dispatch = max(dispatch, queue_free[engine]) + 1
        start = max(dispatch, engine_free[engine] if timing.overlaps else drained[engine])
        other = Engine.STREAM if engine is Engine.ARITHMETIC else Engine.ARITHMETIC
        for source in instruction.sources.values():
            start = max(start, read_until.get((other, source), 0))
            if source in writers:
                writer, written_from = writers[source]
                start = max(start, written_from + result_delay(writer, timings[writer], instruction))
        if instruction.uses_sponge:
            start = max(start, sponge_ready)
            sponge_ready = start + timing.sponge_ready
        queue_free[engine], engine_free[engine] = start, start + timing.busy
        drained[engine] = max(drained[engine], engine_free[engine] + timing.tail)
        for source in instruction.sources.values():
            read_until[engine, source] = start + timing.reading
        if instruction.result is not None:
            writers[instruction.result] = instruction, start
        if instruction.operation.loads_scalar:
            dispatch = start + timing.busy
        elif engine is Engine.CONTROL:
            dispatch = start + timing.busy - 1
        starts.append(start)
    return starts
