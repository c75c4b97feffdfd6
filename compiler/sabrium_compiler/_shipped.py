"""Where the files are that ship beside the code."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them in the checkout's layout. The host package is found by its place, since it depends on this one.
_INSTALLED = _PACKAGE.with_name("sabrium") / "_data"

ROOT = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parents[1]
PROGRAMS_FOLDER = ROOT / "programs"
