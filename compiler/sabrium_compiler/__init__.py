"""Sabrium's toolchain: the instruction set, the assembler and program images."""

from . import isa
from ._assembler import assemble
from ._disassembler import disassemble
from ._listing import listing
from .errors import AssemblyError, EncodingError, Error, ImageError
from .image import Buffer, Direction, Image, SourceLine

__all__ = [
    "AssemblyError",
    "Buffer",
    "Direction",
    "EncodingError",
    "Error",
    "Image",
    "ImageError",
    "SourceLine",
    "assemble",
    "disassemble",
    "isa",
    "listing",
]
