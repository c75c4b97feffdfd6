"""A key that stays in the core once that pays."""

import weakref
from contextlib import suppress

from sabrium._arguments import Bytes
from sabrium._backends.native import Buffer
from sabrium._errors import BackendError, InvalidInput
from sabrium._session import Session

from .catalogue import Scheme
from .loaded_key import KeyKind, LoadedKey, tagged

_SHORTEST_KEPT = 256  # bytes; a shorter key is sent in a small part of the time that evicting it takes


class _Traces:
    """Where a key has been. This outlives the key, to wipe it."""

    def __init__(self, core: Session, key: Bytes, seed: Bytes) -> None:
        self.core, self.copy, self.seed = core, tagged(key), Buffer(seed)
        self.secret_was_kept = False

    def wipe(self) -> None:
        """The caller holds the turn. Unloading empties a job queue, so it is done only where a secret may be."""
        self.copy.erase()
        self.seed.erase()
        if self.secret_was_kept:
            self.core._unload_key(self.copy)
            self.secret_was_kept = False

    def wipe_soon(self) -> None:
        self.core._turns.soon(self._wipe_quietly)

    def _wipe_quietly(self) -> None:
        with suppress(BackendError):  # nobody is there to tell, and a core that cannot wipe fails its next run
            self.wipe()


class ReusedKey(LoadedKey):
    """Evicting a key costs a wipe, so one that is used once, or in turn with others, is sent each time like any input.

    It stays from its second use in a row, and from the first if its previous spell had two.
    """

    def __init__(self, core: Session, scheme: Scheme, kind: KeyKind, key: Bytes, seed: Bytes = b"") -> None:
        self.scheme, self.kind, self._core = scheme, kind, core
        self._was_reused = False
        self._traces = _Traces(core, key, seed)
        self._finalizer = weakref.finalize(self, self._traces.wipe_soon)

    def key_and_seed(self) -> tuple[bytes, bytes]:
        copies = bytes(self._traces.copy), bytes(self._traces.seed)
        self._buffer()  # only now, since another thread may close the key, and zeros must not pass for it
        return copies

    def _buffer(self) -> Buffer:
        if not self._finalizer.alive:
            raise InvalidInput(f"this {self.scheme.name} {self.kind} is closed")
        return self._traces.copy

    def _input(self, ran_last: bool) -> Bytes | Buffer:
        copy, stays = self._buffer(), ran_last or self._was_reused
        self._was_reused = ran_last
        if not stays or len(copy.data) < _SHORTEST_KEPT:
            return copy.view()
        self._traces.secret_was_kept = self.kind == "secret key"
        return copy

    def close(self) -> None:
        with self._core._turns.take():
            self._finalizer.detach()
            self._traces.wipe()
