"""Tell what a key file holds, and for which scheme. Where `secret` is None, either kind of key will do."""

from collections.abc import Sequence
from contextlib import suppress

from sabrium._arguments import quoted
from sabrium._errors import InvalidInput
from sabrium._schemes.catalogue import ALL_SCHEMES, SCHEMES, Kind, Scheme, any_scheme, find_scheme

from . import _der, _openings, _text
from ._keys import PublicKey, SecretKey
from ._lengths import KEY_PARTS, PURPOSES, Part, either_of, no_key_length, purpose_of, sizes, wrong_length
from ._sealed import PEM_LABEL, is_sealed

SIZE_LIMIT = 1_000_000
_KEY_LABELS = ("PUBLIC KEY", "CERTIFICATE", "PRIVATE KEY", "ENCRYPTED PRIVATE KEY")
_CONTAINER_LABELS = ("CERTIFICATE REQUEST", "NEW CERTIFICATE REQUEST", "PKCS7", "PKCS #7 SIGNED DATA", "CMS", "PKCS12")


class AmbiguousScheme(InvalidInput):
    """A raw or hex key has the length of several `schemes`' keys."""

    schemes: Sequence[Scheme] = ()


def within_limit(data: bytes) -> bytes:
    if len(data) > SIZE_LIMIT:
        raise InvalidInput("it is over 1 MB, which is too large")
    return data


def candidates_for(name: Scheme | str | None, kind: Kind | None) -> list[Scheme]:
    if kind not in (None, *PURPOSES):
        raise InvalidInput(f"there is no kind of scheme named {quoted(kind)}; choose from {', '.join(PURPOSES)}")
    if name is not None:
        return [find_scheme(name, kind) if kind else any_scheme(name)]
    return [scheme for scheme in ALL_SCHEMES.values() if kind in (None, scheme.kind)]


def _refuse_container(der: bytes, form: str) -> None:
    if container := _openings.container(der):
        name, command = container
        raise InvalidInput(f"it is {name}; take the key out first, as with `{command.format(form)}`")


def _from_pem(text: str, secret: bool | None) -> bytes:
    """The DER of the wanted key. Of a chain of certificates, the first is the subject's own."""
    blocks = list(_text.pem_blocks(text))
    secrets = [block for block in blocks if block[0].endswith(("PRIVATE KEY", PEM_LABEL))]
    others = [block for block in blocks if block[0].endswith(_KEY_LABELS[:2])]
    fitting = {True: secrets, False: others, None: secrets or others}[secret]
    if any(label != "CERTIFICATE" for label, _ in fitting[1:]):
        raise InvalidInput("it holds several keys; put the one that you mean in a file of its own")
    label, body = (fitting or blocks)[0]
    if "Proc-Type:" in body:
        raise InvalidInput(_der.ENCRYPTED)
    if label == PEM_LABEL:
        if not is_sealed(sealed := _text.from_base64(body)):
            raise InvalidInput("the sealed key is damaged: it has lost its opening bytes")
        return sealed
    if label in _KEY_LABELS + _CONTAINER_LABELS:
        der = _text.from_base64(body)
        _refuse_container(der, "PEM")  # whatever its label: Windows calls a PKCS#7 file a certificate
        if label in _KEY_LABELS:
            return _der.whole(der)
    wanted = {True: "PRIVATE KEY", False: "PUBLIC KEY or CERTIFICATE", None: "PRIVATE KEY, PUBLIC KEY or CERTIFICATE"}
    raise InvalidInput(f"its PEM is labelled {label}, not {wanted[secret]}")


