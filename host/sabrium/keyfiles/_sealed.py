"""A sealed key's file. Only the core that sealed it can tell whether it is genuine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from asn1crypto import pem

from sabrium._errors import InvalidInput
from sabrium._schemes import sealing
from sabrium._schemes.catalogue import Scheme

from ._keys import Format, choose_format, encode_plain
from ._lengths import purpose_of

PEM_LABEL = "SABRIUM SEALED KEY"

_BY_CODE = {code: scheme for scheme, code in sealing.CODES.items()}


@dataclass(frozen=True)
class SealedKey:
    scheme: Scheme
    sealed_bytes: bytes
    prehash: ClassVar[None] = None  # it is never marked for one

    def encode(self, format: Format | None = None) -> bytes:
        """The key's file: PEM by default, raw or hex."""
        format = sealed_format(self.scheme, format)
        plain = format != Format.PEM
        return encode_plain(self.sealed_bytes, format) if plain else bytes(pem.armor(PEM_LABEL, self.sealed_bytes))


def sealed_format(scheme: Scheme, asked: Format | None) -> Format:
    sealing.require_sealable(scheme)
    if (format := choose_format(scheme, asked)) == Format.DER:
        raise InvalidInput("a sealed key has no DER; choose pem, raw or hex")
    return format


def is_sealed(data: bytes) -> bool:
    return data.startswith(sealing.MAGIC)


def sealed_key_in(data: bytes, candidates: Sequence[Scheme]) -> SealedKey:
    if len(data) < sealing.HEADER.size:
        raise InvalidInput("the sealed key is truncated: it ends inside its header")
    _, version, code = sealing.HEADER.unpack_from(data)
    if version != sealing.VERSION:
        raise InvalidInput(f"the sealed key has format version {version}, and this Sabrium reads {sealing.VERSION}")
    if (scheme := _BY_CODE.get(code)) is None:
        raise InvalidInput(f"the sealed key is damaged, or of a scheme that this Sabrium does not know ({code:#06x})")
    if len(data) != (size := sealing.sealed_size(scheme)):
        fault = "is truncated" if len(data) < size else "has bytes after its end"
        raise InvalidInput(f"the sealed key {fault}: it has {len(data):,} bytes, and one of {scheme.name} has {size}")
    if scheme not in candidates:
        raise InvalidInput(f"it is a sealed key for {scheme.name}, not for {purpose_of(candidates)}")
    return SealedKey(scheme, data)
