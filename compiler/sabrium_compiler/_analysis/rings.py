"""Follows the ring and the twiddles that the core holds, so that each instruction finds its own."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from .._program import Instruction, Register
from .._rings import OwnTwiddles
from .flow import Flow, Visit

# For each register that every path has set, what to: `_VARIOUS` if the paths disagree.
_Held = dict[Register, Hashable]
_VARIOUS = object()


def check_rings(instructions: Sequence[Instruction], flow: Flow) -> None:
    """Also drops what a `.ring` would set again to no effect."""
    if not any(each.expects or each.provides for each in instructions):
        return
    needed: set[Instruction] = set()
    for instruction, held in _arrivals(instructions, flow):
        for register, wanted in instruction.expects.items():
            if held.get(register) != wanted:
                raise instruction.error(_cause(instruction, register, register in held))
        if not instruction.provides.items() <= held.items():
            needed.add(instruction)
    for instruction in instructions:
        instruction.is_dropped |= instruction.is_implicit and bool(instruction.provides) and instruction not in needed


def _cause(instruction: Instruction, register: Register, is_set: bool) -> str:
    what = "the core's modulus" if register.kind == "ring" else f"table {register.number} of twiddles"
    how = "can be another ring's" if is_set else "may not have been set"
    setter = (
        "fill it under this modulus" if isinstance(instruction.expects[register], OwnTwiddles) else "pass its `.ring`"
    )
    return f"{what} {how} at this {instruction.mnemonic}: every path to it must {setter} last"


def _arrivals(instructions: Sequence[Instruction], flow: Flow) -> Iterator[tuple[Instruction, _Held]]:
    on_entry: dict[Visit, _Held] = {flow.entry: {}}
    pending = dict.fromkeys(on_entry)
    while pending:
        visit, _ = pending.popitem()
        held = dict(on_entry[visit])
        for index in visit.block:
            held |= instructions[index].provides
        for successor in visit.successors:
            old = on_entry.get(successor, held)
            joined = {key: value if held[key] == value else _VARIOUS for key, value in old.items() if key in held}
            if joined != on_entry.get(successor):
                on_entry[successor], pending[successor] = joined, None
    for visit, held in on_entry.items():
        for index in visit.block:
            yield instructions[index], held
            held = held | instructions[index].provides
