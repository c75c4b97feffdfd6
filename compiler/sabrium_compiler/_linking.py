"""Turns ordered instructions into words, with the prefixes that their operands need."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from ._image import MAX_REASONS
from ._program import Index, Instruction
from ._room import program_too_long
from .isa._description import Operation
from .isa._encoding import addresses, encode
from .isa._tables import MACHINE, ROLES

_SCALAR_MASK = (1 << 32) - 1
_ONLY_A_PAGE = Index(scalar=0, constant=0, stride=0, count=1)


class Word(NamedTuple):
    """`instruction` is the one that it is, or that it is a prefix of."""

    operation: Operation
    fields: dict[str, int]
    instruction: Instruction

    @property
    def encoded(self) -> int:
        return encode(self.operation.mnemonic, **self.fields)


def link(order: Sequence[Instruction], slots: Mapping[int, int], literal: bool) -> tuple[list[Word], list[str]]:
    """The words, and the reasons that they number. A literal program writes its own prefixes."""
    groups = [[*_prefixes(each), _own_word(each, slots)] for each in order]
    if literal:
        _require_own_prefixes(groups)
        groups = [group[-1:] for group in groups]
    words = [word for group in groups for word in group]
    if len(words) > MACHINE.program_length:
        raise program_too_long([word.instruction for word in words], "with its prefixes, ")
    starts = [0, *accumulate(map(len, groups))]
    reasons: dict[str, int] = {}
    for instruction, group, end in zip(order, groups, starts[1:], strict=True):
        if instruction.target is not None:
            group[-1].fields["value"] = starts[instruction.target] - (end - 1) & 0xFFFF
        if instruction.reason is not None:
            group[-1].fields["value"] = reasons.setdefault(instruction.reason, len(reasons) + 1)
            if len(reasons) > MAX_REASONS:
                raise instruction.error(f"a program has at most {MAX_REASONS} different reasons")
    return words, list(reasons)


def _own_word(instruction: Instruction, slots: Mapping[int, int]) -> Word:
    fields = instruction.fields | {field: slots[value] for field, value in instruction.sources.items()}
    if instruction.result is not None:
        fields["d"] = slots[instruction.result]
    for field in instruction.operation.format.fields:
        if field.side and field.name in fields:
            fields[field.name] &= field.most  # a prefix has the page
    return Word(instruction.operation, fields, instruction)


def _prefixes(instruction: Instruction) -> list[Word]:
    prefixes = []
    for operand in instruction.operation.operands:
        field = instruction.operation.format.field(operand.fields[0])
        if not (field and field.side and field.name in instruction.fields):
            continue
        span = addresses(operand, instruction.fields)
        page = span.start // MACHINE.bytes
        for index in instruction.indices.get(field.name) or [_ONLY_A_PAGE] * (span.stop > MACHINE.bytes):
            fields = {"value": index.count, "factor": index.stride, "page": page} | _sum(index.scalar, index.constant)
            prefixes.append(Word(ROLES[f"{field.side}_index"], fields, instruction))
            page = 0
    if instruction.supplied:
        prefixes.append(Word(ROLES["wide_operand"], _sum(*instruction.supplied), instruction))
    return prefixes


def _sum(scalar: int, constant: int) -> dict[str, int]:
    return {"right": scalar, "constant": constant & _SCALAR_MASK}


def _require_own_prefixes(groups: Sequence[list[Word]]) -> None:
    follows_prefix = False
    for *prefixes, word in groups:
        instruction = word.instruction
        if instruction.indices or instruction.supplied or (prefixes and not follows_prefix):
            needed = prefixes[0].operation.mnemonic
            raise instruction.error(f"this needs the prefix {needed}, which a .literal program writes itself")
        follows_prefix = word.operation.prefix
