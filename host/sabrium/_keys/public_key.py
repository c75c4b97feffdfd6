"""The public key object."""

from typing import TYPE_CHECKING, Any

from sabrium import keyfiles
from sabrium._arguments import Bytes, Message
from sabrium._schemes.reused_key import ReusedKey
from sabrium._session import Session

from .base import KeyObject, framing, require_valid
from .counterparts import counterpart
from .discretion import discreet
from .streams import VerifyingStream

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


class PublicKey(KeyObject):
    """A public key on a core, from `Core.load_key` or `PrivateKey.public_key`. Threads may share it."""

    def __init__(self, core: Session, key: keyfiles.PublicKey) -> None:
        super().__init__(key, ReusedKey(core, key.scheme, "public key", key.public_key))

    def verify(
        self, signature: Bytes, data: Message, context: Bytes | None = None, *, prehash: str | None = None
    ) -> None:
        """Raises InvalidSignature for a wrong or malformed signature. `data` may be a binary file."""
        context, prehash = framing(self._public, context, prehash)
        require_valid(self._signer().verify(self._handle, data, signature, context, prehash=prehash))

    def verify_mu(self, signature: Bytes, mu: Bytes) -> None:
        """As `verify`, for ML-DSA's 64-byte message representative."""
        require_valid(self._signer().verify_mu(self._handle, mu, signature))

    def verifier(self, context: Bytes | None = None, *, prehash: str | None = None) -> VerifyingStream:
        """For a message that comes in pieces."""
        return VerifyingStream(self, context, prehash)

    @discreet
    def encapsulate(self) -> tuple[bytes, bytes]:
        """Returns a shared secret, and the ciphertext that carries it."""
        ciphertext, secret = self._kem().encaps(self._handle)
        return secret, ciphertext

    def public_bytes(self, encoding: "Encoding", format: "PublicFormat") -> bytes:
        """SubjectPublicKeyInfo in PEM or DER, or Raw for both."""
        from . import serialization  # it is slow to import, unless the caller has done so

        return serialization.public_bytes(self._public, encoding, format)

    def public_bytes_raw(self) -> bytes:
        return self._public.public_key

    def encode(self, format: keyfiles.Format | None = None) -> bytes:
        """The key's file, as from `keyfiles.PublicKey.encode`."""
        return self._public.encode(format)

    def __eq__(self, other: Any) -> bool:
        """The other key may be on any core, or be one of `cryptography`'s."""
        if isinstance(other, PublicKey):
            return self._public == other._public
        abstract, raw = counterpart(self.scheme, "PublicKey"), getattr(other, "public_bytes_raw", None)
        if abstract and raw and isinstance(self, abstract) and isinstance(other, abstract):
            return bool(raw() == self.public_bytes_raw())
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self._public.public_key)
