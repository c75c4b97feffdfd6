"""The DER of PKCS#8, SubjectPublicKeyInfo and certificates, as the IETF lays ML-DSA and ML-KEM keys into them."""

import re
from dataclasses import dataclass, field
from typing import Any

from asn1crypto import core, keys, parser

from .._errors import InvalidInput

OBJECT_IDENTIFIERS = {
    "ml-dsa-44": "2.16.840.1.101.3.4.3.17",
    "ml-dsa-65": "2.16.840.1.101.3.4.3.18",
    "ml-dsa-87": "2.16.840.1.101.3.4.3.19",
    "ml-kem-512": "2.16.840.1.101.3.4.4.1",
    "ml-kem-768": "2.16.840.1.101.3.4.4.2",
    "ml-kem-1024": "2.16.840.1.101.3.4.4.3",
}
ENCRYPTED = "the key is encrypted; decrypt it first, as with `openssl pkey -in FILE -out PLAIN`"

# A structure is told by how it opens, so a truncated one is still known, and is never taken for a raw key.
_SEQUENCE = rb"\x30(?:[\x00-\x7f]|\x81.|\x82..|\x83...)"
_SECRET_KEY_START = re.compile(_SEQUENCE + rb"\x02\x01[\x00\x01][\x02\x04\x30]", re.DOTALL)
_ALGORITHM_START = re.compile(_SEQUENCE * 2 + rb"\x06[\x03-\x0f][\x2a\x2b\x60]", re.DOTALL)
_CERTIFICATE_START = re.compile(
    rb"\x30[\x82\x83]...?" + _SEQUENCE + rb"(?:\xa0\x03\x02\x01|\x02[\x01-\x15])", re.DOTALL
)


def _sequence(name: str, *fields: tuple[Any, ...]) -> Any:
    return type(name, (core.Sequence,), {"_fields": list(fields)})


# asn1crypto's own structures fail on algorithms that it does not know.
_OPTIONAL = {"optional": True}
_Algorithm = _sequence("Algorithm", ("id", core.ObjectIdentifier), ("parameters", core.Any, _OPTIONAL))
_PublicKeyInfo = _sequence("PublicKeyInfo", ("algorithm", _Algorithm), ("key", core.Any))
_PrivateKeyInfo = _sequence(
    "PrivateKeyInfo",
    ("version", core.Integer),
    ("algorithm", _Algorithm),
    ("key", core.OctetString),
    ("attributes", keys.Attributes, {"implicit": 0} | _OPTIONAL),
    ("public_key", core.OctetBitString, {"implicit": 1} | _OPTIONAL),
)
_Both = _sequence("Both", ("seed", core.OctetString), ("expanded", core.OctetString))
_Secret: Any = type(
    "Secret",
    (core.Choice,),
    {"_alternatives": [("seed", core.OctetString, {"implicit": 0}), ("expanded", core.OctetString), ("both", _Both)]},
)
_CertificateBody = _sequence(
    "CertificateBody",
    ("version", core.Integer, {"explicit": 0} | _OPTIONAL),
    ("serial_number", core.Integer),
    *((name, core.Sequence) for name in ("signature", "issuer", "validity", "subject")),
    ("public_key_info", _PublicKeyInfo),
)
_Certificate = _sequence("Certificate", ("body", _CertificateBody), ("algorithm", _Algorithm), ("signature", core.Any))


@dataclass(frozen=True)
class Contents:
    """What a structure holds. It is a secret key if it has a seed or an expanded key."""

    scheme: str
    public_key: bytes | None = None
    seed: bytes | None = field(default=None, repr=False)
    expanded: bytes | None = field(default=None, repr=False)

    @property
    def is_secret(self) -> bool:
        return self.seed is not None or self.expanded is not None


def is_der(data: bytes) -> bool:
    return any(start.match(data) for start in (_SECRET_KEY_START, _ALGORITHM_START, _CERTIFICATE_START))


def _scheme_of(algorithm: Any) -> str:
    dotted = algorithm["id"].dotted
    for name, identifier in OBJECT_IDENTIFIERS.items():
        if identifier == dotted:
            if not isinstance(algorithm["parameters"], core.Void):
                raise InvalidInput(f"its algorithm has parameters, which {name} does not allow")
            return name
    known = keys.PublicKeyAlgorithmId.map(dotted).upper()
    raise InvalidInput(f"its key is for the algorithm {known}, not for ML-DSA or ML-KEM")


def _whole_bytes(bit_string: bytes) -> bytes:
    if not bit_string.startswith(b"\0"):
        raise InvalidInput("its public key is not a whole number of bytes")
    return bit_string[1:]


def _public_contents(info: Any) -> Contents:
    key = info["key"].parsed
    if isinstance(key, core.OctetString):  # EncryptedPrivateKeyInfo differs only in this
        raise InvalidInput(ENCRYPTED)
    if not isinstance(key, core.BitString):
        raise ValueError("no bit string")
    return Contents(_scheme_of(info["algorithm"]), _whole_bytes(key.contents))


def _secret_contents(info: Any) -> Contents:
    scheme, public = _scheme_of(info["algorithm"]), info["public_key"]
    public_key = None if isinstance(public, core.Void) else _whole_bytes(public.contents)
    wrapped = info["key"].native
    try:
        secret = _Secret.load(wrapped, strict=True)
        parts = secret.native if secret.name == "both" else {secret.name: secret.native}
        return Contents(scheme, public_key, **parts)
    except (ValueError, TypeError):
        raise InvalidInput(f"its {scheme} key is in none of the standard forms: seed, expanded or both") from None


def decode(der: bytes) -> Contents:
    if not is_der(der):
        raise InvalidInput("it holds no PKCS#8 key, SubjectPublicKeyInfo or certificate")
    try:
        length = parser.peek(der)
    except ValueError:
        raise InvalidInput(f"its DER is truncated: it ends after {len(der):,} bytes") from None
    if der[length:].strip():
        raise InvalidInput(f"its DER ends after {length:,} bytes, and {len(der) - length:,} more follow")
    try:
        if _SECRET_KEY_START.match(der):
            return _secret_contents(_PrivateKeyInfo.load(der))
        if _ALGORITHM_START.match(der):
            return _public_contents(_PublicKeyInfo.load(der))
        return _public_contents(_Certificate.load(der)["body"]["public_key_info"])
    except InvalidInput:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):  # asn1crypto raises all of these
        raise InvalidInput("its DER is damaged, or is no PKCS#8 key, SubjectPublicKeyInfo or certificate") from None


def encode_public_key(scheme: str, key: bytes) -> bytes:
    info = _PublicKeyInfo({"algorithm": {"id": OBJECT_IDENTIFIERS[scheme]}, "key": core.OctetBitString(key)})
    return bytes(info.dump())


def encode_secret_key(scheme: str, parts: dict[str, bytes]) -> bytes:
    """`parts` has the seed, the expanded key or both, under those names."""
    secret = _Secret({"both": parts} if len(parts) > 1 else parts)
    info = _PrivateKeyInfo({"version": 0, "algorithm": {"id": OBJECT_IDENTIFIERS[scheme]}, "key": secret.dump()})
    return bytes(info.dump())
