"""The value of the lanes' `configure` port: a Coefficient instruction, its constant and its q, as bsc packs them."""

from sabrium_compiler.isa._description import OPERATION_BITS, Modulus
from sabrium_compiler.isa._tables import ENUMS, OPERATIONS

from .design import Design
from .divisor import Divisor


def layout(design: Design) -> dict[str, int]:
    """The width of each member, from the most significant down."""
    widths = {"op": OPERATION_BITS}
    for field in OPERATIONS["move"].format.fields:
        # The encoding has spare codes, which bsc's enumerations leave out.
        name = "replaced_constant" if field.name == "constant" else field.name
        widths[name] = field.most.bit_length() if field.type in ENUMS else field.bits
    widths["modulus"] = max(modulus.code for modulus in design.moduli).bit_length()
    return widths | {"constant": design.whole_bits, "q": design.bits}


def members(mnemonic: str, modulus: Modulus | Divisor, **fields: int) -> dict[str, int]:
    """The members that the instruction's name, the modulus and the given fields fix. A ring leaves q free."""
    operation = OPERATIONS[mnemonic]
    under = {"modulus": 0, "ring": ENUMS["RingSpan"].index("whole")}
    if isinstance(modulus, Modulus):
        under = {"modulus": modulus.code, "ring": 0, "q": modulus.q}
    return {"op": operation.code, **under, **operation.implies, **fields}


def legal(mnemonic: str, modulus: Modulus | Divisor, operand: str) -> range:
    """The values that the instruction set allows an integer operand."""
    operation = OPERATIONS[mnemonic]
    least, most = {**operation.ranges, **operation.under[modulus.name].ranges}[operand]
    return range(least, most + 1)


def packed(design: Design, mnemonic: str, modulus: Modulus, **fields: int) -> int:
    """The port's value. Fields that are not given are zero."""
    fixed, value = members(mnemonic, modulus, **fields), 0
    for name, bits in layout(design).items():
        value = value << bits | fixed.get(name, 0)
    return value
