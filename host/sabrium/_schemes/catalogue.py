"""The parameter sets that the shipped programs implement."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Literal

from sabrium._arguments import bare_name, quoted
from sabrium._errors import InvalidInput
from sabrium_compiler import Target
from sabrium_compiler.isa._tables import BASE, foundation

from .families import FAMILIES, Family, Traits

Kind = Literal["kem", "signature"]

_INDEXED = BASE | {"indexing"}
_ANY_RING = _INDEXED | {"rings", "items"}


@dataclass(frozen=True)
class Scheme:
    """A parameter set. `level` is its NIST security category. Sizes are in bytes, and 0 where they do not apply.

    `features` are the least that a core needs to run it, though the small machine also runs LightSaber and Saber.
    `defines` are its programs' -D options.
    Falcon's signatures vary in length, up to `signature_size`.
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
    defines: tuple[tuple[str, int], ...] = ()
    # For a scheme without pubkey.sasm: where its secret key holds the public key.
    _public_key_offset: int | None = field(default=None, repr=False)
    _fits_small_machine: bool = field(default=False, repr=False)

    @property
    def operations(self) -> tuple[str, ...]:
        """Those of keygen, encaps, decaps, sign and verify that a core performs."""
        return self._traits.operations

    @property
    def _traits(self) -> Traits:
        return FAMILIES[self.family]

    def _features_on(self, target: Target) -> frozenset[str]:
        return foundation(target.features) if self._fits_small_machine else self.features


def _kem(name: str, family: Family, level: int, pk: int, sk: int, ct: int, seed: int) -> Scheme:
    sizes = Scheme(name, "kem", family, level, pk, sk, seed, ct, shared_secret_size=32, encaps_seed_size=32)
    return replace(sizes, defines=(("LEVEL", level),))


def _dilithium(name: str, level: int, pk: int, sk: int, signature: int) -> Scheme:
    sizes = Scheme(name, "signature", "dilithium", level, pk, sk, 32, signature_size=signature)
    return replace(sizes, defines=(("LEVEL", level),))


def _ml_dsa(name: str, level: int, pk: int, sk: int, signature: int) -> Scheme:
    round_3 = _dilithium(name, level, pk, sk, signature)
    return replace(round_3, family="ml-dsa", sign_seed_size=32, defines=(*round_3.defines, ("ML_DSA", 1)))


