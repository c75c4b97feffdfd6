"""The private key object."""

from typing import TYPE_CHECKING, Self

from sabrium import keyfiles
from sabrium._arguments import Bytes, Message
from sabrium._backends.protocol import Counters
from sabrium._errors import InvalidInput
from sabrium._schemes.open_key import OpenKey
from sabrium._schemes.reused_key import ReusedKey
from sabrium.keyfiles._der import has_seed_form
from sabrium.keyfiles._sealed import SealedKey

from .base import KeyObject, framing
from .counterparts import class_for
from .discretion import discreet
from .public_key import PublicKey
from .streams import SigningStream

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.serialization import Encoding, KeySerializationEncryption, PrivateFormat


class PrivateKey(KeyObject):
    """A private key on a core, from `Core.generate_key` or `Core.load_key`. Threads may share it.

    Closing or deleting it wipes it from the core and from this object.
    """

    _handle: ReusedKey | OpenKey

    def __init__(self, public: keyfiles.PublicKey, handle: ReusedKey | OpenKey) -> None:
        super().__init__(public, handle)
        self._public_key = class_for(PublicKey, public.scheme, public.prehash)(handle._core, public)

    @property
    def is_sealed(self) -> bool:
        """Whether only the core can read it."""
        return isinstance(self._handle, OpenKey)

    def sealed_bytes(self, format: keyfiles.Format = keyfiles.Format.RAW) -> bytes:
        """What `Core.load_key` opens again, on this device alone. `format` may be raw, pem or hex."""
        return SealedKey(self.scheme, self._sealed().sealed).encode(format)

    def _sealed(self) -> OpenKey:
        if not isinstance(self._handle, OpenKey):
            raise InvalidInput("this key is not sealed; generate or load it with sealed=True")
        return self._handle

    def _slot_tag(self, session: object) -> int:
        return self._sealed()._slot_tag(session)

    def _reopen(self, tally: list[Counters]) -> None:
        self._sealed()._reopen(tally)

    def public_key(self) -> PublicKey:
        return self._public_key

    @discreet
    def sign(
        self, data: Message, context: Bytes | None = None, *, prehash: str | None = None, deterministic: bool = False
    ) -> bytes:
        """`data` may be a binary file. The keywords are those of `Signer.sign`."""
        context, prehash = framing(self._public, context, prehash)
        return self._signer().sign(self._handle, data, context, prehash=prehash, deterministic=deterministic)

    @discreet
    def sign_mu(self, mu: Bytes, *, deterministic: bool = False) -> bytes:
        """Signs ML-DSA's 64-byte message representative, as from `sabrium.compute_mu`."""
        return self._signer().sign_mu(self._handle, mu, deterministic=deterministic)

    def signer(
        self, context: Bytes | None = None, *, prehash: str | None = None, deterministic: bool = False
    ) -> SigningStream:
        """For a message that comes in pieces."""
        return SigningStream(self, context, prehash, deterministic)

    @discreet
    def decapsulate(self, ciphertext: Bytes) -> bytes:
        """Returns the shared secret. A forged ciphertext gives an unrelated secret, not an error."""
        return self._kem().decaps(self._handle, ciphertext)

    @discreet
    def private_bytes(
        self, encoding: "Encoding", format: "PrivateFormat", encryption_algorithm: "KeySerializationEncryption"
    ) -> bytes:
        """PKCS8 in PEM or DER, or Raw for both."""
        from . import serialization  # it is slow to import, unless the caller has done so

        return serialization.private_bytes(self, encoding, format, encryption_algorithm)

    @discreet
    def private_bytes_raw(self) -> bytes:
        """The seed of an ML-DSA or ML-KEM key, and the whole secret key of any other scheme."""
        pair = self._pair()
        if not has_seed_form(self.scheme):
            return pair.secret_key
        if pair.seed is None:
            raise InvalidInput(
                f"the raw bytes of an {self.scheme.name} key are its seed, and this one was loaded without it; "
                "encode('raw') gives the expanded key"
            )
        return pair.seed

    @discreet
    def encode(self, format: keyfiles.Format | None = None, form: keyfiles.SecretForm | None = None) -> bytes:
        """The key's file, unencrypted, as from `keyfiles.KeyPair.encode_secret_key`."""
        return self._pair().encode_secret_key(format, form)

    def _pair(self) -> keyfiles.KeyPair:
        """The one way by which the secret leaves this object."""
        if isinstance(self._handle, OpenKey):
            raise self._handle.unreadable()
        secret, seed = self._handle.key_and_seed()
        return keyfiles.KeyPair(self.scheme, self._public.public_key, secret, seed or None, prehash=self.prehash)

    def close(self) -> None:
        """Wipes the key from the core and from this object. Its public key still works. Closing twice does no harm."""
        self._handle.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
