"""Keys with their scheme: checking a secret key on the core, and encoding keys as files."""

import hmac
import os
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self, TypeVar

from asn1crypto import pem

from sabrium._arguments import Bytes, checked_bytes, quoted
from sabrium._errors import InvalidInput
from sabrium._schemes.catalogue import Scheme, any_scheme
from sabrium._schemes.operations import SchemeOnCore
from sabrium._schemes.session import SchemeSession

from . import _der
from ._der import has_seed_form, has_standard_files

_Choice = TypeVar("_Choice", bound=StrEnum)


class Format(StrEnum):
    PEM = "pem"
    DER = "der"
    RAW = "raw"
    HEX = "hex"


class SecretForm(StrEnum):
    SEED = "seed"
    EXPANDED = "expanded"
    BOTH = "both"


def _chosen(choices: type[_Choice], what: str, name: str) -> _Choice:
    if str(name).lower() not in list(choices):
        raise InvalidInput(f"there is no {what} named {quoted(name)}; choose from {', '.join(choices)}")
    return choices(str(name).lower())


def choose_format(scheme: Scheme, format: Format | None) -> Format:
    if format is None:
        return Format.PEM if has_standard_files(scheme) else Format.RAW
    format = _chosen(Format, "format", format)
    if format in (Format.PEM, Format.DER) and not has_standard_files(scheme):
        raise InvalidInput(f"{scheme.name} has no standard {format.upper()} key files; its keys are raw or hex")
    return format


def encode_plain(data: bytes, format: Format) -> bytes:
    return f"{data.hex()}\n".encode() if format == Format.HEX else data


def _armoured(der: bytes, format: Format, label: str) -> bytes:
    return bytes(pem.armor(label, der)) if format == Format.PEM else der


def on_core(core: SchemeSession, scheme: Scheme) -> SchemeOnCore:
    return core.kem(scheme) if scheme.kind == "kem" else core.signer(scheme)


@dataclass(frozen=True)
class PublicKey:
    """Here and in secret keys, `prehash` is set if the key's file marks it as for signing with that pre-hash."""

    scheme: Scheme
    public_key: bytes
    prehash: str | None = field(default=None, kw_only=True)

    def encode(self, format: Format | None = None) -> bytes:
        """The key's file: by default PEM, or raw for a scheme without standard files."""
        format = choose_format(self.scheme, format)
        # The length tells a secret key that was given by mistake, which must not be published.
        key = bytes(checked_bytes(f"the {self.scheme.name} public key", self.public_key, self.scheme.public_key_size))
        if format in (Format.RAW, Format.HEX):
            return encode_plain(key, format)
        return _armoured(_der.encode_public_key(self.scheme.name, self.prehash, key), format, "PUBLIC KEY")


@dataclass(frozen=True)
class KeyPair:
    """Keys that are known to agree, as the bytes that `Kem` and `Signer` take."""

    scheme: Scheme
    public_key: bytes
    secret_key: bytes = field(repr=False)
    seed: bytes | None = field(default=None, repr=False)
    prehash: str | None = field(default=None, kw_only=True)

    @classmethod
    def generate(cls, core: SchemeSession, scheme: Scheme | str, seed: Bytes | None = None) -> Self:
        scheme = any_scheme(scheme)
        seed = os.urandom(scheme.keygen_seed_size) if seed is None else seed
        public_key, secret_key = on_core(core, scheme).keygen(seed)
        return cls(scheme, public_key, secret_key, bytes(seed))

    def encode_public_key(self, format: Format | None = None) -> bytes:
        """The public key's file, as from `PublicKey.encode`."""
        return PublicKey(self.scheme, self.public_key, prehash=self.prehash).encode(format)

    def encode_secret_key(self, format: Format | None = None, form: SecretForm | None = None) -> bytes:
        """The secret key's file. By default PEM and DER hold the seed, if it is known, and raw and hex the rest."""
        format = choose_format(self.scheme, format)
        plain = format in (Format.RAW, Format.HEX)
        has_seed = self.seed is not None and has_seed_form(self.scheme)
        default = SecretForm.SEED if has_seed and not plain else SecretForm.EXPANDED
        form = _chosen(SecretForm, "form of secret key", form or default)
        parts = {}
        if form != SecretForm.EXPANDED:
            if not has_seed_form(self.scheme):
                raise InvalidInput(f"a {self.scheme.name} secret key has only the expanded form")
            if self.seed is None:
                raise InvalidInput("this key's seed is not known, so it has only the expanded form")
            parts["seed"] = self.seed
        if form != SecretForm.SEED:
            parts["expanded"] = self.secret_key
        if not plain:
            return _armoured(_der.encode_secret_key(self.scheme.name, self.prehash, parts), format, "PRIVATE KEY")
        if form == SecretForm.BOTH:
            raise InvalidInput("only PEM and DER can hold both the seed and the expanded key")
        return encode_plain(parts[form], format)


@dataclass(frozen=True)
class SecretKey:
    """A secret key as its file gives it: a seed, an expanded key or both, and perhaps the public key. Unchecked."""

    scheme: Scheme
    seed: bytes | None = field(default=None, repr=False)
    expanded: bytes | None = field(default=None, repr=False)
    public_key: bytes | None = None
    prehash: str | None = field(default=None, kw_only=True)

    def check(self, core: SchemeSession) -> KeyPair:
        """Works out the key pair on the core. Raises InvalidInput if the key's parts disagree."""
        if self.seed is not None:
            pair = KeyPair.generate(core, self.scheme, self.seed)
            if self.expanded is not None and not hmac.compare_digest(self.expanded, pair.secret_key):
                raise InvalidInput("the key's parts disagree: its expanded key does not come from its seed")
        elif self.expanded is not None:
            pair = KeyPair(self.scheme, on_core(core, self.scheme).public_key(self.expanded), self.expanded)
        else:
            raise InvalidInput("a secret key needs a seed or an expanded key")
        if self.public_key not in (None, pair.public_key):
            raise InvalidInput("the key's parts disagree: its public key does not come from its secret key")
        return replace(pair, prehash=self.prehash)
