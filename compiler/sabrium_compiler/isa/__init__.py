"""The instruction set, as instruction_set.toml describes it. docs/instructions.md names the fields."""

from ._encoding import MNEMONICS, Decoded, decode, encode
from ._tables import ENUMS, MACHINE, MODULI, VERSION

__all__ = ["ENUMS", "MACHINE", "MNEMONICS", "MODULI", "VERSION", "Decoded", "decode", "encode"]
