"""Find the Bluespec compiler, and run it."""

import re
import shutil
import subprocess
from pathlib import Path

from sabrium import _bsc

from . import GenerateError

PINNED_BSC = "2025.07"


def bsc_version() -> str | None:
    """The release of the bsc on the PATH, if there is one."""
    if shutil.which("bsc") is None:
        return None
    banner = subprocess.run(["bsc", "-v"], capture_output=True, text=True, check=False).stdout
    version = re.search(r"version ([^\s,]+)", banner)
    return version[1] if version else "unknown"


def require_bsc() -> str:
    """The release of the bsc on the PATH."""
    if version := bsc_version():
        return version
    raise GenerateError(
        f"bsc is not on the PATH; get release {PINNED_BSC} from https://github.com/B-Lang-org/bsc/releases"
    )


def compile_to_verilog(bsv: Path, work: Path, what: str, *arguments: str) -> None:
    """Writes only into `work`. An error names `what` was being compiled."""
    command = [*_bsc.command(bsv, work), "-verilog", *arguments]
    run = subprocess.run(command, cwd=bsv, env=_bsc.environment(), capture_output=True, text=True, check=False)
    if run.returncode != 0:
        raise GenerateError(f"bsc could not compile {what}:\n{run.stderr or run.stdout}")
