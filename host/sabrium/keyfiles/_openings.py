"""Tell a DER structure by how it opens. So a truncated one is still known, and is never taken for a raw key."""

import re

_SEQUENCE = rb"\x30(?:[\x00-\x7f]|\x81.|\x82..|\x83...)"
_BER_SEQUENCE = rb"(?:" + _SEQUENCE + rb"|\x30\x80|\x30\x84....)"
_PKCS7_TYPE = re.escape(bytes.fromhex("06092a864886f70d0107"))


def _opening(*parts: bytes) -> re.Pattern[bytes]:
    return re.compile(b"".join(parts), re.DOTALL)


SECRET_KEY = _opening(_SEQUENCE, rb"\x02\x01[\x00\x01][\x02\x04\x30]")
PUBLIC_KEY = _opening(_SEQUENCE * 2, rb"\x06[\x03-\x0f][\x2a\x2b\x60]")
# EncryptedPrivateKeyInfo, whose algorithm is one of PKCS#5's or PKCS#12's.
ENCRYPTED_KEY = _opening(_SEQUENCE * 2, rb"\x06.", re.escape(bytes.fromhex("2a864886f70d01")), rb"[\x05\x0c]")
_CERTIFICATE = _opening(rb"\x30[\x82\x83]...?", _SEQUENCE, rb"(?:\xa0\x03\x02\x01|\x02[\x01-\x15])")

# Other things that hold keys, each with the command that takes them out.
_CONTAINERS = {
    _opening(_BER_SEQUENCE, rb"\x02\x01\x03", _BER_SEQUENCE, _PKCS7_TYPE): (
        "a PKCS#12 file",
        "openssl pkcs12 -in FILE -noenc",
    ),
    _opening(_BER_SEQUENCE, _PKCS7_TYPE): ("a PKCS#7 (CMS) file", "openssl pkcs7 -in FILE -inform {} -print_certs"),
    # Its version is followed by a name, where a certificate's serial number is followed by an algorithm.
    _opening(_SEQUENCE * 2, rb"\x02\x01\x00(?:\x30\x00|", _SEQUENCE, rb"\x31)"): (
        "a certificate request (PKCS#10)",
        "openssl req -in FILE -inform {} -noout -pubkey",
    ),
}


def container(data: bytes) -> tuple[str, str] | None:
    """The name of a container that is not read here, and its command, in which {} stands for PEM or DER."""
    return next((named for opening, named in _CONTAINERS.items() if opening.match(data)), None)


def is_key(data: bytes) -> bool:
    """Whether it is PKCS#8, a SubjectPublicKeyInfo or a certificate."""
    return any(opening.match(data) for opening in (SECRET_KEY, PUBLIC_KEY, _CERTIFICATE))


def is_der(data: bytes) -> bool:
    return is_key(data) or container(data) is not None
