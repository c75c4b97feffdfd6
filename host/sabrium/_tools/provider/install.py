"""Putting the provider and its configuration into a folder, for the user's own servers."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from sabrium._cache import publish
from sabrium._errors import InvalidInput
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Build
from sabrium._tools.shell.terminal import printable

from .build import built_module
from .configuration import Backend, backend_setting, configuration
from .openssl import find_openssl

Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the files go.")]
Log = Annotated[Path | None, typer.Option(metavar="FILE", help="Have the provider log each operation to this file.")]


def _check_places(folder: Path, files: tuple[Path, ...]) -> None:
    nearest = next(path for path in (folder, *folder.parents) if path.exists() or path.is_symlink())
    if not nearest.is_dir():
        raise InvalidInput(f"{nearest} is not a folder")
    for file in files:
        if file.is_dir():
            raise InvalidInput(f"{file} is a folder, and the provider needs that name for a file")


def install(folder: Folder, log: Log = None, backend: Backend = DEFAULT_BACKEND, build: Build = DEFAULT_BUILD) -> None:
    """Build the OpenSSL provider, and write it into a folder with a configuration file that loads it.

    It replaces the files of an earlier installation there, which does no harm to a server that has them loaded.
    """
    folder = folder.absolute()
    module, simulator, file = folder / "sabrium.so", folder / "sabrium-simulator.so", folder / "sabrium.cnf"
    logging = {"log": log.absolute()} if log else {}
    _check_places(folder, (module, simulator, file, *logging.values()))
    core = backend_setting(backend, build)
    text = configuration(module=module, backend=simulator if isinstance(core, Path) else core, **logging)
    openssl = find_openssl()

    publish(module, built_module(openssl, build=build).read_bytes())
    if isinstance(core, Path):
        publish(simulator, core.read_bytes())
    publish(file, text)
    print(printable(f"Installed the provider for {openssl.version} in {folder}. To see it loaded:"))
    print(printable(f"    OPENSSL_CONF={shlex.quote(str(file))} {shlex.quote(str(openssl.command))} list -providers"))
