"""The files from which programs and simulators are built on first use."""

from os.path import normpath
from pathlib import Path

from sabrium_compiler._shipped import ROOT as ROOT

from ._errors import BackendError


def read(*patterns: str, root: Path = ROOT) -> dict[str, bytes]:
    """The contents of the files that match, by their paths from the root."""
    paths = sorted(path for pattern in patterns for path in root.glob(pattern))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def verilog(build: str) -> dict[str, bytes]:
    """A build's list of Verilog files and those files, so that no change to another build concerns it."""
    listing = f"bsv/generated/{build}.f"
    try:
        paths = [normpath(f"bsv/generated/{name}") for name in (ROOT / listing).read_text(encoding="utf-8").split()]
        return {path: (ROOT / path).read_bytes() for path in (listing, *paths)}
    except FileNotFoundError as error:
        raise BackendError(f"the {build} build has no {error.filename}; `make rtl` generates it") from None
