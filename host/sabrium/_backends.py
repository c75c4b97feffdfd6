"""Starting a back end by its name."""

import os
from typing import Any

from . import _simulators
from ._driver import Driver, text
from ._errors import BackendError, InvalidInput
from ._model import Model
from ._native import ffi, lib
from ._simulator_cache import built_library

_SIMULATORS = {"verilator": _simulators.verilator, "bluesim": _simulators.bluesim}
_UNAVAILABLE = ("uio",)

MODEL = "model"
BACKENDS = (*_SIMULATORS, MODEL)
BUILDS = ("compact",)


def _power_up_seed() -> int:
    seed = os.environ.get("SABRIUM_POWER_UP_SEED") or "0"
    if not (seed.isdecimal() and len(seed) <= 9):
        raise InvalidInput(f"SABRIUM_POWER_UP_SEED must be a number of up to nine digits, not {seed!r}")
    return int(seed)


def start(backend: str, build: str) -> Driver | Model:
    choices = f"choose from {', '.join(BACKENDS)}"
    if backend in _UNAVAILABLE:
        raise BackendError(f"the {backend} back end is not available in this version of Sabrium; {choices}")
    if backend not in BACKENDS:
        raise InvalidInput(f"there is no back end named {backend!r}; {choices}")
    if build not in BUILDS:
        raise InvalidInput(f"there is no build named {build!r}; choose from {', '.join(BUILDS)}")
    return Model() if backend == MODEL else Driver(power_up(backend, build))


def power_up(backend: str, build: str) -> Any:
    """A sabrium_backend on a new simulated core."""
    seed = _power_up_seed()
    library = built_library(_SIMULATORS[backend](build))
    native = ffi.new("sabrium_backend *")
    if cause := lib.sabrium_load_simulator(native, os.fsencode(library), seed):
        raise BackendError(f"cannot load the {backend} simulator: {text(cause)}; delete {library} to have it rebuilt")
    return native
