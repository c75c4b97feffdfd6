"""Starting a back end by its name."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import _simulators
from ._builds import SHAPES
from ._driver import Driver, text
from ._errors import BackendError, InvalidInput
from ._model import Model
from ._native import ffi, lib
from ._simulator_cache import built_library

_SIMULATORS = {"verilator": _simulators.verilator, "bluesim": _simulators.bluesim}

MODEL = "model"
UIO = "uio"
BACKENDS = (*_SIMULATORS, MODEL, UIO)
BUILDS = tuple(SHAPES)


def _power_up_seed() -> int:
    seed = os.environ.get("SABRIUM_POWER_UP_SEED") or "0"
    if not (seed.isdecimal() and len(seed) <= 9):
        raise InvalidInput(f"SABRIUM_POWER_UP_SEED must be a number of up to nine digits, not {seed!r}")
    return int(seed)


def check_names(backend: str, build: str) -> None:
    if backend not in BACKENDS:
        raise InvalidInput(f"there is no back end named {backend!r}; choose from {', '.join(BACKENDS)}")
    if build not in BUILDS:
        raise InvalidInput(f"there is no build named {build!r}; choose from {', '.join(BUILDS)}")


def start(backend: str, build: str) -> Driver | Model:
    check_names(backend, build)
    if backend == MODEL:
        return Model()
    return Driver(_open_board(build) if backend == UIO else power_up(backend, build))


def _open_board(build: str) -> Any:
    """A sabrium_backend on the board's core, which must be of this build."""
    native = ffi.new("sabrium_backend *")
    if cause := lib.sabrium_open_uio(native, ffi.NULL):
        raise BackendError(f"the uio back end cannot start: {text(cause)}")
    fields = tuple(native.read32(native.context, lib.SABRIUM_REG_BUILD).to_bytes(4, "little")[:3])
    if fields != SHAPES[build]:
        native.close(native.context)
        found = next((f"the {name} build" for name, each in SHAPES.items() if each == fields), "another build")
        raise BackendError(f"the board holds {found} of the core, not {build}")
    return native


def simulator_library(backend: str, build: str) -> Path:
    """Builds it if the cache does not hold it."""
    check_names(backend, build)
    if backend not in _SIMULATORS:
        raise InvalidInput(f"the {backend} back end has no simulator; choose from {', '.join(_SIMULATORS)}")
    return built_library(_SIMULATORS[backend](build))


def power_up(backend: str, build: str, *, traced: bool = False) -> Any:
    """A sabrium_backend on a new simulated core. The traced simulator is Verilator's, and can write a waveform."""
    seed = _power_up_seed()
    library = built_library(_simulators.traced_verilator(build)) if traced else simulator_library(backend, build)
    native = ffi.new("sabrium_backend *")
    if cause := lib.sabrium_open_simulator(native, os.fsencode(library), seed):
        raise BackendError(f"cannot load the {backend} simulator: {text(cause)}; {_remedy(library)}")
    return native


def _remedy(library: Path) -> str:
    with suppress(OSError):
        if os.statvfs(library).f_flag & os.ST_NOEXEC:
            return f"no code can run from {library.parent}, so set SABRIUM_CACHE to a folder that is not mounted noexec"
    return f"delete {library} to have it rebuilt"
