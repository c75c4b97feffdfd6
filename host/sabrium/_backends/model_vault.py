"""The model's vault, which stands in for the hardware's and for the driver's choice of slots."""

import os
from collections.abc import Sequence

from sabrium import _registers, _vault_map
from sabrium._errors import InvalidInput, KeyNotOpen
from sabrium._native import lib
from sabrium_compiler import Direction, Peer

from .native import fault_error, result_text
from .protocol import Request
from .vault import key_uses


def _words(length: int) -> int:
    return -(-length // 8)


class ModelVault:
    def __init__(self, device_secret: bytes) -> None:
        self.is_locked = False
        self._secret = device_secret
        self._approved: frozenset[bytes] = frozenset()
        self._keys: dict[int, bytes] = {}  # the longest unused first
        self._pinned: set[int] = set()

    def boot(self, digests: Sequence[bytes]) -> None:
        self._approved, self.is_locked = frozenset(digests), True

    def close_key(self, slot_tag: int) -> None:
        self._keys.pop(slot_tag, None)
        self._pinned.discard(slot_tag)

    def supply(self, request: Request) -> dict[str, bytes]:
        """The inputs that the vault gives this run."""
        buffers = [buffer for buffer in request.program.decoded.buffers if buffer.peer is not Peer.HOST]
        if uses := key_uses(request.program.decoded):
            self._choose_slot(request.slot_tag, takes_key=Direction.INPUT in uses)
        if request.program.digest not in self._approved:
            raise fault_error(_registers.FAULT_CODE_NOT_APPROVED, 0)
        inputs = (buffer for buffer in buffers if buffer.direction is Direction.INPUT)
        return {buffer.name: self._bytes_for(buffer.peer, buffer.length, request.slot_tag) for buffer in inputs}

    def keep(self, request: Request, outputs: dict[str, bytes]) -> None:
        """Takes a new key out of the outputs."""
        for buffer in request.program.decoded.buffers:
            if (buffer.direction, buffer.peer) == (Direction.OUTPUT, Peer.KEY):
                self._keys[request.slot_tag] = outputs.pop(buffer.name)
                self._pinned |= {request.slot_tag} if request.pins_key else set()

    def _choose_slot(self, tag: int, takes_key: bool) -> None:
        if not tag:
            raise InvalidInput(result_text(lib.SABRIUM_JOB_NO_SLOT_TAG))
        if tag in self._keys:
            self._keys[tag] = self._keys.pop(tag)
        elif takes_key:
            raise KeyNotOpen(result_text(lib.SABRIUM_JOB_KEY_NOT_OPEN))
        elif len(self._keys) == _vault_map.VAULT_SLOTS:
            if not (replaceable := [each for each in self._keys if each not in self._pinned]):
                raise InvalidInput(result_text(lib.SABRIUM_JOB_NO_FREE_SLOT))
            del self._keys[replaceable[0]]

    def _bytes_for(self, peer: Peer, length: int, tag: int) -> bytes:
        if peer is not Peer.KEY:
            return os.urandom(length) if peer is Peer.ENTROPY else self._secret
        if _words(len(self._keys[tag])) != _words(length):
            raise fault_error(_registers.FAULT_CODE_NO_KEY, 0)
        return self._keys[tag].ljust(length, b"\0")[:length]
