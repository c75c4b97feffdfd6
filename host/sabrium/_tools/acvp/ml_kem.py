"""ML-KEM's test cases (FIPS 203) as tasks for the core."""

from collections.abc import Callable
from functools import partial

from sabrium._errors import InvalidInput
from sabrium._schemes.catalogue import SCHEMES, Scheme
from sabrium._schemes.session import SchemeSession

from .fields import Fields
from .tasks import VERDICT, Seed, Task, expanded_key, is_seeded

_SEED_SIZE = 32


def key_generation(case: Fields) -> Task:
    return Task("key generation", ("ek", "dk"), partial(_generate, _scheme(case), _seed(case)))


def encapsulation_or_decapsulation(case: Fields) -> Task:
    scheme = _scheme(case)
    function = case.choice(
        "function", "encapsulation", "decapsulation", "encapsulationKeyCheck", "decapsulationKeyCheck"
    )
    if function == "encapsulation":
        ek, m = case.hex("ek", scheme.public_key_size), case.hex("m", _SEED_SIZE)
        return Task(function, ("c", "k"), partial(_encapsulate, scheme, ek, m))
    if function == "encapsulationKeyCheck":
        trial = partial(_encapsulate, scheme, case.hex("ek"), bytes(_SEED_SIZE))
        return Task("encapsulation key check", (VERDICT,), partial(_takes_key, trial))
    seeded = is_seeded(case, "dk", "seed", "d", "z")
    if function == "decapsulation":
        key = Seed(_seed(case)) if seeded else case.hex("dk", scheme.secret_key_size)
        c = case.hex("c", scheme.ciphertext_size)
        return Task(function + ", from a seed" * seeded, ("k",), partial(_decapsulate, scheme, key, c))
    # Decapsulation makes just the checks of FIPS 203. Deriving the public key makes more, and would refuse more keys.
    key = Seed(_seed(case)) if seeded else case.hex("dk")
    check = partial(_decapsulate, scheme, key, bytes(scheme.ciphertext_size))
    return Task("decapsulation key check" + ", from a seed" * seeded, (VERDICT,), partial(_takes_key, check))


def _seed(case: Fields) -> bytes:
    """NIST's server sends `d` and `z`, and its specification has them joined as `seed`."""
    if "seed" not in case:
        return case.hex("d", _SEED_SIZE) + case.hex("z", _SEED_SIZE)
    seed = case.hex("seed", 2 * _SEED_SIZE)
    for name, half in {"d": seed[:_SEED_SIZE], "z": seed[_SEED_SIZE:]}.items():
        if name in case and case.hex(name) != half:
            raise case.error(f"{name} disagrees with seed")
    return seed


def _scheme(case: Fields) -> Scheme:
    case.choice("testType", "AFT", "VAL", default="AFT")
    return SCHEMES[case.choice("parameterSet", "ml-kem-512", "ml-kem-768", "ml-kem-1024")]


def _generate(scheme: Scheme, seed: bytes, core: SchemeSession) -> tuple[bytes, bytes]:
    return core.kem(scheme.name).keygen(seed)


def _encapsulate(scheme: Scheme, ek: bytes, m: bytes, core: SchemeSession) -> tuple[bytes, bytes]:
    return core.kem(scheme.name).encaps(ek, m)


def _decapsulate(scheme: Scheme, key: bytes | Seed, c: bytes, core: SchemeSession) -> tuple[bytes]:
    kem = core.kem(scheme.name)
    return (kem.decaps(expanded_key(key, kem), c),)


def _takes_key(operation: Callable[[SchemeSession], object], core: SchemeSession) -> tuple[bool]:
    try:
        operation(core)
    except InvalidInput:
        return (False,)
    return (True,)
