"""Finds the file that an `.include` names."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from .._errors import AssemblyError, Location
from .._shipped import PROGRAMS_FOLDER
from . import limits
from .spelling import suggestion


@cache
def _shipped_names() -> list[str]:
    return sorted(path.relative_to(PROGRAMS_FOLDER).as_posix() for path in PROGRAMS_FOLDER.rglob("*.sasm"))


@cache
def programs_of_0_1() -> Mapping[Path, Path]:
    """For each shipped program that now only calls a macro, its text in release 0.1, which is never edited.

    A source that includes that text sees its working names, and may itself declare any that the macro's library does.
    """
    folder = Path(__file__).with_name("programs_0_1")
    return {(PROGRAMS_FOLDER / path.relative_to(folder)).resolve(): path for path in folder.rglob("*.sasm")}


def shipped_file(written: str, location: Location) -> Path:
    """The file of `.include <FILE>`."""
    name, known = written.strip().replace("\\", "/"), _shipped_names()
    if name not in known:
        raise AssemblyError(location, f"no shipped source is named '{name}'{suggestion(name, known)}")
    return PROGRAMS_FOLDER / name


@lru_cache(maxsize=limits.EXPANSION_STEPS // limits.STEPS_PER_INCLUDE)  # a long path may stand in a loop
def neighbouring_file(written: str, location: Location) -> Path:
    """The file of `.include "FILE"`."""
    name = written.replace("\\", "/")
    path = Path(location.file).parent / name
    if name in _shipped_names() and not os.path.lexists(path):
        raise AssemblyError(location, f"there is no file {path}; for the shipped source, write <{name}>")
    return path
