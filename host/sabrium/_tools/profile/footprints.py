"""What an instruction needs of the polynomial memory, as bsv/common/Footprint.bsv has it, and why two may clash."""

import functools
from typing import NamedTuple

from sabrium_compiler.isa import MACHINE

from .causes import Cause

_SLOT_BITS = (MACHINE.slots - 1).bit_length()
_TABLE_BITS = (MACHINE.twiddle_tables - 1).bit_length()
_READ_PORTS = 3


class Footprint(NamedTuple):
    reads: frozenset[int]
    writes: frozenset[int]
    tables: frozenset[int] = frozenset()  # of twiddles


NO_FOOTPRINT = Footprint(frozenset(), frozenset())


@functools.lru_cache(maxsize=4096)
def unpack_footprint(bits: int) -> Footprint:
    """From the hardware's packing: a Maybe#(Slot) for each read, above one for the write."""
    maybes = [divmod(bits >> i * (_SLOT_BITS + 1), MACHINE.slots) for i in range(1 + _READ_PORTS)]
    writes, *reads = [{slot} if tag & 1 else set() for tag, slot in maybes]
    return Footprint(frozenset().union(*reads), frozenset(writes))


@functools.lru_cache(maxsize=4096)
def unpack_footprints(tables: int, *slots: int) -> list[Footprint]:
    """`tables` has a Maybe#(TwiddleTable) for each, the first lowest."""
    maybes = [divmod(tables >> i * (_TABLE_BITS + 1), MACHINE.twiddle_tables) for i in range(len(slots))]
    return [
        unpack_footprint(bits)._replace(tables=frozenset({table} if tag & 1 else ()))
        for bits, (tag, table) in zip(slots, maybes, strict=True)
    ]


def banks(slots: frozenset[int]) -> set[int]:
    return {slot % MACHINE.banks for slot in slots}


def clash(needs: Footprint, operands: frozenset[int], held: Footprint) -> Cause | None:
    """What keeps an instruction from starting beside one that holds `held`, if anything does."""
    if operands & held.writes:
        return Cause.OPERAND
    if needs.writes & (held.reads | held.writes):
        return Cause.SLOT_IN_USE
    if needs.tables & held.tables:
        return Cause.TABLE
    if banks(needs.reads) & banks(held.reads):
        return Cause.READ_PORT
    if banks(needs.writes) & banks(held.writes):
        return Cause.WRITE_PORT
    return None
