"""Starts the `sabrium` command. It stands outside the package, which cannot be imported if builds.toml is wrong."""

import sys

from sabrium_compiler import Target, TargetError
from sabrium_compiler._text import printable


def main() -> None:
    try:
        Target.all()
    except TargetError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
    from sabrium import _cli

    _cli.main()
