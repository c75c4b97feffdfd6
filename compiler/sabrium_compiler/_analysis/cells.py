"""A set of cells is a bit mask: registers, then polynomials, then bytes."""

from .._program import ACCUMULATOR, SPONGE, Place, Register
from ..isa._tables import MACHINE

_REGISTERS = [
    SPONGE,
    ACCUMULATOR,
    *(Register("flag", number) for number in range(MACHINE.flags)),
    *(Register("scalar", number) for number in range(MACHINE.scalars)),
    *(Register("twiddles", number) for number in range(MACHINE.twiddle_tables)),
]
_REGISTER_CELLS = {register: 1 << number for number, register in enumerate(_REGISTERS)}
# Above the most names that a program's instructions and declassifications can mention.
FIRST_BYTE = len(_REGISTERS) + 6 * MACHINE.program_length


def cells(place: Place) -> int:
    """The message queue, the ring and the attempts counter have none: no secret can enter them."""
    if isinstance(place, range):
        return (1 << len(place)) - 1 << FIRST_BYTE + place.start
    if isinstance(place, Register):
        return _REGISTER_CELLS.get(place, 0)
    return 1 << len(_REGISTERS) + place
