"""Puts the provider and its configuration into a folder, for your own servers: python -m host.provider.install"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from sabrium._cache import publish
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Build
from sabrium._tools.shell.terminal import printable

from .build import built_module
from .command import Backend, run
from .configuration import backend_setting, configuration
from .openssl import find_openssl


def _copied(source: Path, target: Path) -> Path:
    """Replaces the target by renaming, which does no harm to a server that has it loaded."""
    publish(target, source.read_bytes())
    return target


def install(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the files go.")] = Path("build/provider"),
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Have the provider log each operation to this file.")
    ] = None,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Build the OpenSSL provider, and write it into a folder with a configuration file that loads it."""
    folder, core, openssl = folder.absolute(), backend_setting(backend, build), find_openssl()
    settings = {
        "module": _copied(built_module(openssl, build=build), folder / "sabrium.so"),
        "backend": _copied(core, folder / "sabrium-simulator.so") if isinstance(core, Path) else core,
    }
    if log:
        settings["log"] = log.absolute()
    file = folder / "sabrium.cnf"
    publish(file, configuration(**settings))
    print(printable(f"Installed the provider for {openssl.version} in {folder}. To see it loaded:"))
    print(printable(f"    OPENSSL_CONF={shlex.quote(str(file))} {shlex.quote(str(openssl.command))} list -providers"))


if __name__ == "__main__":
    run(install)