def _newhope(n: int, level: int, pk: int, sk: int, ct: int) -> Scheme:
    sizes = _kem(f"newhope-{n}", "newhope", level, pk, sk, ct, seed=64)
    return replace(sizes, features=_ANY_RING, defines=(("N", n),), _public_key_offset=14 * n // 8)


def _frodokem(n: int, level: int, pk: int, sk: int, ct: int, ss: int) -> Scheme:
    sizes = _kem(f"frodokem-{n}-shake", "frodokem", level, pk, sk, ct, seed=2 * ss + 16)
    sizes = replace(sizes, shared_secret_size=ss, encaps_seed_size=ss)
    return replace(sizes, features=_ANY_RING, defines=(("N", n),), _public_key_offset=ss)


def _falcon(n: int, level: int, pk: int, sk: int, signature: int) -> Scheme:
    sizes = Scheme(f"falcon-{n}", "signature", "falcon", level, pk, sk, 0, signature_size=signature)
    return replace(sizes, features=_ANY_RING, defines=(("N", n),))


def _slh_dsa(bits: int, variant: Literal["s", "f"], level: int, signature: int) -> Scheme:
    name, n, defines = f"slh-dsa-shake-{bits}{variant}", bits // 8, (("BITS", bits), ("FAST", int(variant == "f")))
    sizes = Scheme(name, "signature", "slh-dsa", level, 2 * n, 4 * n, 3 * n, signature_size=signature, sign_seed_size=n)
    return replace(sizes, features=_INDEXED | {"items"}, defines=defines, _public_key_offset=2 * n)


def _by_name(*schemes: Scheme) -> Mapping[str, Scheme]:
    return MappingProxyType({scheme.name: scheme for scheme in schemes})


# Those that every build with `base` runs.
SCHEMES = _by_name(
    replace(_kem("lightsaber", "saber", 1, pk=672, sk=1568, ct=736, seed=96), _fits_small_machine=True),
    replace(_kem("saber", "saber", 3, pk=992, sk=2304, ct=1088, seed=96), _fits_small_machine=True),
    _kem("firesaber", "saber", 5, pk=1312, sk=3040, ct=1472, seed=96),
    _dilithium("dilithium2", 2, pk=1312, sk=2528, signature=2420),
    _dilithium("dilithium3", 3, pk=1952, sk=4000, signature=3293),
    _dilithium("dilithium5", 5, pk=2592, sk=4864, signature=4595),
    _kem("ml-kem-512", "ml-kem", 1, pk=800, sk=1632, ct=768, seed=64),
    _kem("ml-kem-768", "ml-kem", 3, pk=1184, sk=2400, ct=1088, seed=64),
    _kem("ml-kem-1024", "ml-kem", 5, pk=1568, sk=3168, ct=1568, seed=64),
    _ml_dsa("ml-dsa-44", 2, pk=1312, sk=2560, signature=2420),
    _ml_dsa("ml-dsa-65", 3, pk=1952, sk=4032, signature=3309),
    _ml_dsa("ml-dsa-87", 5, pk=2592, sk=4896, signature=4627),
)
ALL_SCHEMES = _by_name(
    *SCHEMES.values(),
    _newhope(512, 1, pk=928, sk=1888, ct=1120),
    _newhope(1024, 5, pk=1824, sk=3680, ct=2208),
    _frodokem(640, 1, pk=9616, sk=19888, ct=9720, ss=16),
    _frodokem(976, 3, pk=15632, sk=31296, ct=15744, ss=24),
    _frodokem(1344, 5, pk=21520, sk=43088, ct=21632, ss=32),
    _falcon(512, 1, pk=897, sk=1281, signature=752),
    _falcon(1024, 5, pk=1793, sk=2305, signature=1462),
    _slh_dsa(128, "s", 1, signature=7856),
    _slh_dsa(128, "f", 1, signature=17088),
    _slh_dsa(192, "s", 3, signature=16224),
    _slh_dsa(192, "f", 3, signature=35664),
    _slh_dsa(256, "s", 5, signature=29792),
    _slh_dsa(256, "f", 5, signature=49856),
)

_BY_BARE_NAME = {bare_name(name): scheme for name, scheme in ALL_SCHEMES.items()}
_NOUNS = {"kem": "KEM", "signature": "signature scheme"}


def schemes_of(target: Target) -> Mapping[str, Scheme]:
    return _by_name(*(scheme for scheme in ALL_SCHEMES.values() if scheme._features_on(target) <= target.features))


def require_scheme(target: Target, scheme: Scheme) -> None:
    """Raises MissingFeature, which names a build that would serve."""
    target.require(scheme._features_on(target), scheme.name)


def known_scheme(name: object) -> Scheme | None:
    """Wherever a scheme is named, a Scheme of the catalogue will do as well."""
    if isinstance(name, Scheme):
        return name if name in ALL_SCHEMES.values() else None
    return _BY_BARE_NAME.get(bare_name(name)) if isinstance(name, str) else None


def any_scheme(name: object) -> Scheme:
    if scheme := known_scheme(name):
        return scheme
    raise InvalidInput(f"there is no scheme named {quoted(name)}; choose from {', '.join(ALL_SCHEMES)}")


def find_scheme(name: object, kind: Kind, among: Mapping[str, Scheme] = ALL_SCHEMES) -> Scheme:
    scheme = known_scheme(name)
    if scheme and scheme.kind == kind and scheme.name in among:
        return scheme
    choices = ", ".join(other.name for other in among.values() if other.kind == kind)
    if scheme is None:
        problem = f"there is no {_NOUNS[kind]} named {quoted(name)}"
    else:
        problem = (
            f"{scheme.name} cannot be used here" if scheme.kind == kind else f"{scheme.name} is not a {_NOUNS[kind]}"
        )
    raise InvalidInput(f"{problem}; choose from {choices}")
