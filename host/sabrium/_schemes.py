"""The parameter sets that the shipped programs implement."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from ._errors import InvalidInput

Kind = Literal["kem", "signature"]


@dataclass(frozen=True)
class Scheme:
    """A parameter set. Its programs are programs/<family>/*.sasm at LEVEL = level. Sizes are in bytes, or 0 if moot."""

    name: str
    kind: Kind
    family: str
    level: int
    public_key_size: int
    secret_key_size: int
    keygen_seed_size: int
    ciphertext_size: int = 0
    shared_secret_size: int = 0
    encaps_seed_size: int = 0
    signature_size: int = 0


def _saber(name: str, level: int, pk: int, sk: int, ct: int) -> Scheme:
    return Scheme(
        name, "kem", "saber", level, pk, sk, 96, ciphertext_size=ct, shared_secret_size=32, encaps_seed_size=32
    )


def _dilithium(level: int, pk: int, sk: int, signature: int) -> Scheme:
    return Scheme(f"dilithium{level}", "signature", "dilithium", level, pk, sk, 32, signature_size=signature)


SCHEMES: Mapping[str, Scheme] = MappingProxyType(
    {
        scheme.name: scheme
        for scheme in (
            _saber("lightsaber", 1, pk=672, sk=1568, ct=736),
            _saber("saber", 3, pk=992, sk=2304, ct=1088),
            _saber("firesaber", 5, pk=1312, sk=3040, ct=1472),
            _dilithium(2, pk=1312, sk=2528, signature=2420),
            _dilithium(3, pk=1952, sk=4000, signature=3293),
            _dilithium(5, pk=2592, sk=4864, signature=4595),
        )
    }
)

_NOUNS = {"kem": "KEM", "signature": "signature scheme"}


def find_scheme(name: object, kind: Kind) -> Scheme:
    scheme = SCHEMES.get(name.lower()) if isinstance(name, str) else None
    if scheme and scheme.kind == kind:
        return scheme
    choices = ", ".join(other.name for other in SCHEMES.values() if other.kind == kind)
    problem = f"{scheme.name} is not a {_NOUNS[kind]}" if scheme else f"there is no {_NOUNS[kind]} named {name!r}"
    raise InvalidInput(f"{problem}; choose from {choices}")
