"""Lists an image as a literal program, and assembles that to be sure of it."""

from __future__ import annotations

from contextlib import suppress

from .. import isa
from .._assembler import assemble_text
from .._errors import AssemblyError, EncodingError, Expansion
from .._image import Image
from .._language.emitter import Emitter
from .._language.syntax import Statement
from .._language.values import Scope
from ..isa._tables import MODULI_BY_CODE
from .names import Names, is_declarable
from .statements import statement, target_of

_COMMENT_COLUMN = 72


class _ForgivingEmitter(Emitter):
    """Leaves a wrong word in place of a mistake, so that one pass finds all that cannot be written as instructions."""

    def instruction(self, statement: Statement, scope: Scope, expansions: tuple[Expansion, ...]) -> None:
        try:
            super().instruction(statement, scope, expansions)
        except AssemblyError:
            self.hold_place(statement, scope, expansions)


def disassemble(image: Image) -> str:
    """Source that assembles to this image.

    A word that no instruction gives is written as `.word`. If the image's tables are not ones that the assembler
    could have made, a comment at the top says so and shows them.
    """
    names = Names(image.buffers if is_declarable(image.buffers) else ())
    instructions = _decodable(image)
    while True:
        text = _listing(image, instructions, names)
        again = assemble_text(text, _ForgivingEmitter())
        faithful = {at: instruction for at, instruction in instructions.items() if again.words[at] == image.words[at]}
        if len(faithful) == len(instructions):
            return "".join(f"; {line}\n" for line in _differences(image, again)) + text
        instructions = faithful


def _decodable(image: Image) -> dict[int, isa.Decoded]:
    instructions = {}
    for address, word in enumerate(image.words):
        with suppress(EncodingError):
            instruction = isa.decode(word, image.features)
            if (target_of(instruction, address) or 0) < len(image.words):
                instructions[address] = instruction
    return instructions


def _listing(image: Image, instructions: dict[int, isa.Decoded], names: Names) -> str:
    lines = [".literal", *names.declarations, ""]
    targets = {target_of(instruction, address) for address, instruction in instructions.items()}
    modulus = 0
    for address, word in enumerate(image.words):
        if address in targets:
            lines.append(f"{names.label(address)}:")
        text = f".word {word:#026x}"
        if instruction := instructions.get(address):
            text = statement(instruction, address, names, image.reasons)
            if instruction.fields.get("modulus", modulus) != modulus:
                modulus = instruction.fields["modulus"]
                lines.append(f".modulus {MODULI_BY_CODE[modulus].q}")
        lines.append(f"    {text:{_COMMENT_COLUMN - 5}} ; {address}")
    return "\n".join(lines) + "\n"


def _differences(image: Image, again: Image) -> list[str]:
    lost: list[str] = []
    if again.buffers != image.buffers:
        lost.extend([f"{b.direction.name.lower()} {b.name!r}: {b.length} bytes at {b.address}" for b in image.buffers])
    if again.reasons != image.reasons:
        lost.extend([f"reason {number}: {reason!r}" for number, reason in enumerate(image.reasons, start=1)])
    if again.reads_message != image.reads_message:
        lost.extend([f"reads the message queue: {'yes' if image.reads_message else 'no'}"])
    if again.features != image.features:
        lost.extend([f"needs the features: {', '.join(sorted(image.features))}"])
    heading = "This source gives the image's instructions, but cannot give these parts of its tables:"
    return [heading, *(f"  {line}" for line in lost)] if lost else []
