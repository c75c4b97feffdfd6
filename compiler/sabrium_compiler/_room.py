"""Says what takes the room in a program that does not fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from ._errors import INCLUDED, AssemblyError
from ._image import SourceLine
from ._program import Instruction
from .isa._tables import MACHINE

_MOST_NAMED = 6


def largest(takers: Iterable[tuple[str, int]]) -> str:
    """Lists names with their amounts, the largest first. The amounts of one name are added up."""
    totals: Counter[str] = Counter()
    for name, amount in takers:
        totals[name] += amount
    ranked = (+totals).most_common()
    parts = [f"{amount:,} for {name}" for name, amount in ranked[:_MOST_NAMED]]
    if rest := ranked[_MOST_NAMED:]:
        parts.append(f"{sum(amount for _, amount in rest):,} for {len(rest):,} more")
    return ", ".join(parts)


def program_too_long(instructions: Sequence[Instruction], counted: str = "", at_least: str = "") -> AssemblyError:
    taken = largest((outermost_construct(each.source), 1) for each in instructions)
    cause = f"program memory is exhausted: it holds {MACHINE.program_length} instructions"
    size = f"{counted}this program has {at_least}{len(instructions):,}"
    return instructions[MACHINE.program_length].error(f"{cause}, and {size}: {taken}")


def outermost_construct(source: SourceLine) -> str:
    """The macro call or the loop that an instruction is charged to, or else its file."""
    for step in reversed(source.expansions):
        if step.description != INCLUDED:
            _, *quoted = step.description.split("'")
            return f"{repr(quoted[0]) if quoted else 'the loop'} at {step.location}"
    return f"the plain lines of {source.location.file}"
