"""The value of the lanes' `configure` port: a Coefficient instruction, packed as bsc packs a struct."""

from sabrium_compiler.isa._description import OPERATION_BITS
from sabrium_compiler.isa._tables import ENUMS, OPERATIONS


def layout(mnemonic: str) -> dict[str, int]:
    """The width of each member, from the most significant down."""
    widths = {"op": OPERATION_BITS}
    for field in OPERATIONS[mnemonic].format.fields:
        # The encoding has spare codes, which bsc's enumerations leave out.
        widths[field.name] = field.most.bit_length() if field.type in ENUMS else field.bits
    return widths


def members(mnemonic: str, **fields: int) -> dict[str, int]:
    """The members that the instruction's name and the given fields fix."""
    operation = OPERATIONS[mnemonic]
    fixed = {"op": operation.code, **operation.implies, **fields}
    if len(operation.under) == 1:
        fixed["modulus"] = ENUMS["Modulus"].index(next(iter(operation.under)))
    return fixed


def packed(mnemonic: str, **fields: int) -> int:
    """The port's value. Fields that are not given are zero."""
    fixed, value = members(mnemonic, **fields), 0
    for name, bits in layout(mnemonic).items():
        value = value << bits | fixed.get(name, 0)
    return value
