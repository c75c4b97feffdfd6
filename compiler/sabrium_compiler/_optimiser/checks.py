"""Mistakes that show only along the paths through a program."""

from __future__ import annotations

from .._program import SPONGE, Instruction, Program
from .flow import Flow, Visit, bits, polynomial_masks

_WORD_BYTES = 8
_ADVICE = {"absorbing": "`begin` makes it so", "squeezing": "`hash` or `finish` makes it so"}

# The sponge's state, and the bytes squeezed so far mod 8.
_Sponge = tuple[str, int]


def check_written_before_read(program: Program, flow: Flow) -> None:
    uses, kills = polynomial_masks(program.instructions)
    live_in = flow.live_in(uses, kills)
    for polynomial in bits(live_in[flow.entry]):
        # Being live at the entry, it is read on some path that does not write it first. Find where.
        pending, seen = [flow.entry], {flow.entry}
        for visit in pending:
            for index in visit.block:
                instruction = program.instructions[index]
                for field, source in instruction.sources.items():
                    if source == polynomial:
                        cause = f"polynomial '{program.polynomial_names[source]}' can be read before it is written"
                        raise instruction.error(cause, instruction.source_locations[field])
            onward = [v for v in visit.successors if v not in seen and live_in[v] >> polynomial & 1]
            seen.update(onward)
            pending += onward


def check_sponge_order(program: Program, flow: Flow) -> None:
    """Proves that no instruction faults on the sponge's state, so that the scheduler may run one early."""
    pending: list[tuple[Visit, _Sponge]] = [(flow.entry, ("closed", 0))]
    seen = set(pending)
    for visit, state in pending:
        for index in visit.block:
            instruction = program.instructions[index]
            if any(resource == SPONGE for resource, _ in instruction.effects):
                state = _after(instruction, state)
        onward = [(successor, state) for successor in visit.successors if (successor, state) not in seen]
        seen.update(onward)
        pending += onward


def _after(instruction: Instruction, sponge: _Sponge) -> _Sponge:
    state, squeezed = sponge
    needs, leaves = instruction.operation.sponge or ("squeezing", "squeezing")
    if needs not in ("any", state):
        cause = f"the sponge can be {state} here, but {instruction.mnemonic} needs it {needs}: {_ADVICE[needs]}"
        raise instruction.error(cause)
    if squeezed and instruction.fields.get("sponge"):
        cause = f"{instruction.mnemonic} needs the sponge at a multiple of 8 bytes, but it can be {squeezed} past one"
        raise instruction.error(cause)
    if instruction.mnemonic == "squeeze":
        return leaves, (squeezed + instruction.fields["length"]) % _WORD_BYTES
    return leaves, 0
