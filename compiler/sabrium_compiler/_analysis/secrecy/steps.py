"""What each instruction does with secrets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..._program import SPONGE, Declassification, Instruction, Place
from ...isa._description import Access, Control
from ..cells import cells


@dataclass(eq=False, slots=True)
class Step:
    """An instruction, or the declassifications that stand together before one."""

    instruction: Instruction | None = None
    declassifications: Sequence[Declassification] = ()
    reads: int = 0  # any of these goes into all of `writes`
    writes: int = 0
    forgets: int = 0  # these keep nothing of what they held
    copied: int = 0  # each of these goes into the byte `distance` further on
    distance: int = 0
    shows: int = 0  # an observer learns something of these

    def after(self, secret: int) -> int:
        """The secret cells after this step, from those before it."""
        written = self.writes if secret & self.reads else 0
        return secret & ~self.forgets | written | _shifted(secret & self.copied, self.distance)

    def feeding(self, wanted: int) -> int:
        """The cells that this step moves into any of these."""
        return (self.reads if wanted & self.writes else 0) | _shifted(wanted, -self.distance) & self.copied


def _shifted(mask: int, distance: int) -> int:
    return mask << distance if distance >= 0 else mask >> -distance


def is_always_excused(instruction: Instruction) -> bool:
    """Whether every path to it surely passes a declassification of its timing."""
    return not all(each.can_be_missed for each in instruction.timing_declassifications)


def declassifying_step(declassifications: Sequence[Declassification]) -> Step:
    step = Step(declassifications=declassifications)
    for declassification in declassifications:
        if declassification.place is not None:
            step.forgets |= cells(declassification.place)
    return step


def instruction_step(instruction: Instruction, public_outputs: int) -> Step:
    step, fields = Step(instruction), instruction.fields
    effects: list[tuple[Place, Access]] = [(source, Access.READS) for source in instruction.sources.values()]
    if instruction.result is not None:
        effects.append((instruction.result, Access.WRITES))
    for place, access in (*effects, *instruction.effects):
        mask = cells(place)
        step.reads |= mask if access in (Access.READS, Access.UPDATES) else 0
        step.writes |= mask if access is not Access.READS else 0
        step.forgets |= mask if access is Access.WRITES and place not in instruction.unspecified else 0
    if fields.get("sponge"):
        step.writes &= ~cells(SPONGE)  # squeezing puts nothing in
    if instruction.operation.bytewise and fields["length"] and not instruction.indices:
        step.copied = cells(range(fields["source"], fields["source"] + fields["length"]))
        step.distance = fields["target"] - fields["source"]
        step.reads &= ~(step.copied | step.writes)
    for place in instruction.timed_by:
        step.shows |= cells(place)
    if instruction.control is Control.HALTS:
        step.shows = public_outputs
    return step
