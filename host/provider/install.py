"""`sabrium provider install`, with a default folder in the checkout: python -m host.provider.install"""

from pathlib import Path

from sabrium._tools.provider import install as installing
from sabrium._tools.provider.configuration import Backend
from sabrium._tools.shell.command import run
from sabrium._tools.shell.options import DEFAULT_BACKEND, DEFAULT_BUILD, Build


def install(
    folder: installing.Folder = Path("build/provider"),
    log: installing.Log = None,
    backend: Backend = DEFAULT_BACKEND,
    build: Build = DEFAULT_BUILD,
) -> None:
    """Build the OpenSSL provider, and write it into a folder with a configuration file that loads it."""
    installing.install(folder, log, backend, build)


if __name__ == "__main__":
    run(install)
