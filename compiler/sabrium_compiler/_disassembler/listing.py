"""Lists an image as a literal program, and assembles that to be sure of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from .. import isa
from .._assembler import assemble_in_order
from .._errors import AssemblyError, EncodingError, Expansion
from .._image import Image
from .._language.emitter import Emitter
from .._language.syntax import Expression, Operand, Statement
from .._language.values import Scope
from ..isa._description import RING_BITS
from ..isa._encoding import addresses, coefficient_count
from ..isa._tables import MACHINE, MODULI_BY_CODE, OPERATIONS, ROLES, byte_count
from .names import Names, is_declarable
from .statements import statement, target_of

_COMMENT_COLUMN = 72
_ANY_RING = (1 << RING_BITS) - 1  # stands in until an instruction sets one
_MOST_CONSTANTS = 32_768  # bytes that a source has room to spell


class _ForgivingEmitter(Emitter):
    """Leaves a wrong word in place of a mistake, so that one pass finds all that cannot be written as instructions."""

    def instruction(self, statement: Statement, scope: Scope, expansions: tuple[Expansion, ...]) -> None:
        try:
            super().instruction(statement, scope, expansions)
        except AssemblyError:
            # A prefix, since what follows may need one here.
            zero = Operand(None, Expression("number", "0", statement.location), statement.location)
            stand_in = replace(statement, word=ROLES["wide_operand"].mnemonic, operands=(zero,))
            super().instruction(stand_in, scope, expansions)


def disassemble(image: Image) -> str:
    """Source that assembles to this image.

    A word that no instruction gives is written as `.word`. If the image's tables are not ones that the assembler
    could have made, a comment at the top says so and shows them.
    """
    buffers, constants = image.buffers if is_declarable(image.buffers) else (), image.constants
    end = max((buffer.address + buffer.length for buffer in buffers), default=0)
    if constants and (constants.address < end or len(constants.data) > _MOST_CONSTANTS):
        constants = None
    names = Names(buffers, byte_count(image.features), constants)
    instructions = _decodable(image)
    while True:
        instructions = {at: each for at, each in instructions.items() if _is_in_reach(each, instructions.get(at - 1))}
        text = _listing(image, instructions, names)
        again = assemble_in_order(text, _ForgivingEmitter())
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


def _is_in_reach(instruction: isa.Decoded, previous: isa.Decoded | None) -> bool:
    """Only after a prefix can a source name bytes beyond the first page."""
    if previous and OPERATIONS[previous.mnemonic].prefix:
        return True
    in_memory = (o for o in OPERATIONS[instruction.mnemonic].operands if o.is_in_memory)
    return all(addresses(operand, instruction.fields).stop <= MACHINE.bytes for operand in in_memory)


def _listing(image: Image, instructions: dict[int, isa.Decoded], names: Names) -> str:
    lines = [".literal", *names.declarations, ""]
    targets = {target_of(instruction, address) for address, instruction in instructions.items()}
    directive, q = _directive({"modulus": 0, "ring": 0}, 0), _ANY_RING
    pages: Counter[str] = Counter()  # that the prefixes so far add to each side
    for address, word in enumerate(image.words):
        if address in targets:
            lines.append(f"{names.label(address)}:")
        text = f".word {word:#026x}"
        if instruction := instructions.get(address):
            operation, fields = OPERATIONS[instruction.mnemonic], instruction.fields
            text = statement(_paged(instruction, pages), address, names, image.reasons)
            if operation.sets_ring and 2 <= fields["constant"] <= _ANY_RING:
                q = fields["constant"]
            if operation.under and _directive(fields, q) != directive:
                lines.append(directive := _directive(fields, q))
            pages.update({side: fields["page"] for side in ("source", "target") if operation is ROLES[f"{side}_index"]})
        if not (instruction and operation.prefix):
            pages.clear()
        lines.append(f"    {text:{_COMMENT_COLUMN - 5}} ; {address}")
    return "\n".join(lines) + "\n"


def _directive(fields: Mapping[str, int], ring_q: int) -> str:
    if fields["ring"]:
        return f".ring {ring_q}" + f", {coefficient_count(fields)}" * (fields["ring"] > 1)
    return f".modulus {MODULI_BY_CODE[fields['modulus']].q}"


def _paged(instruction: isa.Decoded, pages: Mapping[str, int]) -> isa.Decoded:
    """With the addresses that it has when its indices are zero."""
    format = OPERATIONS[instruction.mnemonic].format
    moved = {f.name: instruction.fields[f.name] + (pages[f.side] << f.bits) for f in format.fields if f.side}
    return isa.Decoded(instruction.mnemonic, {**instruction.fields, **moved})


def _differences(image: Image, again: Image) -> list[str]:
    lost: list[str] = []
    if again.buffers != image.buffers:
        lost += [f"{b.direction.name.lower()} {b.name!r}: {b.length} bytes at {b.address}" for b in image.buffers]
    if again.reasons != image.reasons:
        lost += [f"reason {number}: {reason!r}" for number, reason in enumerate(image.reasons, start=1)]
    if image.constants and again.constants != image.constants:
        lost.append(f"constants: {len(image.constants.data)} bytes at {image.constants.address}")
    if again.reads_message != image.reads_message:
        lost.append(f"reads the message queue: {'yes' if image.reads_message else 'no'}")
    if again.features != image.features:
        lost.append(f"needs the features: {', '.join(sorted(image.features))}")
    heading = "This source gives the image's instructions, but cannot give these parts of its tables:"
    return [heading, *(f"  {line}" for line in lost)] if lost else []
