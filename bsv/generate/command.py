"""Compile each build whose Verilog is stale, and rewrite the files that list the builds."""

import argparse
import sys

from sabrium_compiler import Target

from . import verilog
from .bsc import PINNED_BSC, require_bsc
from .catalogues import catalogues


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bsv.generate", description=__doc__)
    parser.add_argument("--all", action="store_true", help="compile the builds that are current too")
    everything = parser.parse_args().all
    version = require_bsc()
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
