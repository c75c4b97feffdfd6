"""Fetch Debian's osu018 cells."""

import subprocess
import sys
import tempfile
from pathlib import Path

from sabrium._cache import cache_folder, publish

from . import FlowError

_PACKAGE = "qflow-tech-osu018"
_MEMBER = "usr/share/qflow/tech/osu018/osu018_stdcells.lib"


def default_library() -> Path:
    """The Liberty file, in the user's cache. Installing its package would also put an old Yosys on the PATH."""
    cached = cache_folder() / "cells" / Path(_MEMBER).name
    if not cached.exists():
        print(f"Unpacking Debian's {_PACKAGE} into {cached.parent}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            _run(["apt-get", "download", _PACKAGE], folder)
            _run(["dpkg-deb", "-x", *(path.name for path in Path(folder).glob("*.deb")), "."], folder)
            publish(cached, Path(folder, _MEMBER).read_bytes())
    return cached


def _run(command: list[str], folder: str) -> None:
    try:
        subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        cause = error.stderr.strip() if isinstance(error, subprocess.CalledProcessError) else error
        raise FlowError(
            f"cannot fetch Debian's {_PACKAGE} ({cause}); run `apt-get update`, or name a library with --liberty"
        ) from None
