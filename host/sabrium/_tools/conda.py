"""Installing programs from conda-forge into the user's cache, with micromamba."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

import filelock

from sabrium._cache import cache_folder
from sabrium_compiler import Error


def _install(prefix: Path, packages: tuple[str, ...]) -> None:
    named = " ".join(packages)
    print(f"Installing {named} from conda-forge with micromamba, into {prefix}", file=sys.stderr, flush=True)
    shutil.rmtree(prefix, ignore_errors=True)
    command = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix)]
    command += ["--override-channels", "--channel", "conda-forge", *packages]
    outcome = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if outcome.returncode:
        raise Error(f"micromamba could not install {named}:\n{(outcome.stdout + outcome.stderr).strip()}")


def from_conda_forge(name: str, *packages: str) -> Path | None:
    """The prefix of this name, which gets the packages on first use. None if there is no micromamba to do so."""
    prefix = cache_folder() / f"{name}-{platform.machine()}"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    complete = prefix / "sabrium-installed"  # a prefix cannot be moved into place, so this marks a whole one
    with filelock.FileLock(f"{prefix}.lock"):
        if not complete.exists():
            if not shutil.which("micromamba"):
                return None
            _install(prefix, packages)
            complete.touch()
    return prefix
