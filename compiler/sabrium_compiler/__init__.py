"""Sabrium's toolchain: the instruction set, the assembler and program images."""

from . import isa
from ._assembler import assemble, assemble_text
from ._disassembler import disassemble
from ._errors import (
    AssemblyError,
    AssemblyWarning,
    EncodingError,
    Error,
    Expansion,
    ImageError,
    Location,
    MissingFeature,
    TargetError,
)
from ._image import Buffer, Constants, Direction, Image, Peer, SourceLine
from ._listing import listing
from ._shipped import PROGRAMS_FOLDER
from .target import Target

__all__ = [
    "PROGRAMS_FOLDER",
    "AssemblyError",
    "AssemblyWarning",
    "Buffer",
    "Constants",
    "Direction",
    "EncodingError",
    "Error",
    "Expansion",
    "Image",
    "ImageError",
    "Location",
    "MissingFeature",
    "Peer",
    "SourceLine",
    "Target",
    "TargetError",
    "assemble",
    "assemble_text",
    "disassemble",
    "isa",
    "listing",
]
