"""Where the shipped programs' sources are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# The host package is found by its place and not imported, since it depends on this one.
_INSTALLED = _PACKAGE.with_name("sabrium") / "_data/programs"

PROGRAMS_FOLDER = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parents[1] / "programs"
