"""Options that several commands share."""

from typing import Annotated

import typer

from sabrium._backends import BACKENDS, BUILDS, MODEL
from sabrium._backends import DEFAULT_BACKEND as DEFAULT_BACKEND
from sabrium._backends import DEFAULT_BUILD as DEFAULT_BUILD
from sabrium._errors import BackendError
from sabrium_compiler import Target
from sabrium_compiler.isa._tables import VAULT

DEFAULT_JOBS = 2
# For the commands that are of no use without a vault.
DEFAULT_VAULT_BUILD = next((target.name for target in Target.serving({VAULT})), DEFAULT_BUILD)

Backend = Annotated[str, typer.Option("--backend", metavar="NAME", help=f"What runs the core: {', '.join(BACKENDS)}.")]
Build = Annotated[str, typer.Option("--build", metavar="NAME", help=f"The core's build: {', '.join(BUILDS)}.")]
Jobs = Annotated[
    int, typer.Option("--jobs", min=1, max=64, metavar="N", help="Simulators to run at once; a board takes one.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace output files that already exist.")]


def require_clock(backend: str, purpose: str) -> None:
    if backend == MODEL:
        raise BackendError(f"the model back end counts no cycles, and {purpose} needs them; use --backend verilator")
