"""Starting a back end by its name."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from sabrium._arguments import Bytes
from sabrium._errors import BackendError, InvalidInput
from sabrium._native import ffi, lib
from sabrium_compiler import Target, TargetError
from sabrium_compiler.isa._tables import VAULT

from . import simulators
from .boards import BOARDS as BOARDS
from .boards import SPIDEV as SPIDEV
from .boards import UIO as UIO
from .boards import open_board
from .driver import Driver
from .model import Model
from .native import text
from .protocol import Backend
from .queue import QueueDriver
from .simulator_cache import built_library
from .vault import simulated_secret

SIMULATORS = {"verilator": simulators.verilator, "bluesim": simulators.bluesim}
MODEL = "model"
DEFAULT_BACKEND = "verilator"
BACKENDS = (*SIMULATORS, MODEL, *BOARDS)
BUILDS = tuple(Target.all())
DEFAULT_BUILD = Target.default().name
SYSTEMS: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()  # around each simulated core, for as long as its back end


def _power_up_seed() -> int:
    seed = os.environ.get("SABRIUM_POWER_UP_SEED") or "0"
    if not (seed.isdecimal() and len(seed) <= 9):
        raise InvalidInput(f"SABRIUM_POWER_UP_SEED must be a number of up to nine digits, not {seed!r}")
    return int(seed)


def check_names(backend: str, build: str) -> None:
    if backend not in BACKENDS:
        raise InvalidInput(f"there is no back end named {backend!r}; choose from {', '.join(BACKENDS)}")
    try:
        Target.named(build)
    except TargetError as error:
        raise InvalidInput(str(error)) from None


def start(backend: str, build: str, device_secret: Bytes | None = None) -> Backend:
    """The caller has checked the names."""
    target = Target.named(build)
    if backend == MODEL:
        return Model(target, device_secret)
    if backend in BOARDS and device_secret is not None:
        raise InvalidInput(f"a board has its own device secret, so the {backend} back end takes none")
    native = open_board(backend, target) if backend in BOARDS else power_up(backend, build, device_secret)
    return QueueDriver(native) if target.queued_cores else Driver(native)


def simulator_library(backend: str, build: str) -> Path:
    """Builds it if the cache does not hold it."""
    check_names(backend, build)
    if backend not in SIMULATORS:
        raise InvalidInput(f"the {backend} back end has no simulator; choose from {', '.join(SIMULATORS)}")
    return built_library(SIMULATORS[backend](build))


def power_up(backend: str, build: str, device_secret: Bytes | None = None, *, traced: bool = False) -> Any:
    """A sabrium_backend on a new simulated core. The traced simulator is Verilator's, and can write a waveform."""
    seed, system = _power_up_seed(), ffi.new("sabrium_system *")
    if VAULT in Target.named(build).features:
        system.device_secret = list(simulated_secret(device_secret))
    library = built_library(simulators.traced_verilator(build)) if traced else simulator_library(backend, build)
    native = ffi.new("sabrium_backend *")
    if cause := lib.sabrium_open_simulator_in(native, os.fsencode(library), seed, system):
        raise BackendError(f"cannot load the {backend} simulator: {text(cause)}; {_remedy(library)}")
    SYSTEMS[native] = system
    return native


def _remedy(library: Path) -> str:
    with suppress(OSError):
        if os.statvfs(library).f_flag & os.ST_NOEXEC:
            return f"no code can run from {library.parent}, so set SABRIUM_CACHE to a folder that is not mounted noexec"
    return f"delete {library} to have it rebuilt"
