"""The options of `run` that serve debugging, and the printing of what they find."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import sabrium
from sabrium._backends import MODEL
from sabrium._backends.probe import require_probe
from sabrium._tools.shell.inputs import file_path
from sabrium._tools.shell.outputs import Outputs
from sabrium._tools.waveform import check_traceable
from sabrium_compiler import Image
from sabrium_compiler.debugger import Debugger, Dump, Step

Trace = Annotated[
    bool, typer.Option("--trace", help="Print each instruction, with its source line. Needs --backend model.")
]
Dumps = Annotated[
    list[str] | None,
    typer.Option(
        "--dump",
        metavar="LABEL:NAME",
        help="Print a polynomial or buffer, even a secret one, whenever the label is reached. May be repeated. "
        "Needs --backend model.",
    ),
]
Lockstep = Annotated[
    bool, typer.Option("--lockstep", help="Name the first instruction at which the RTL and the model differ.")
]
WaveformFile = Annotated[
    Path | None,
    typer.Option(
        "--waveform", metavar="FILE", parser=file_path, help="Write the RTL's signals, secrets and all, as a VCD."
    ),
]


def check_backend(backend: str, *, traces: bool, lockstep: bool, waveform: bool) -> None:
    if traces and (lockstep or waveform):
        raise sabrium.InvalidInput("--trace and --dump run on the model, and --lockstep and --waveform on Verilator")
    if traces and backend != MODEL:
        raise sabrium.InvalidInput("--trace and --dump need --backend model")
    if lockstep:
        require_probe(backend, "--lockstep")
    if waveform:
        check_traceable(backend)


def place_of(image: Image, address: int) -> str:
    line = f" ({image.source_map[address].location})" if address < len(image.source_map) else ""
    return f"at instruction {address}{line}"


class Transcript:
    """Prints a debugger's reports among the command's other lines. The program decides where those go."""

    _outputs: Outputs

    def __init__(self) -> None:
        self._dumped: set[str] = set()

    @contextmanager
    def spoken_by(self, outputs: Outputs, debugger: Debugger | None) -> Iterator[None]:
        """However the run ends, says which dumps it did not come to."""
        self._outputs = outputs
        try:
            yield
        except (sabrium.Refused, sabrium.Fault, sabrium.Timeout):
            self._say_missed(debugger)
            raise
        self._say_missed(debugger)

    def show(self, event: Step | Dump) -> None:
        if isinstance(event, Dump):
            self._dumped.add(event.request)
        self._outputs.say(*str(event).split("\n"))

    def _say_missed(self, debugger: Debugger | None) -> None:
        for request in debugger.dumps if debugger else ():
            if request not in self._dumped:
                self._outputs.say(f"No dump of {request}: the run did not reach the label")
