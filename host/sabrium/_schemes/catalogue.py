"""The parameter sets that the shipped programs implement."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from sabrium._arguments import bare_name
from sabrium._errors import InvalidInput
from sabrium_compiler.isa._tables import BASE

Kind = Literal["kem", "signature"]
Family = Literal["saber", "dilithium", "ml-kem", "ml-dsa"]


@dataclass(frozen=True)
class Scheme:
    """A parameter set. `level` is its NIST security category. Sizes are in bytes, and 0 where they do not apply.

    `features` are the least that a core needs to run it.
    """

    name: str
    kind: Kind
    family: Family
    level: int
    public_key_size: int
    secret_key_size: int
    keygen_seed_size: int
    ciphertext_size: int = 0
    shared_secret_size: int = 0
    encaps_seed_size: int = 0
    signature_size: int = 0
    sign_seed_size: int = 0
    features: frozenset[str] = BASE


def _kem(name: str, family: Family, level: int, pk: int, sk: int, ct: int) -> Scheme:
    seed = 96 if family == "saber" else 64
    return Scheme(
        name, "kem", family, level, pk, sk, seed, ciphertext_size=ct, shared_secret_size=32, encaps_seed_size=32
    )


def _signature(name: str, family: Family, level: int, pk: int, sk: int, signature: int) -> Scheme:
    seed = 32 if family == "ml-dsa" else 0
    return Scheme(name, "signature", family, level, pk, sk, 32, signature_size=signature, sign_seed_size=seed)


SCHEMES: Mapping[str, Scheme] = MappingProxyType(
    {
        scheme.name: scheme
        for scheme in (
            _kem("lightsaber", "saber", 1, pk=672, sk=1568, ct=736),
            _kem("saber", "saber", 3, pk=992, sk=2304, ct=1088),
            _kem("firesaber", "saber", 5, pk=1312, sk=3040, ct=1472),
            _signature("dilithium2", "dilithium", 2, pk=1312, sk=2528, signature=2420),
            _signature("dilithium3", "dilithium", 3, pk=1952, sk=4000, signature=3293),
            _signature("dilithium5", "dilithium", 5, pk=2592, sk=4864, signature=4595),
            _kem("ml-kem-512", "ml-kem", 1, pk=800, sk=1632, ct=768),
            _kem("ml-kem-768", "ml-kem", 3, pk=1184, sk=2400, ct=1088),
            _kem("ml-kem-1024", "ml-kem", 5, pk=1568, sk=3168, ct=1568),
            _signature("ml-dsa-44", "ml-dsa", 2, pk=1312, sk=2560, signature=2420),
            _signature("ml-dsa-65", "ml-dsa", 3, pk=1952, sk=4032, signature=3309),
            _signature("ml-dsa-87", "ml-dsa", 5, pk=2592, sk=4896, signature=4627),
        )
    }
)

_BY_BARE_NAME = {bare_name(name): scheme for name, scheme in SCHEMES.items()}
_NOUNS = {"kem": "KEM", "signature": "signature scheme"}


def known_scheme(name: object) -> Scheme | None:
    """Wherever a scheme is named, one of SCHEMES will do as well."""
    if isinstance(name, Scheme):
        return name if name in SCHEMES.values() else None
    return _BY_BARE_NAME.get(bare_name(name)) if isinstance(name, str) else None


def any_scheme(name: object) -> Scheme:
    if scheme := known_scheme(name):
        return scheme
    raise InvalidInput(f"there is no scheme named {name!r}; choose from {', '.join(SCHEMES)}")


def find_scheme(name: object, kind: Kind) -> Scheme:
    scheme = known_scheme(name)
    if scheme and scheme.kind == kind:
        return scheme
    choices = ", ".join(other.name for other in SCHEMES.values() if other.kind == kind)
    problem = f"{scheme.name} is not a {_NOUNS[kind]}" if scheme else f"there is no {_NOUNS[kind]} named {name!r}"
    raise InvalidInput(f"{problem}; choose from {choices}")
