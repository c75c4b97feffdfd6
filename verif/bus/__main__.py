"""Test the server build's job queue at its ports, under Icarus (`make test-bus`)."""

import argparse
import sys
import tempfile
from pathlib import Path

from . import icarus


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m verif.bus", description=__doc__)
    parser.add_argument("only", nargs="?", default="", metavar="NAME", help="only this test of queue_bench.py")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return 0 if icarus.passes("queue_bench", "server", Path(folder), options.seed, only=options.only) else 1


if __name__ == "__main__":
    sys.exit(main())
