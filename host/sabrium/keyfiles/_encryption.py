"""Encrypted PKCS#8, which pyca/cryptography reads and writes for the keys that it knows."""

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.serialization import Encoding, KeySerializationEncryption, PrivateFormat

from sabrium._errors import InvalidInput

_KNOWN = "the seed of an ML-DSA, ML-KEM-768 or ML-KEM-1024 key, in a release that has those"


def encrypted(der: bytes, encoding: Encoding, encryption: KeySerializationEncryption) -> bytes:
    try:
        key = serialization.load_der_private_key(der, None)
    except (ValueError, UnsupportedAlgorithm):
        raise InvalidInput(f"this key cannot be encrypted: `cryptography` encrypts only {_KNOWN}") from None
    try:
        return key.private_bytes(encoding, PrivateFormat.PKCS8, encryption)
    except ValueError as error:
        raise InvalidInput(f"`cryptography` refuses this encryption: {error}") from None


def decrypted(der: bytes, password: bytes) -> bytes:
    try:
        key = serialization.load_der_private_key(der, password)
    except (ValueError, UnsupportedAlgorithm):
        raise InvalidInput(
            "the password is wrong, or the key must first be decrypted with `openssl pkey -in FILE -out PLAIN`: "
            f"`cryptography` decrypts only {_KNOWN}"
        ) from None
    return key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, serialization.NoEncryption())
