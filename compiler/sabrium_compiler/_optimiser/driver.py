"""Runs the optimiser's passes."""

from __future__ import annotations

from bisect import bisect_left
from contextlib import suppress

from .._analysis.domains import check_domains, check_moduli
from .._analysis.flow import Flow
from .._program import Instruction, Program
from ..target import Target
from .dependences import superblocks
from .placement import SlotsExhausted, place
from .renaming import rename
from .scheduling import schedule
from .timing import estimate


def optimise(program: Program, flow: Flow, reorder: bool, target: Target) -> tuple[list[Instruction], dict[int, int]]:
    """The instructions in their final order, and the slot of each value."""
    rename(program.instructions, flow)
    source_order = _reachable(program.instructions, flow)
    timings = estimate(source_order, target)
    check_moduli(source_order)
    check_domains(source_order)
    if reorder:
        order = list(source_order)
        for block in superblocks(source_order, program.buffers, timings):
            order[block.start : block.start + len(block.instructions)] = schedule(block, timings, target.slot_count)
        # With nearly every slot in use, values that live across branches may fit only in the source order.
        with suppress(SlotsExhausted):
            return order, place(order, timings, target.slot_count)
    return source_order, place(source_order, timings, target.slot_count)


def _reachable(instructions: list[Instruction], flow: Flow) -> list[Instruction]:
    """Drops what no run can reach, such as an included subroutine that is never called, and what has no effect."""
    indices = [index for index in flow.reachable if not instructions[index].is_dropped]
    kept = [instructions[index] for index in indices]
    for instruction in kept:
        if instruction.target is not None:
            instruction.target = bisect_left(indices, instruction.target)
    return kept
