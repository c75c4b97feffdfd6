"""Runs a program on the RTL and on the model together, to find the first instruction at which they differ."""

from .divergence import Divergence
from .running import Lockstep

__all__ = ["Divergence", "Lockstep"]
