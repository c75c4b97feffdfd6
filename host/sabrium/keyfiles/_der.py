"""The DER of PKCS#8, SubjectPublicKeyInfo and certificates, as the IETF lays the standards' keys into them."""

from dataclasses import dataclass, field
from typing import Any

from asn1crypto import core, keys, parser

from sabrium._errors import InvalidInput
from sabrium._schemes.catalogue import ALL_SCHEMES, Scheme

from . import _openings

OBJECT_IDENTIFIERS = {
    "ml-dsa-44": "2.16.840.1.101.3.4.3.17",
    "ml-dsa-65": "2.16.840.1.101.3.4.3.18",
    "ml-dsa-87": "2.16.840.1.101.3.4.3.19",
    "ml-kem-512": "2.16.840.1.101.3.4.4.1",
    "ml-kem-768": "2.16.840.1.101.3.4.4.2",
    "ml-kem-1024": "2.16.840.1.101.3.4.4.3",
}
# RFC 9909 numbers these in order. Their secret keys have no seed form, and no structure around their bytes.
_SLH_DSA = [scheme for scheme in ALL_SCHEMES.values() if scheme.family == "slh-dsa"]
# By scheme and pre-hash. A key with the identifier of a pre-hash is meant for that alone.
_ALGORITHMS: dict[tuple[str, str | None], str] = {
    **{(name, None): identifier for name, identifier in OBJECT_IDENTIFIERS.items()},
    ("ml-dsa-44", "sha2-512"): "2.16.840.1.101.3.4.3.32",
    ("ml-dsa-65", "sha2-512"): "2.16.840.1.101.3.4.3.33",
    ("ml-dsa-87", "sha2-512"): "2.16.840.1.101.3.4.3.34",
    **{(scheme.name, None): f"2.16.840.1.101.3.4.3.{arc}" for arc, scheme in enumerate(_SLH_DSA, 26)},
    **{
        (scheme.name, "shake-128" if scheme.level == 1 else "shake-256"): f"2.16.840.1.101.3.4.3.{arc}"
        for arc, scheme in enumerate(_SLH_DSA, 41)
    },
}
# asn1crypto takes hundreds of bytes for each member, and quadratic time for an identifier.
_LIMIT_KB = 100
_LONGEST_IDENTIFIER = 64
ENCRYPTED = "the key is encrypted; decrypt it first, as with `openssl pkey -in FILE -out PLAIN`"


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
    prehash: str | None = None

    @property
    def is_secret(self) -> bool:
        return self.seed is not None or self.expanded is not None


def has_standard_files(scheme: Scheme) -> bool:
    return (scheme.name, None) in _ALGORITHMS


def has_seed_form(scheme: Scheme) -> bool:
    return scheme.name in OBJECT_IDENTIFIERS


def _use_of(algorithm: Any) -> tuple[str, str | None]:
    """The scheme and the pre-hash."""
    if len(algorithm["id"].contents) > _LONGEST_IDENTIFIER:
        raise ValueError("no identifier")
    dotted = algorithm["id"].dotted
    for (name, prehash), identifier in _ALGORITHMS.items():
        if identifier == dotted:
            if not isinstance(algorithm["parameters"], core.Void):
                raise InvalidInput(f"its algorithm has parameters, which {name} does not allow")
            return name, prehash
    known = keys.PublicKeyAlgorithmId.map(dotted).upper()
    raise InvalidInput(f"its key is for the algorithm {known}, not for SLH-DSA-SHAKE, ML-DSA or ML-KEM")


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
    scheme, prehash = _use_of(info["algorithm"])
    return Contents(scheme, _whole_bytes(key.contents), prehash=prehash)


def _parts_by_length(data: bytes, scheme: Scheme) -> dict[str, bytes] | None:
    """The layouts from before the IETF's standard. None of their lengths is that of a standard one."""
    size = scheme.secret_key_size
    return {
        scheme.keygen_seed_size: {"seed": data},
        size: {"expanded": data},
        size + scheme.public_key_size: {"expanded": data[:size], "public_key": data[size:]},
    }.get(len(data))


def _secret_parts(wrapped: bytes, scheme: Scheme) -> dict[str, bytes]:
    if not has_seed_form(scheme):
        return {"expanded": wrapped}
    if bare := _parts_by_length(wrapped, scheme):
        return bare
    try:
        secret = _Secret.load(wrapped, strict=True)
        if secret.name == "both":
            return dict(secret.native)
        is_untagged = secret.name == "expanded"
        return (is_untagged and _parts_by_length(secret.native, scheme)) or {secret.name: secret.native}
    except (ValueError, TypeError):
        raise InvalidInput(f"its {scheme.name} key is in none of the standard forms: seed, expanded or both") from None


def _secret_contents(info: Any) -> Contents:
    scheme, prehash = _use_of(info["algorithm"])
    parts = _secret_parts(info["key"].native, ALL_SCHEMES[scheme])
    if not isinstance(info["public_key"], core.Void):
        beside = _whole_bytes(info["public_key"].contents)
        if parts.setdefault("public_key", beside) != beside:
            raise InvalidInput("the key's parts disagree: it holds two different public keys")
    return Contents(scheme, prehash=prehash, **parts)


def whole(der: bytes) -> bytes:
    """The structure, less any line end after it."""
    if not _openings.is_key(der):
        raise InvalidInput("it holds no PKCS#8 key, SubjectPublicKeyInfo or certificate")
    if len(der) > _LIMIT_KB * 1000:
        raise InvalidInput(f"its DER is over {_LIMIT_KB} KB, the limit for a key or a certificate")
    try:
        length = parser.peek(der)
    except ValueError:
        raise InvalidInput(f"its DER is truncated: it ends after {len(der):,} bytes") from None
    if der[length:].strip():
        raise InvalidInput(f"its DER ends after {length:,} bytes, and {len(der) - length:,} more follow")
    return der[:length]


def decode(der: bytes) -> Contents:
    der = whole(der)
    try:
        if _openings.SECRET_KEY.match(der):
            return _secret_contents(_PrivateKeyInfo.load(der))
        if _openings.PUBLIC_KEY.match(der):
            return _public_contents(_PublicKeyInfo.load(der))
        return _public_contents(_Certificate.load(der)["body"]["public_key_info"])
    except InvalidInput:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):  # asn1crypto raises all of these
        raise InvalidInput("its DER is damaged, or is no PKCS#8 key, SubjectPublicKeyInfo or certificate") from None


def _algorithm(scheme: str, prehash: str | None) -> dict[str, str]:
    if (scheme, prehash) not in _ALGORITHMS:
        raise InvalidInput(f"no identifier marks a key of {scheme} for the pre-hash {prehash!r}")
    return {"id": _ALGORITHMS[scheme, prehash]}


def encode_public_key(scheme: str, prehash: str | None, key: bytes) -> bytes:
    info = _PublicKeyInfo({"algorithm": _algorithm(scheme, prehash), "key": core.OctetBitString(key)})
    return bytes(info.dump())


def encode_secret_key(scheme: str, prehash: str | None, parts: dict[str, bytes]) -> bytes:
    """`parts` has the seed, the expanded key or both, under those names."""
    secret = _Secret({"both": parts} if len(parts) > 1 else parts)
    key = secret.dump() if has_seed_form(ALL_SCHEMES[scheme]) else parts["expanded"]
    info = _PrivateKeyInfo({"version": 0, "algorithm": _algorithm(scheme, prehash), "key": key})
    return bytes(info.dump())
