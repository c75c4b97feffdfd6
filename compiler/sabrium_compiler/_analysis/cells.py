"""A set of cells is a bit mask: bytes, then registers, then polynomials."""

from .._program import SPONGE, Place, Register
from ..isa._tables import MACHINE

_REGISTERS = [
    SPONGE,
    *(Register("flag", number) for number in range(MACHINE.flags)),
    *(Register("scalar", number) for number in range(MACHINE.scalars)),
]
_REGISTER_CELLS = {register: 1 << MACHINE.bytes + number for number, register in enumerate(_REGISTERS)}
_FIRST_POLYNOMIAL = MACHINE.bytes + len(_REGISTERS)


def cells(place: Place) -> int:
    """The message queue and the attempts counter have none: no secret can enter them."""
    if isinstance(place, range):
        return (1 << place.stop) - (1 << place.start)
    if isinstance(place, Register):
        return _REGISTER_CELLS.get(place, 0)
    return 1 << _FIRST_POLYNOMIAL + place
