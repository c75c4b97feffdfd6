"""Runs the optimiser's passes."""

from __future__ import annotations

from .._program import Instruction, Program
from .checks import check_sponge_order, check_written_before_read
from .flow import Flow
from .placement import place
from .renaming import rename
from .timing import estimate


def optimise(program: Program, schedule: bool) -> tuple[list[Instruction], dict[int, int]]:
    """The instructions in their final order, and the slot of each value."""
    flow = Flow(program.instructions)
    check_written_before_read(program, flow)
    check_sponge_order(program, flow)
    rename(program.instructions, flow)
    source_order = _reachable(program.instructions, flow)
    timings = estimate(source_order)
    return source_order, place(source_order, Flow(source_order), timings)


def _reachable(instructions: list[Instruction], flow: Flow) -> list[Instruction]:
    """Drops what no run can reach, such as an included subroutine that is never called."""
    addresses = {index: address for address, index in enumerate(flow.reachable)}
    kept = [instructions[index] for index in flow.reachable]
    for instruction in kept:
        if instruction.target is not None:
            instruction.target = addresses[instruction.target]
    return kept
