"""The files from which programs and simulators are built on first use."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries a copy in the checkout's layout.
ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parents[1]


def read(*patterns: str, root: Path = ROOT) -> dict[str, bytes]:
    """The contents of the files that match, by their paths from the root."""
    paths = sorted(path for pattern in patterns for path in root.glob(pattern))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
