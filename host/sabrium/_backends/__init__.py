"""Starting a back end by its name."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from sabrium import _queue_map, _registers
from sabrium._arguments import Bytes
from sabrium._errors import BackendError, InvalidInput
from sabrium._native import ffi, lib
from sabrium_compiler import Target, TargetError
from sabrium_compiler._builds import AXI, SPI
from sabrium_compiler.isa._tables import BASE, VAULT, features_in

from . import simulators
from .driver import Driver
from .model import Model
from .native import result_text, text
from .protocol import Backend
from .queue import QueueDriver
from .simulator_cache import built_library
from .vault import simulated_secret

_SIMULATORS = {"verilator": simulators.verilator, "bluesim": simulators.bluesim}

MODEL = "model"
UIO = "uio"
SPIDEV = "spidev"
BOARDS = {UIO: AXI, SPIDEV: SPI}  # the back ends of real cores, and the port that each reaches
DEFAULT_BACKEND = "verilator"
BACKENDS = (*_SIMULATORS, MODEL, *BOARDS)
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
    check_names(backend, build)
    target = Target.named(build)
    if backend == MODEL:
        return Model(target, device_secret)
    if backend in BOARDS and device_secret is not None:
        raise InvalidInput(f"a board has its own device secret, so the {backend} back end takes none")
    native = _open_board(backend, target) if backend in BOARDS else power_up(backend, build, device_secret)
    return QueueDriver(native) if target.queued_cores else Driver(native)


def _open_board(backend: str, target: Target) -> Any:
    """A sabrium_backend on the board's core, which must have this build's width and at least its features and cores."""
    if target.port != BOARDS[backend]:
        suited = [each.name for each in Target.all().values() if each.port == BOARDS[backend]]
        raise InvalidInput(
            f"the {backend} back end cannot reach the {target.name} build, whose port is {target.port.upper()}; "
            f"the builds that it reaches are: {', '.join(suited) or 'none'}"
        )
    native = ffi.new("sabrium_backend *")
    cause = lib.sabrium_open_uio(native, ffi.NULL) if backend == UIO else lib.sabrium_open_spidev(native, ffi.NULL, 0)
    if cause:
        raise BackendError(f"the {backend} back end cannot start: {text(cause)}")
    if complaint := _unsuited(native, target):
        native.close(native.context)
        raise BackendError(complaint)
    return native


def _unsuited(native: Any, target: Target) -> str | None:
    _, lanes, rounds, _ = native.read32(native.context, _registers.REG_BUILD).to_bytes(4, "little")
    features = features_in(native.read32(native.context, _registers.REG_FEATURES)) or BASE
    # A core of the first release lacks this feature and is still its build. The driver refuses an image that needs it.
    features |= {"strings"}
    queue = native.read32(native.context, _queue_map.REG_QUEUE_VERSION)
    cores = (queue & _queue_map.QUEUE_VERSION_CORES_MASK) >> _queue_map.QUEUE_VERSION_CORES_SHIFT
    if native.recover and (lost := native.recover(native.context)):
        return result_text(lost)
    shape = (lanes, rounds, target.port)
    alike = [each for each in Target.all().values() if (each.lanes, each.keccak_rounds, each.port) == shape]
    named = {(each.features, each.queued_cores): each.name for each in reversed(alike)}
    if target not in alike or not target.features <= features or target.queued_cores > cores:
        found = f"the {named[features, cores]} build" if (features, cores) in named else "another build"
        return f"the board holds {found} of the core, not {target.name}"
    if target.queued_cores and not native.memory.bytes:
        direct = f", or open it as {named[features, 0]} to use one core directly" if (features, 0) in named else ""
        return (
            "the board's device has no memory for the job queue; boot with sabrium.dtsi and run load.sh, "
            f"both from `make bitstream BUILD={target.name}`{direct}"
        )
    return None


def simulator_library(backend: str, build: str) -> Path:
    """Builds it if the cache does not hold it."""
    check_names(backend, build)
    if backend not in _SIMULATORS:
        raise InvalidInput(f"the {backend} back end has no simulator; choose from {', '.join(_SIMULATORS)}")
    return built_library(_SIMULATORS[backend](build))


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
