"""The `digest` command: what boot firmware approves programs by."""

from pathlib import Path
from typing import Annotated

import typer

from sabrium import InvalidInput, program_digest
from sabrium._schemes.approvals import shipped_digests
from sabrium._tools.shell.options import DEFAULT_VAULT_BUILD, Build
from sabrium._tools.shell.terminal import one_line
from sabrium_compiler import Target
from sabrium_compiler.isa._tables import VAULT

from .program_arguments import Defines, load_program, parse_defines


def digest(
    program: Annotated[
        Path | None,
        typer.Argument(metavar="[PROGRAM]", help="Assembly source (.sasm) or an image.  [default: the shipped ones]"),
    ] = None,
    define: Defines = None,
    build: Build = DEFAULT_VAULT_BUILD,
) -> None:
    """Print the digest by which boot firmware approves a program."""
    Target.named(build).require({VAULT}, "approving a program")
    if program:
        digests = {str(program): program_digest(load_program(program, parse_defines(define), build))}
    elif define:
        raise InvalidInput("-D applies to a PROGRAM, and none is given")
    else:
        digests = shipped_digests(Target.named(build))
    for name, each in digests.items():
        print(f"{each.hex()}  {one_line(name)}")
