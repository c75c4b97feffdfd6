"""The `sabrium` command."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

import typer

import sabrium
from sabrium._tools.shell.terminal import one_line, printable
from sabrium_compiler import AssemblyError

from . import (
    acvp,
    assembly_commands,
    bench,
    demo,
    digest,
    kem_commands,
    key_commands,
    profile,
    provider,
    run,
    shipped,
    signature_commands,
    tls,
)
from .streams import StreamError, guarded_stderr, guarded_stdout

_ERROR_STATUS = 2  # 1 is an answer: the signature is invalid, the program refused, or the paper is faster

# Typer's own tracebacks can show local variables, which here hold keys.
_app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for _command in (
    demo.demo,
    key_commands.keygen,
    key_commands.seal,
    key_commands.pubkey,
    kem_commands.encaps,
    kem_commands.decaps,
    signature_commands.sign,
    signature_commands.verify,
    assembly_commands.asm,
    assembly_commands.disasm,
    digest.digest,
    run.run,
    profile.profile,
    shipped.programs,
    shipped.simulator,
    bench.bench,
    acvp.acvp,
):
    _app.command()(_command)
_app.add_typer(tls.app, name="tls")
_app.add_typer(provider.app, name="provider")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"sabrium {sabrium.__version__}")
        raise typer.Exit


@_app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Run Saber, Dilithium, ML-KEM, ML-DSA and your own programs on the Sabrium core. Start with `sabrium demo`."""


def _cause(error: Exception) -> str:
    if isinstance(error, AssemblyError | sabrium.BackendError):  # with a chain of macros, or a build's log
        return printable(str(error))
    if isinstance(error, OSError) and error.filename:
        return one_line(f"{error.filename}: {error.strerror}")
    return one_line(str(error))


def main(arguments: Sequence[str] | None = None) -> None:
    with suppress(StreamError), guarded_stderr():  # if that fails, only the status is left to tell of it
        try:
            with guarded_stdout():
                _app(arguments, prog_name="sabrium")
        except (sabrium.Error, OSError) as error:
            print(f"error: {_cause(error)}", file=sys.stderr)
    sys.exit(_ERROR_STATUS)
