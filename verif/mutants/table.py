"""The faults. Each build's are in the TOML file of its name."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import ROOT, MutantError


@dataclass(frozen=True)
class Mutant:
    """In `file`, `old` becomes `new`. In BSV both are whole expressions."""

    name: str
    build: str
    file: str
    old: str
    new: str
    # Each must fail. It is a file of verif/tests, and may go on with an expression for pytest's -k.
    tests: Sequence[str]
    # If `old` stands more than once, the one meant is the first from this text on.
    after: str = ""
    # A claim of the hardware that the simulator must also report.
    assertion: str = ""

    @property
    def is_in_hardware(self) -> bool:
        return self.file.endswith(".bsv")

    def source(self) -> str:
        return (ROOT / self.file).read_text(encoding="utf-8")

    def span(self) -> tuple[int, int]:
        text, anchor = self.source(), self.after or self.old
        if text.count(anchor) != 1:
            raise MutantError(f"{self.name}: {self.file} has {anchor!r} {text.count(anchor)} times, not once")
        if (start := text.find(self.old, text.index(anchor))) < 0:
            raise MutantError(f"{self.name}: {self.file} has no {self.old!r} after {anchor!r}")
        return start, start + len(self.old)

    def planted(self) -> str:
        text, (start, end) = self.source(), self.span()
        return text[:start] + self.new + text[end:]


def mutants() -> list[Mutant]:
    return [
        Mutant(name, path.stem, **fields)
        for path in sorted(Path(__file__).parent.glob("*.toml"))
        for name, fields in tomllib.loads(path.read_text(encoding="utf-8")).items()
    ]
