"""`sabrium provider`: the OpenSSL provider."""

import typer

from sabrium._tools.provider.install import install

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Run OpenSSL's ML-KEM and ML-DSA on the core.")
app.command()(install)
