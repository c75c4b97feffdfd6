"""The instruction-level model: what a program means, one instruction at a time and without timing.

It follows the definition of the instruction set and not the hardware, so each can check the other.
"""

from ._run import Fault, Machine, Outcome, Watcher, is_taken, run
from ._state import FaultCode, StarvedError, State, UndefinedError

__all__ = [
    "Fault",
    "FaultCode",
    "Machine",
    "Outcome",
    "StarvedError",
    "State",
    "UndefinedError",
    "Watcher",
    "is_taken",
    "run",
]
