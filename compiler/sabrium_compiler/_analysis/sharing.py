"""Refuses a program in which locals that share a flag, a scalar or bytes could see each other's values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from .._errors import AssemblyError
from .._program import Instruction, Program, Register, Tenancy
from ..isa._description import Access
from .cells import cells
from .flow import Flow, Visit


def check_sharing(program: Program, flow: Flow) -> None:
    """A shared place keeps its value only while the run stays among the instructions of its tenant."""
    if not program.tenancies:
        return
    _check_cleared_once(program, flow)
    for index, stale in _stale_cells(program, flow):
        instruction = program.instructions[index]
        if seen := stale & _cells_of(instruction, Access.READS, Access.UPDATES):
            tenancy = next(t for t in program.tenancies if index in t.instructions and cells(t.place) & seen)
            cause = f"'{tenancy.name}' shares its place with other locals, and can hold a stale value here"
            raise instruction.error(f"{cause}: {_advice(tenancy)}")


def _advice(tenancy: Tenancy) -> str:
    remedy = "declare it `fresh` to start from zero" if isinstance(tenancy.place, Register) else "write it first"
    return f"{remedy}, or declare it at the top of the program to keep its value"


def _cells_of(instruction: Instruction, *accesses: Access) -> int:
    mask = 0
    for place, access in instruction.effects:
        mask |= cells(place) if access in accesses else 0
    return mask


def _check_cleared_once(program: Program, flow: Flow) -> None:
    """Unless it is `fresh`, a register keeps its value when its declaration is passed again. A clear would lose it."""
    kept = {tenancy.instructions.start: tenancy for tenancy in program.tenancies if tenancy.needs_one_pass}
    marks = [(index in kept) << index for index in range(len(program.instructions))]
    ahead = flow.live_in(marks, [0] * len(marks))
    for visit in flow.visits:
        for index in kept.keys() & visit.block:
            if any(ahead[successor] & marks[index] for successor in visit.successors):
                source = program.instructions[index].source
                cause = f"'{kept[index].name}' is cleared here, as it was another's, but this line can run twice"
                raise AssemblyError(source.location, f"{cause}: {_advice(kept[index])}", source.expansions)


def _stale_cells(program: Program, flow: Flow) -> Iterator[tuple[int, int]]:
    """For each instruction in each visit, the cells that can hold what was written before their tenant last changed."""
    held: defaultdict[range, int] = defaultdict(int)
    for tenancy in program.tenancies:
        held[tenancy.instructions] |= cells(tenancy.place)
    writes = [_cells_of(instruction, Access.WRITES) for instruction in program.instructions]
    updates = [_cells_of(instruction, Access.SETS, Access.UPDATES) for instruction in program.instructions]

    @cache
    def changing_hands(before: int, after: int) -> int:
        mask = 0
        for indices, place in held.items():
            mask |= place if (before in indices) != (after in indices) else 0
        return mask

    on_entry: dict[Visit, tuple[int, int]] = dict.fromkeys(flow.visits, (0, 0))
    pending = dict.fromkeys(reversed(flow.visits))
    while pending:
        visit, _ = pending.popitem()
        written, stale = on_entry[visit]
        for index in visit.block:
            if index > visit.block.start:
                stale |= written & changing_hands(index - 1, index)
            yield index, stale
            written, stale = written | writes[index] | updates[index], stale & ~writes[index]
        for successor in visit.successors:
            arriving = stale | written & changing_hands(visit.block[-1], successor.block.start)
            joined = on_entry[successor][0] | written, on_entry[successor][1] | arriving
            if joined != on_entry[successor]:
                on_entry[successor], pending[successor] = joined, None
