"""The back ends of real cores, and whether a board holds the build that was asked for."""

from typing import Any

from sabrium import _queue_map, _registers
from sabrium._errors import BackendError, InvalidInput
from sabrium._native import ffi, lib
from sabrium_compiler import Target
from sabrium_compiler._builds import AXI, SPI
from sabrium_compiler.isa._tables import BASE, features_in

from .native import result_text, text

UIO = "uio"
SPIDEV = "spidev"
BOARDS = {UIO: AXI, SPIDEV: SPI}  # the port that each reaches


def open_board(backend: str, target: Target) -> Any:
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
