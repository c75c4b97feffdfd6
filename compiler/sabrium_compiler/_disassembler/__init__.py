"""From an image back to source."""

from .listing import disassemble

__all__ = ["disassemble"]
