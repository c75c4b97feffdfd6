"""Compile each build whose Verilog is stale, and rewrite the files that list the builds."""

import argparse
import re
import shutil
import subprocess
import sys

from sabrium_compiler import Target

from . import verilog
from .catalogues import catalogues

PINNED_BSC = "2025.07"


def bsc_version() -> str | None:
    """The release of the bsc on the PATH, if there is one."""
    if shutil.which("bsc") is None:
        return None
    banner = subprocess.run(["bsc", "-v"], capture_output=True, text=True, check=False).stdout
    version = re.search(r"version ([^\s,]+)", banner)
    return version[1] if version else "unknown"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bsv.generate", description=__doc__)
    parser.add_argument("--all", action="store_true", help="compile the builds that are current too")
    everything = parser.parse_args().all
    version = bsc_version()
    if version is None:
        raise verilog.GenerateError(
            f"bsc is not on the PATH; get release {PINNED_BSC} from https://github.com/B-Lang-org/bsc/releases"
        )
    if version != PINNED_BSC:
        print(f"warning: this is bsc {version}; commit only Verilog from bsc {PINNED_BSC}", file=sys.stderr)

    targets = list(Target.all().values())
    # The modules that builds share must come from one release.
    compiled = targets if everything or version != PINNED_BSC else verilog.stale()
    if compiled:
        print(f"Compiling {', '.join(target.name for target in compiled)} with bsc {version}", flush=True)
    files = verilog.generate(verilog.BSV, compiled, [target for target in targets if target not in compiled])
    changed = verilog.install(files)
    changed += [path for path, text in catalogues(files).items() if verilog.write(verilog.BSV.parent / path, text)]
    print(f"Updated {', '.join(changed)}" if changed else "bsv/generated was up to date")
