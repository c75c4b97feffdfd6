"""What is legal, but hardly meant: code that never runs, outputs left as zeros, and a wait for a second message."""

from __future__ import annotations

from collections.abc import Iterator

from .._errors import INCLUDED, AssemblyWarning
from .._program import ByteField, Instruction, Program
from ..isa._description import Control
from .cells import FIRST_BYTE, cells
from .flow import Flow, bits
from .paths import follow, written_by


def warnings_along_paths(program: Program, flow: Flow) -> Iterator[AssemblyWarning]:
    yield from _unreachable(program, flow)
    outputs = [field for field in program.fields if field.is_output]
    ends: dict[Instruction, int] = {}
    for visit, (unwritten, taken) in follow(program, flow, sum(cells(field.addresses) for field in outputs)):
        for instruction in program.instructions[visit.block.start : visit.block.stop]:
            if instruction.operation.reads_message and taken:
                cause = f"{instruction.mnemonic} can run when the message is already taken, and would wait for ever"
                yield _at(instruction, cause)
            taken |= instruction.operation.reads_message
        if instruction.control is Control.HALTS:
            ends[instruction] = ends.get(instruction, 0) | unwritten
    yield from _unwritten_outputs(program, flow, outputs, ends)


def _at(instruction: Instruction, cause: str) -> AssemblyWarning:
    return AssemblyWarning(instruction.source.location, cause, instruction.source.expansions)


def _unreachable(program: Program, flow: Flow) -> Iterator[AssemblyWarning]:
    """One for each stretch. An included file may offer subroutines that this program has no use for."""
    reachable, stretch = set(flow.reachable), []
    for index, instruction in enumerate(program.instructions):
        if index in reachable:
            continue
        stretch.append(instruction)
        returns = instruction.control is Control.RETURNS
        if returns or index + 1 in reachable or index + 1 == len(program.instructions):
            if not (returns and all(map(_is_included, stretch))):
                count = f" and the {len(stretch) - 1} after it" * (len(stretch) > 1)
                yield _at(stretch[0], f"this {stretch[0].mnemonic}{count} cannot be reached")
            stretch = []


def _is_included(instruction: Instruction) -> bool:
    return any(step.description == INCLUDED for step in instruction.source.expansions)


def _unwritten_outputs(
    program: Program, flow: Flow, outputs: list[ByteField], ends: dict[Instruction, int]
) -> Iterator[AssemblyWarning]:
    missing_anywhere = 0
    for unwritten in ends.values():
        missing_anywhere |= unwritten
    ever_written = written_by(program.instructions[index] for index in flow.reachable)
    for field in outputs:
        if not (missing := missing_anywhere & cells(field.addresses)):
            continue
        how = "is never written"
        if missing & ever_written:
            end = next(end for end, unwritten in ends.items() if unwritten & missing & ever_written)
            missing &= ends[end]
            how = f"is not written on some path to the {end.mnemonic} at {end.source.location}"
        what = f"output '{field.name}'"
        if missing != cells(field.addresses):
            start = next(bits(missing))
            length = next(bits(~(missing >> start)))
            start -= FIRST_BYTE + field.addresses.start
            what = f"part [{start}:{start + length}] of {what}"
        yield AssemblyWarning(field.location, f"{what} {how}, so the host reads zeros")
