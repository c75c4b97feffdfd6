"""Refuses a read of bytes that no path has written. A wipe leaves them zero, which is seldom what was meant."""

from __future__ import annotations

from .._image import Direction
from .._program import Instruction, Program
from ..isa._description import Access
from .cells import FIRST_BYTE, cells
from .flow import Flow, Visit, bits


def check_bytes_written(program: Program, flow: Flow) -> None:
    """Bytes that only some paths write pass, since the flags may rule out the others."""
    writes = [sum(map(cells, _bytes_of(i, Access.WRITES, Access.UPDATES))) for i in program.instructions]
    inputs = [buffer for buffer in program.buffers if buffer.direction is Direction.INPUT]
    given = sum(cells(range(buffer.address, buffer.address + buffer.length)) for buffer in inputs)
    if constants := program.constants:
        given |= cells(range(constants.address, constants.address + len(constants.data)))
    for visit, written in _written_on_entry(flow, writes, given).items():
        for index in visit.block:
            instruction = program.instructions[index]
            for addresses in _bytes_of(instruction, Access.READS):
                missing = cells(addresses) & ~written
                # An index may never choose the bytes that are unwritten.
                if missing == cells(addresses) if instruction.indices else missing:
                    name, location = instruction.mentions[addresses]
                    first = next(bits(missing)) - FIRST_BYTE - addresses.start
                    what = f"'{name}'" if missing == cells(addresses) else f"byte {first} of '{name}'"
                    raise instruction.error(
                        f"{what} is read before it is written; for zeros, `write` 0 first", location
                    )
            written |= writes[index]


def _bytes_of(instruction: Instruction, *accesses: Access) -> list[range]:
    return [what for what, access in instruction.effects if isinstance(what, range) and access in accesses]


def _written_on_entry(flow: Flow, writes: list[int], given: int) -> dict[Visit, int]:
    """The bytes that some path to each visit has written."""
    within = dict.fromkeys((visit.block for visit in flow.visits), 0)
    for block in within:
        for index in block:
            within[block] |= writes[index]
    written = dict.fromkeys(flow.visits, given)
    changed = True
    while changed:
        changed = False
        # Going both ways settles a chain of backward branches in one round.
        for visit in (*flow.visits, *reversed(flow.visits)):
            leaving = written[visit] | within[visit.block]
            for successor in visit.successors:
                if (joined := written[successor] | leaving) != written[successor]:
                    written[successor], changed = joined, True
    return written
