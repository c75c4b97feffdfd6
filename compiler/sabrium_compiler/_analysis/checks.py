"""Mistakes that show only along the paths through a program."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .._program import ACCUMULATOR, Instruction, Program
from .._room import largest
from ..isa._description import Access
from ..isa._encoding import WORD_BYTES, sponge_bytes
from ..isa._tables import ENUMS, MACHINE
from .flow import Flow, Visit, bits, live_beside_results, polynomial_masks
from .rings import check_rings
from .secrecy.check import check_constant_time
from .sharing import check_sharing
from .unwritten import check_bytes_written

_ADVICE = {"absorbing": "`begin` makes it so", "squeezing": "`hash` or `finish` makes it so"}
_DIGEST_BYTES = {"sha3_256": 32, "sha3_512": 64}


class _Sponge(NamedTuple):
    state: str = "closed"
    digest: int | None = None  # how many bytes there are to squeeze; SHAKE has no end
    squeezed: int = 0  # for SHAKE, mod 8


def check_paths(program: Program, flow: Flow) -> None:
    """Takes the program before renaming, whose time grows with the number of names that are live."""
    _check_written_before_read(program, flow)
    _check_accumulator_written(program, flow)
    _check_sponge_order(program, flow)
    check_sharing(program, flow)
    check_rings(program.instructions, flow)
    check_constant_time(program, flow)
    check_bytes_written(program, flow)
    _check_slots_suffice(program.instructions)


def _check_written_before_read(program: Program, flow: Flow) -> None:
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
                        name, location = instruction.source_mentions[field]
                        raise instruction.error(f"polynomial '{name}' can be read before it is written", location)
            onward = [v for v in visit.successors if v not in seen and live_in[v] >> polynomial & 1]
            seen.update(onward)
            pending += onward


def _check_accumulator_written(program: Program, flow: Flow) -> None:
    pending, seen = [flow.entry], {flow.entry}
    for visit in pending:
        block = program.instructions[visit.block.start : visit.block.stop]
        first = next((each for each in block if ACCUMULATOR.kind in each.operation.accesses), None)
        if first is None:
            onward = [successor for successor in visit.successors if successor not in seen]
            seen.update(onward)
            pending += onward
        elif first.operation.accesses[ACCUMULATOR.kind] is not Access.WRITES:
            raise first.error("the accumulator can be read before it is written: start the sum with `convolve`")


def _check_slots_suffice(instructions: Sequence[Instruction]) -> None:
    crowded = [
        (index, live) for index, _, live in live_beside_results(instructions) if live.bit_count() >= MACHINE.slots
    ]
    if crowded:
        index, live = min(crowded)
        names = {i.sources[field]: mention.name for i in instructions for field, mention in i.source_mentions.items()}
        taken = largest((f"'{names[polynomial].partition('[')[0]}'", 1) for polynomial in bits(live))
        cause = f"polynomial slots are exhausted: all {MACHINE.slots} hold values that are read later: {taken}"
        raise instructions[index].error(cause)


def _check_sponge_order(program: Program, flow: Flow) -> None:
    """Proves that no instruction faults on the sponge's state, so that the scheduler may run one early."""
    pending: list[tuple[Visit, _Sponge]] = [(flow.entry, _Sponge())]
    seen = set(pending)
    for visit, state in pending:
        for index in visit.block:
            instruction = program.instructions[index]
            if instruction.uses_sponge:
                state = _after(instruction, state)
        onward = [(successor, state) for successor in visit.successors if (successor, state) not in seen]
        seen.update(onward)
        pending += onward


def _after(instruction: Instruction, sponge: _Sponge) -> _Sponge:
    state, digest, squeezed = sponge
    fields = instruction.fields
    needs, leaves = instruction.operation.sponge or ("squeezing", "squeezing")
    if needs not in ("any", state):
        cause = f"the sponge can be {state} here, but {instruction.mnemonic} needs it {needs}: {_ADVICE[needs]}"
        raise instruction.error(cause)
    if squeezed % WORD_BYTES and (fields.get("sponge") or instruction.operation.whole_words):
        cause = f"{instruction.mnemonic} needs the sponge at a multiple of 8 bytes, and it may not be here"
        raise instruction.error(cause)
    if needs == "any":
        return _Sponge(leaves, _DIGEST_BYTES.get(ENUMS["HashFunction"][fields["hash"]]))
    if needs == "squeezing":
        squeezed += sponge_bytes(fields)
    if digest is None:
        return _Sponge(leaves, None, squeezed % WORD_BYTES)
    if squeezed > digest or leaves == "closed":
        raise instruction.error(f"this can read past the {digest} bytes of a SHA-3 digest; only SHAKE gives more")
    return _Sponge(leaves, digest, squeezed)
