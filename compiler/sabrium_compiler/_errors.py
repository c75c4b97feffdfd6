"""The errors that the toolchain raises."""

from __future__ import annotations

from dataclasses import dataclass

from ._text import printable

# How the description of an Expansion begins.
INCLUDED, IN_MACRO = "included here", "in macro"

_EXPANSIONS_SHOWN = 8


class Error(Exception):
    """The root of all of Sabrium's errors."""


class ImageError(Error):
    """An image is damaged, or is not one that this version can run."""


class TargetError(Error):
    """There is no such build, or builds.toml has a mistake."""


class MissingFeature(Error):
    """A program needs a feature that the build lacks. Nothing ran."""


class EncodingError(Error, ValueError):
    """A word or a set of fields is not a legal instruction."""


@dataclass(frozen=True, slots=True)
class Location:
    """A place in assembly source. Lines and columns count from 1; line 0 stands for the whole file."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}" if self.line else self.file


@dataclass(frozen=True, slots=True)
class Expansion:
    """A macro call, loop turn or include through which a statement was reached."""

    description: str
    location: Location


class AssemblyError(Error):
    """A mistake in assembly source. `expansions` runs from the innermost outwards."""

    def __init__(self, location: Location, cause: str, expansions: tuple[Expansion, ...] = ()) -> None:
        super().__init__(location, cause, expansions)
        self.location = location
        self.cause = cause
        self.expansions = expansions

    def __str__(self) -> str:
        return _report(self.location, self.cause, self.expansions)


@dataclass(frozen=True, slots=True)
class AssemblyWarning:
    """Something that assembles, but is hardly what was meant. It has the parts of an AssemblyError."""

    location: Location
    cause: str
    expansions: tuple[Expansion, ...] = ()

    def __str__(self) -> str:
        return _report(self.location, f"warning: {self.cause}", self.expansions)


def _report(location: Location, cause: str, expansions: tuple[Expansion, ...]) -> str:
    chain = [f"  {step.location}: {step.description}" for step in expansions]
    if len(chain) > _EXPANSIONS_SHOWN + 1:
        half = _EXPANSIONS_SHOWN // 2
        chain[half:-half] = [f"  ... {len(chain) - _EXPANSIONS_SHOWN} more"]
    return "\n".join(map(printable, [f"{location}: {cause}", *chain]))
