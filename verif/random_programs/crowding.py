"""The literal layout of a source that leaves its prefixes and rings to the assembler, and so cannot be `.literal`."""

from collections import Counter

from sabrium_compiler import Image, Target
from sabrium_compiler._analysis.flow import Flow
from sabrium_compiler._assembler import linked_image
from sabrium_compiler._language.emitter import Emitter
from sabrium_compiler._language.expander import Expander
from sabrium_compiler._optimiser.driver import optimise
from sabrium_compiler.isa import MACHINE

from .sources import CROWDED_SLOTS

_SLOTS = sorted(range(MACHINE.slots), key=lambda slot: slot not in CROWDED_SLOTS)


def crowded(source: str, name: str, target: Target) -> Image:
    """In source order, with its busiest slots in three banks. It alone carries out every `.ring`."""
    program = Expander(Emitter(target), {}).expand_text(source, name)
    order, slots = optimise(program, Flow(program.instructions), False, target)
    uses = Counter(slots[value] for each in order for value in each.sources.values())
    moved = dict(zip(sorted(range(MACHINE.slots), key=lambda slot: -uses[slot]), _SLOTS, strict=True))
    return linked_image(program, order, {value: moved[slot] for value, slot in slots.items()}, [], target)
