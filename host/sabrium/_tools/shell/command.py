"""For the modules of a checkout that run as commands of their own."""

import sys
from collections.abc import Callable

import typer

from sabrium_compiler import Error

from .terminal import printable


def run(command: Callable[..., None]) -> None:
    """Runs a function as a command, with errors as `sabrium` reports them."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command(context_settings={"help_option_names": ["-h", "--help"]})(command)
    try:
        app()
    except (Error, OSError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
