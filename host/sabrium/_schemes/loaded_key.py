"""A key that stays in the core between operations."""

import itertools
from typing import Literal, Self, TypeAlias

from sabrium._arguments import Bytes
from sabrium._backends.native import Buffer
from sabrium._errors import InvalidInput
from sabrium._session import Session

from .catalogue import Scheme

KeyKind = Literal["public key", "secret key"]

_tags = itertools.count(1)


def tagged(key: Bytes) -> Buffer:
    """A copy that the driver keeps in the core. No tag is used twice, so a key left behind cannot pass for another."""
    return Buffer(key, next(_tags))


class LoadedKey:
    """Stands for a key's bytes, and saves sending them. From `load_public_key` or `load_secret_key`.

    The core holds one key, so any operation without it evicts it, and its next use sends it again.
    """

    def __init__(self, core: Session, scheme: Scheme, kind: KeyKind, key: Bytes) -> None:
        self.scheme = scheme
        self.kind = kind
        self._core = core
        self._copy: Buffer | None = tagged(key)
        try:
            core._load_key(self._copy)
        except BaseException:
            self._copy.erase()
            raise

    def _buffer(self) -> Buffer:
        if self._copy is None:
            raise InvalidInput(f"this {self.scheme.name} {self.kind} is no longer loaded")
        return self._copy

    def _require_usable(self) -> None:
        self._buffer()

    def _input(self, ran_last: bool) -> Bytes | Buffer:
        return self._buffer()

    def close(self) -> None:
        """Wipes the key from the core and from this object. Closing twice does no harm."""
        with self._core._turns.take():
            copy, self._copy = self._copy, None
            if copy:
                copy.erase()
                self._core._unload_key(copy)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


Key: TypeAlias = Bytes | LoadedKey


def view_of(key: Key) -> memoryview:
    return key._buffer().view() if isinstance(key, LoadedKey) else memoryview(key)
