"""Holds the waveform of `run` in a temporary file, until it can be written whole like any other output."""

import mmap
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import BinaryIO, cast

import sabrium
from sabrium._tools.shell.outputs import Output, Outputs


class WaveformDraft:
    """`outputs`, and after the run `contents`, have one item each, or none if no waveform is wanted."""

    def __init__(self, path: Path | None, force: bool) -> None:
        self.outputs = [Output(path, "waveform", secret=True, text=True)] if path else []
        self.contents: list[bytes] = []
        self._force = force
        if path and path.suffix.lower() in (".fst", ".ghw", ".gz"):
            raise self.outputs[0].refusal("it is a plain VCD, so its name should end in .vcd")

    @contextmanager
    def recording(self) -> Iterator[BinaryIO | None]:
        """A run that goes wrong has no other outputs, but its waveform is written: it is wanted most then."""
        if not self.outputs:
            yield None
            return
        with self.outputs[0].explaining_errors():
            file = tempfile.TemporaryFile()  # noqa: SIM115
        with file:
            try:
                yield file
            except (sabrium.Refused, sabrium.Fault, sabrium.Timeout, sabrium.Divergence):
                # Standard output may be meant for another of the outputs.
                with redirect_stdout(sys.stdout if self.outputs[0].is_stdout else sys.stderr):
                    Outputs(*self.outputs, force=self._force).write(_mapped(file))
                raise
            self.contents = [_mapped(file)]


def _mapped(file: BinaryIO) -> bytes:
    """A waveform may be larger than memory."""
    return cast(bytes, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