def _standard_contents(der: bytes, secret: bool | None, candidates: Sequence[Scheme]) -> _der.Contents:
    contents = _der.decode(der)
    scheme = ALL_SCHEMES[contents.scheme]
    if secret not in (None, contents.is_secret):
        other = "a public key" if secret else "a secret key (`sabrium pubkey` derives its public key)"
        raise InvalidInput(f"it holds {other}")
    if scheme not in candidates:
        raise InvalidInput(f"it is a key for {scheme.name}, not for {purpose_of(candidates)}")
    parts: dict[Part, bytes | None] = {
        "public key": contents.public_key,
        "seed": contents.seed,
        "secret key": contents.expanded,
    }
    for part, data in parts.items():
        if data is not None and len(data) != sizes(scheme)[part]:
            raise InvalidInput(f"its {part} has {len(data):,} bytes, but {scheme.name}'s has {sizes(scheme)[part]:,}")
    return contents


def _plain_contents(data: bytes, secret: bool | None, candidates: Sequence[Scheme]) -> _der.Contents:
    parts = {True: KEY_PARTS[1:], False: KEY_PARTS[:1], None: KEY_PARTS}[secret]
    fitting = [(scheme, part) for scheme in candidates for part in parts if sizes(scheme).get(part) == len(data)]
    # 64 bytes are ML-KEM's seed, unless the scheme or its kind says that they are SLH-DSA's key.
    if secret:
        fitting = [(scheme, part) for scheme, part in fitting if scheme.name in SCHEMES] or fitting
    if not fitting:
        raise InvalidInput(
            no_key_length(data, candidates) if secret is None else wrong_length(data, parts[0], candidates)
        )
    scheme, part = fitting[0]
    if len(fitting) > 1:
        owners = {part: [each.name for each, its in fitting if its == part] for _, part in fitting}
        error = AmbiguousScheme(f"by its length it could be {either_of(owners)}; name the scheme")
        error.schemes = [each for each, _ in fitting]
        raise error
    if part == "public key":
        return _der.Contents(scheme.name, data)
    return _der.Contents(scheme.name, seed=data) if part == "seed" else _der.Contents(scheme.name, expanded=data)


def _from_secret_text(data: bytes, text: str, candidates: Sequence[Scheme]) -> bytes:
    """A raw seed may happen to be text. Its length tells it, unless the text spells a shorter seed."""
    if all(sizes(scheme).get("seed") != len(data) for scheme in candidates):
        return _text.from_text(text, secret_key=True)
    spelt = b""
    with suppress(InvalidInput):
        spelt = _text.from_text(text)
    owners = [scheme for scheme in SCHEMES.values() if sizes(scheme).get("seed") == len(spelt)]
    if owners and not set(owners) & set(candidates):
        raise InvalidInput(
            f"it spells {len(spelt)} bytes, but the seed must have {len(data)}; "
            f"if these {len(data)} characters are themselves the seed, give them in hex"
        )
    return spelt if owners else data


def binary(data: bytes, secret: bool | None, candidates: Sequence[Scheme]) -> bytes:
    """DER, or a raw key."""
    text = None if _openings.is_der(within_limit(data)) or is_sealed(data) else _text.as_text(data)
    if text is not None and _text.is_pem(text):
        return _from_pem(text, secret)
    if text is not None:
        return _text.from_text(text) if secret is False else _from_secret_text(data, text, candidates)
    return data


def contents_of(data: bytes, secret: bool | None, candidates: Sequence[Scheme]) -> _der.Contents:
    _refuse_container(data, "DER")
    if is_sealed(data):
        advice = "only the core that sealed it can use it" if secret else "`sabrium pubkey` derives its public key"
        raise InvalidInput(f"it is a sealed key, whose secret cannot be read; {advice}")
    return (_standard_contents if _openings.is_key(data) else _plain_contents)(data, secret, candidates)


def public_key_in(contents: _der.Contents) -> PublicKey:
    return PublicKey(ALL_SCHEMES[contents.scheme], contents.public_key or b"", prehash=contents.prehash)


def secret_key_in(contents: _der.Contents) -> SecretKey:
    parts = contents.seed, contents.expanded, contents.public_key
    return SecretKey(ALL_SCHEMES[contents.scheme], *parts, prehash=contents.prehash)
