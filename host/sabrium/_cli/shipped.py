"""The commands that hand out what the package carries: programs and simulator."""

import os
from pathlib import Path
from typing import Annotated

import typer

from sabrium import InvalidInput
from sabrium._backends import simulator_library
from sabrium._schemes.programs import shipped_sources
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Build
from sabrium._tools.shell.outputs import Output, Outputs
from sabrium._tools.shell.terminal import counted, print_bytes


def _is_copied(path: Path, source: bytes) -> bool:
    if not (path.exists() or path.is_symlink()):
        return False
    if not path.is_file() or path.read_bytes() != source:
        raise InvalidInput(f"{path} is not the shipped file, and is never replaced; move it, or name another folder")
    return True


def programs(folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to put them.")]) -> None:
    """Copy the shipped programs and examples into a folder.

    It replaces no file: if one there differs from the shipped one, nothing is copied.
    """
    sources = {folder / name: source for name, source in shipped_sources().items()}
    missing = {path: source for path, source in sources.items() if not _is_copied(path, source)}
    if folder.exists() and not folder.is_dir():
        raise InvalidInput(f"{folder} is not a folder")
    files = (Output(path, "source", text=True, assembly=True) for path in missing)
    outputs = Outputs(*files, force=False, make_folders=True)
    present = f"; {len(sources) - len(missing):,} already there" if len(missing) < len(sources) else ""
    outputs.write_quietly(*missing.values(), then=[f"Copied {counted(len(missing), 'file')} to {folder}{present}"])


def simulator(
    backend: Annotated[
        str, typer.Option("--backend", metavar="NAME", help="The simulator: verilator or bluesim.")
    ] = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Print the path of a simulator's library, for C programs.

    It is built first if the cache does not hold it. Give the path to sabrium_open_simulator.
    """
    print_bytes(os.fsencode(simulator_library(backend, build)) + b"\n")
