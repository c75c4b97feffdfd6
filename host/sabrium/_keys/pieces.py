"""What takes in a message that comes in pieces, in bounded memory."""

import hashlib
import tempfile
import weakref
from typing import BinaryIO, Generic, Protocol, Self, TypeVar, cast

from sabrium import keyfiles
from sabrium._arguments import SPOOLED_IN_MEMORY, Bytes, checked_bytes
from sabrium._errors import AlreadyFinalized
from sabrium._schemes.framing import MU_SIZE
from sabrium._schemes.prehash import Prehash

from .discretion import Unpicklable

_TR_SIZE = 64


class Mu:
    """ML-DSA's message representative, H(tr || M'), where tr is the hash of the public key (FIPS 204, 6.2)."""

    def __init__(self, key: keyfiles.PublicKey, prefix: bytes, prehash: str | None) -> None:
        self._state = hashlib.shake_256(hashlib.shake_256(key.public_key).digest(_TR_SIZE) + prefix)
        self._prehash = None if prehash is None else Prehash(prehash)

    def update(self, data: Bytes) -> None:
        (self._prehash or self._state).update(data)

    def copy(self) -> Self:
        other = object.__new__(type(self))
        other._state, other._prehash = self._state.copy(), self._prehash and self._prehash.copy()
        return other

    def digest(self) -> bytes:
        state = self._state.copy()
        state.update(self._prehash.digest() if self._prehash else b"")
        return state.digest(MU_SIZE)


class Spool:
    """The message itself, for a scheme whose hash only the core can begin."""

    def __init__(self) -> None:
        self.file = cast(BinaryIO, tempfile.SpooledTemporaryFile(SPOOLED_IN_MEMORY))  # noqa: SIM115
        weakref.finalize(self, self.file.close)

    def update(self, data: Bytes) -> None:
        """In parts, since the file moves to disk only after a write."""
        view = memoryview(data)
        for start in range(0, len(view), SPOOLED_IN_MEMORY):
            self.file.write(view[start : start + SPOOLED_IN_MEMORY])


class _Sink(Protocol):
    def update(self, data: Bytes) -> None: ...


_State = TypeVar("_State", bound=_Sink)


class InPieces(Unpicklable, Generic[_State]):
    def __init__(self, state: _State) -> None:
        self._state: _State | None = state

    def update(self, data: Bytes) -> None:
        """Adds to the message."""
        piece, state = checked_bytes("a piece of the message", data), self._current()
        try:
            state.update(piece)
        except BaseException:  # as on a full disk: what is left is not the message, and must not be signed
            self._state = None
            raise

    def _current(self) -> _State:
        if self._state is None:
            raise AlreadyFinalized("this message has already been finalized, or has lost a piece")
        return self._state

    def _end(self) -> _State:
        state, self._state = self._current(), None
        return state
