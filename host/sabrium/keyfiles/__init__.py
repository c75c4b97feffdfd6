"""Read and write key files: PKCS#8, SubjectPublicKeyInfo and certificates as PEM or DER, and raw or hex keys.

with sabrium.open() as core:
    pair = keyfiles.read_secret_key("key.pem").check(core)
    signature = core.signer(pair.scheme).sign(pair.secret_key, b"hello")
    pem = pair.encode_public_key()
"""

from ._contents import AmbiguousScheme
from ._keys import Format, KeyPair, PublicKey, SecretForm, SecretKey
from ._reading import parse_public_key, parse_secret_key, read_public_key, read_secret_key

__all__ = [
    "AmbiguousScheme",
    "Format",
    "KeyPair",
    "PublicKey",
    "SecretForm",
    "SecretKey",
    "parse_public_key",
    "parse_secret_key",
    "read_public_key",
    "read_secret_key",
]
