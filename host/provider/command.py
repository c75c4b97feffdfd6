"""What the provider's commands share."""

import sys
from collections.abc import Callable
from typing import Annotated

import typer

import sabrium
from sabrium._tools.shell.terminal import printable

from .configuration import BACKENDS

Backend = Annotated[str, typer.Option("--backend", metavar="NAME", help=f"What runs the core: {', '.join(BACKENDS)}.")]


def run(command: Callable[..., None]) -> None:
    """Runs a function as a command, with errors as `sabrium` reports them."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command(context_settings={"help_option_names": ["-h", "--help"]})(command)
    try:
        app()
    except (sabrium.Error, OSError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
