"""ML-DSA's mu, for a signer elsewhere. It needs only the public key, and no core."""

import os
from typing import Any, Protocol, Self, TypeAlias

from sabrium import keyfiles
from sabrium._arguments import Bytes, Message, checked_message, is_buffer, read_chunk, reads_message
from sabrium._errors import WrongType
from sabrium._schemes.catalogue import SCHEMES
from sabrium._schemes.framing import message_prefix
from sabrium._schemes.prehash import CHUNK_SIZE
from sabrium.keyfiles._any_key import KeyFile, any_key
from sabrium.keyfiles._sealed import SealedKey

from .base import framing
from .counterparts import counterpart
from .discretion import discreet
from .pieces import InPieces, Mu
from .public_key import PublicKey

_ML_DSA = [scheme for scheme in SCHEMES.values() if scheme.family == "ml-dsa"]


class _KeyObject(Protocol):
    def public_bytes_raw(self) -> bytes: ...


AnyPublicKey: TypeAlias = _KeyObject | keyfiles.PublicKey | KeyFile


def _described(key: Any) -> keyfiles.PublicKey:
    found = key._public if isinstance(key, PublicKey) else key
    if is_buffer(key) or isinstance(key, str | os.PathLike):
        found = any_key(key, _ML_DSA)
    for scheme in _ML_DSA:
        if isinstance(found, keyfiles.PublicKey) and found.scheme == scheme:
            found.encode()  # which checks its length
            return found
        if isinstance(found, counterpart(scheme, "PublicKey") or ()):
            return keyfiles.PublicKey(scheme, key.public_bytes_raw())
    what = f"one of {found.scheme.name}" if isinstance(found, keyfiles.PublicKey) else f"a {type(found).__name__}"
    what = "a sealed key" if isinstance(found, SealedKey) else what
    raise WrongType(f"mu needs a public key of ML-DSA, not {what}")


class MLDSAMuHasher(InPieces[Mu]):
    """Computes mu from a message in pieces. The key is a key object of ours or of `cryptography`, or a key's file."""

    @discreet
    def __init__(self, public_key: AnyPublicKey, context: Bytes | None = None, *, prehash: str | None = None) -> None:
        key = _described(public_key)
        context, prehash = framing(key, context, prehash)
        super().__init__(Mu(key, message_prefix(key.scheme, context, prehash), prehash))

    def copy(self) -> Self:
        other = object.__new__(type(self))
        other._state = self._current().copy()
        return other

    def finalize(self) -> bytes:
        """Ends the message, and returns the 64 bytes for `sign_mu` or `verify_mu`."""
        return self._end().digest()


@discreet
@reads_message
def compute_mu(
    public_key: AnyPublicKey, data: Message, context: Bytes | None = None, *, prehash: str | None = None
) -> bytes:
    """The mu of a whole message, which may be a binary file. See MLDSAMuHasher."""
    hasher, file = MLDSAMuHasher(public_key, context, prehash=prehash), checked_message(data)
    while chunk := read_chunk(file, CHUNK_SIZE):
        hasher.update(chunk)
    return hasher.finalize()
