"""The instruction set, as instruction_set.toml describes it. docs/program/instructions.md names the fields."""

from . import _tables
from ._encoding import MNEMONICS, Decoded, decode, encode
from ._tables import MACHINE, VERSION

__all__ = ["ENUMS", "MACHINE", "MNEMONICS", "MODULI", "VERSION", "Decoded", "decode", "encode"]

# These two hold the moduli that need no further feature. A Target has those of its build.
MODULI = {modulus.name: modulus.q for modulus in _tables.MODULI_BY_CODE if modulus.feature.name in _tables.BASE}
ENUMS = {**_tables.ENUMS, "Modulus": list(MODULI)}
