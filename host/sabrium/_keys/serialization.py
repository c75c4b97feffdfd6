"""pyca/cryptography's encodings and formats, as those of key files."""

from typing import Protocol

from cryptography.hazmat.primitives.serialization import (
    Encoding,
    KeySerializationEncryption,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from sabrium._errors import InvalidInput, WrongType
from sabrium.keyfiles import Format, PublicKey
from sabrium.keyfiles._encryption import encrypted


class _PrivateKey(Protocol):
    def private_bytes_raw(self) -> bytes: ...
    def encode(self, format: Format) -> bytes: ...


def _require_type(what: str, value: object, wanted: type) -> None:
    if not isinstance(value, wanted):
        raise WrongType(f"the {what} must be cryptography's {wanted.__name__}, not {type(value).__name__}")


def _file_format(encoding: Encoding, format: object, raw: object, structured: object) -> Format:
    _require_type("encoding", encoding, Encoding)
    _require_type("format", format, type(raw))
    if (encoding, format) == (Encoding.Raw, raw):
        return Format.RAW
    if format == structured and encoding in (Encoding.PEM, Encoding.DER):
        return Format.PEM if encoding == Encoding.PEM else Format.DER
    raise (WrongType if format == structured else InvalidInput)(
        f"a key has no {format} in {encoding}; choose {structured} in PEM or DER, or Raw for both"
    )


def public_bytes(key: PublicKey, encoding: Encoding, format: PublicFormat) -> bytes:
    return key.encode(_file_format(encoding, format, PublicFormat.Raw, PublicFormat.SubjectPublicKeyInfo))


def private_bytes(
    key: _PrivateKey, encoding: Encoding, format: PrivateFormat, encryption: KeySerializationEncryption
) -> bytes:
    _require_type("encryption algorithm", encryption, KeySerializationEncryption)
    chosen = _file_format(encoding, format, PrivateFormat.Raw, PrivateFormat.PKCS8)
    if isinstance(encryption, NoEncryption):
        return key.private_bytes_raw() if chosen == Format.RAW else key.encode(chosen)
    if chosen == Format.RAW:
        raise InvalidInput("raw bytes cannot be encrypted; choose PrivateFormat.PKCS8")
    return encrypted(key.encode(Format.DER), encoding, encryption)
