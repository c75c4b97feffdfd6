"""Tracing a program on the model, and dumping its data by name. docs/program/debugging.md shows how."""

from ._debugger import Debugger
from ._events import Coefficients, Dump, Step

__all__ = ["Coefficients", "Debugger", "Dump", "Step"]
