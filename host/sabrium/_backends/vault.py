"""A core's vault, through the C driver."""

import os
from collections.abc import Sequence
from typing import Any

from sabrium._arguments import Bytes, checked_bytes
from sabrium._errors import BackendError, InvalidInput
from sabrium._native import ffi, lib
from sabrium_compiler import Direction, Image, Peer
from sabrium_compiler.isa._tables import MACHINE

from .native import result_text


def simulated_secret(given: Bytes | None) -> bytes:
    """The device secret of a simulated core: the given one, or else the environment's, or else zeros."""
    size = MACHINE.device_secret_bytes
    if given is not None:
        return bytes(checked_bytes("the device secret", given, size))
    try:
        secret = bytes.fromhex(os.environ.get("SABRIUM_DEVICE_SECRET") or "00" * size)
    except ValueError:
        secret = b""
    if len(secret) != size:
        raise InvalidInput(f"SABRIUM_DEVICE_SECRET must be {2 * size} hexadecimal digits")
    return secret


def key_uses(image: Image) -> set[Direction]:
    """INPUT if the program takes a key from a slot, and OUTPUT if it puts one there."""
    return {buffer.direction for buffer in image.buffers if buffer.peer is Peer.KEY}


def _require(result: int) -> None:
    if result:
        raise BackendError(result_text(result))


class DriverVault:
    def __init__(self, core: Any) -> None:
        self._core, self._native = core, ffi.new("sabrium_vault *")
        _require(lib.sabrium_use_vault(core, self._native))

    @property
    def is_locked(self) -> bool:
        status = ffi.new("sabrium_vault_status *")
        _require(lib.sabrium_read_vault_status(self._core, status))
        return bool(status.is_locked)

    def boot(self, digests: Sequence[bytes]) -> None:
        _require(lib.sabrium_approve_programs(self._core, b"".join(digests), len(digests)))
        _require(lib.sabrium_lock_vault(self._core))

    def close_key(self, slot_tag: int) -> None:
        _require(lib.sabrium_close_key(self._core, slot_tag))
