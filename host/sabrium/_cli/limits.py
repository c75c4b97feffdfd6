"""How run and profile stop a program that does not end, and say where it was."""

from pathlib import Path
from typing import Annotated

import typer

import sabrium
from sabrium._backends import MODEL
from sabrium._tools.shell.terminal import counted
from sabrium_compiler import Image

from .debugging import place_of

_DEFAULT_CYCLE_LIMIT = 2_000_000  # some seconds of simulation, and many times the usual signature
_DEFAULT_INSTRUCTION_LIMIT = 200_000  # on the model, where a message of any length is one instruction
_DEFAULT_WAVEFORM_LIMIT = 100_000  # cycles, of a few kilobytes each

CycleLimit = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="Stop after so many cycles, or instructions on the model; 0 is no limit.  "
        f"[default: {_DEFAULT_CYCLE_LIMIT}, counted anew while a message is read; "
        f"{_DEFAULT_WAVEFORM_LIMIT} with a waveform; {_DEFAULT_INSTRUCTION_LIMIT} on the model]",
    ),
]


def limit_runs(core: sabrium.Core, asked: int | None, message: Path | None, *, waveform: bool = False) -> int:
    """Gives the cycle limit to run with. A message may be of any length, so the driver's timeout stands in for it."""
    if asked is not None:
        return asked
    if core.backend == MODEL:
        return _DEFAULT_INSTRUCTION_LIMIT
    if waveform:
        return _DEFAULT_WAVEFORM_LIMIT
    if not message:
        return _DEFAULT_CYCLE_LIMIT
    core._timeout = _DEFAULT_CYCLE_LIMIT
    return 0


def still_running(core: sabrium.Core, image: Image, address: int, limit: int) -> sabrium.Error:
    if core._timeout:
        spent = f"{core._timeout:,} cycles in which it read none of the message"
    elif limit:
        spent = counted(limit, "instruction" if core.backend == MODEL else "cycle")
    else:
        spent = "the longest wait without a limit"
    advice = "--cycle-limit allows more"
    return sabrium.Error(f"the program was still running {place_of(image, address)} after {spent}; {advice}")
