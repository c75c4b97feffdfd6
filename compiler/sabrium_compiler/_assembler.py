"""From a source file to an image."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from . import isa
from ._language.expander import expand
from ._optimiser.driver import optimise
from ._program import Instruction
from .image import Image


def assemble(path: str | PathLike[str], defines: Mapping[str, int] | None = None, *, schedule: bool = True) -> Image:
    """Assembles a program, or raises AssemblyError at its first mistake.

    `defines` overrides the program's `.default` constants. Without `schedule`, instructions keep their source order.
    """
    program = expand(Path(path), defines or {})
    order, slots = optimise(program, schedule)
    words = tuple(_encode(instruction, address, slots) for address, instruction in enumerate(order))
    reads_message = any(instruction.mnemonic == "absorb.message" for instruction in order)
    return Image(words, program.buffers, program.reasons, reads_message, tuple(i.source for i in order))


def _encode(instruction: Instruction, address: int, slots: Mapping[int, int]) -> int:
    fields = instruction.fields | {field: slots[value] for field, value in instruction.sources.items()}
    if instruction.result is not None:
        fields["d"] = slots[instruction.result]
    if instruction.target is not None:
        fields["value"] = (instruction.target - address) & 0xFFFF
    return isa.encode(instruction.mnemonic, **fields)
