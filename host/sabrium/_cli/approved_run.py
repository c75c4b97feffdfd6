"""What `run` does for a program that uses the vault."""

from pathlib import Path
from typing import Annotated

import typer

from sabrium import Core, InvalidInput, PrivateKey
from sabrium._backends import BOARDS
from sabrium._backends.vault import key_uses
from sabrium._tools.shell.inputs import file_path
from sabrium.keyfiles._reading import naming, read_secret_or_sealed_key
from sabrium.keyfiles._sealed import SealedKey
from sabrium_compiler import Direction, Image
from sabrium_compiler.isa._tables import VAULT

SealedKeyFile = Annotated[
    Path | None,
    typer.Option("--secret-key", "-k", metavar="FILE", parser=file_path, help="The sealed key that .input.key takes."),
]


def to_approve(image: Image, backend: str) -> list[Image]:
    """A board's boot firmware has the say there."""
    return [image] if VAULT in image.features and backend not in BOARDS else []


def key_for(image: Image, path: Path | None, core: Core) -> PrivateKey | str | None:
    """A key that the program makes ends with the command."""
    uses = key_uses(image)
    if uses == set(Direction):
        raise InvalidInput("the program replaces the key that it takes, so run it from Python, on a named key")
    if (Direction.INPUT in uses) != (path is not None):
        raise InvalidInput("the program takes no key" if path else "the program needs --secret-key FILE, a sealed key")
    if path is None:
        return "new" if uses else None
    key = read_secret_or_sealed_key(path, None)
    with naming(path, "secret key"):
        if not isinstance(key, SealedKey):
            raise InvalidInput("it is not sealed; `sabrium seal` does that")
        return core._opened(key)
