"""Options that several commands share."""

from typing import Annotated

import typer

from sabrium import BUILDS, BackendError
from sabrium._backends import BACKENDS, MODEL

DEFAULT_BACKEND = "verilator"
DEFAULT_BUILD = BUILDS[0]
DEFAULT_JOBS = 2

Backend = Annotated[str, typer.Option("--backend", metavar="NAME", help=f"What runs the core: {', '.join(BACKENDS)}.")]
Build = Annotated[str, typer.Option("--build", metavar="NAME", help=f"The core's build: {', '.join(BUILDS)}.")]
Jobs = Annotated[
    int, typer.Option("--jobs", min=1, max=64, metavar="N", help="Simulators to run at once; uio takes one.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace output files that already exist.")]


def require_clock(backend: str, purpose: str) -> None:
    if backend == MODEL:
        raise BackendError(f"the model back end counts no cycles, and {purpose} needs them; use --backend verilator")
