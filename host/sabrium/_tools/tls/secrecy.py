"""The keys that follow from a shared secret and a transcript, and what is done with them."""

import hashlib
import hmac

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA384
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

PROTOCOL = b"sabrium-tls-demo/1"
TAG_SIZE = 16

_KEY_SIZE = 32
_NONCE_SIZE = 12
_SESSION_NAME_SIZE = 8


class Direction:
    """Encrypts one side's messages. The nonce counts them, so one that is replayed or reordered does not decrypt."""

    def __init__(self, key: bytes) -> None:
        self._cipher = AESGCM(key)
        self._count = 0

    def _next_nonce(self) -> bytes:
        self._count += 1
        return self._count.to_bytes(_NONCE_SIZE)

    def seal(self, kind: int, data: bytes) -> bytes:
        return self._cipher.encrypt(self._next_nonce(), data, bytes([kind]))

    def unseal(self, kind: int, sealed: bytes) -> bytes | None:
        try:
            return self._cipher.decrypt(self._next_nonce(), sealed, bytes([kind]))
        except InvalidTag:
            return None


class KeySchedule:
    """Everything here depends on the whole transcript, up to and including the server's signature."""

    def __init__(self, shared_secret: bytes, transcript: bytes) -> None:
        self._secret, self._transcript_hash = shared_secret, hashlib.sha384(transcript).digest()

    def _derive(self, purpose: str, size: int = _KEY_SIZE) -> bytes:
        info = b" ".join([PROTOCOL, purpose.encode()])
        return HKDF(SHA384(), size, salt=self._transcript_hash, info=info).derive(self._secret)

    def confirmation(self, side: str) -> bytes:
        return hmac.digest(self._derive(f"{side} finished"), self._transcript_hash, "sha384")

    def direction(self, side: str) -> Direction:
        return Direction(self._derive(f"{side} data"))

    def session_name(self) -> str:
        """Safe to show: it is equal on both sides, and tells nothing about the keys."""
        return self._derive("session name", _SESSION_NAME_SIZE).hex()
