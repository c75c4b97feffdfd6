"""ML-KEM's test cases (FIPS 203) as tasks for the core."""

from collections.abc import Callable
from functools import partial

from sabrium import SCHEMES, Core, InvalidInput, Scheme

from .fields import Fields
from .tasks import VERDICT, Task

_SEED_SIZE = 32


def key_generation(case: Fields) -> Task:
    scheme = _scheme(case)
    seed = case.hex("d", _SEED_SIZE) + case.hex("z", _SEED_SIZE)
    return Task("key generation", ("ek", "dk"), partial(_generate, scheme, seed))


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
    case.choice("keyFormat", "expanded", "none", default="expanded")
    if function == "decapsulation":
        dk, c = case.hex("dk", scheme.secret_key_size), case.hex("c", scheme.ciphertext_size)
        return Task(function, ("k",), partial(_decapsulate, scheme, dk, c))
    # Decapsulation makes just the checks of FIPS 203. Deriving the public key makes more, and would refuse more keys.
    check = partial(_decapsulate, scheme, case.hex("dk"), bytes(scheme.ciphertext_size))
    return Task("decapsulation key check", (VERDICT,), partial(_takes_key, check))


def _scheme(case: Fields) -> Scheme:
    case.choice("testType", "AFT", "VAL", default="AFT")
    return SCHEMES[case.choice("parameterSet", "ml-kem-512", "ml-kem-768", "ml-kem-1024")]


def _generate(scheme: Scheme, seed: bytes, core: Core) -> tuple[bytes, bytes]:
    return core.kem(scheme.name).keygen(seed)


def _encapsulate(scheme: Scheme, ek: bytes, m: bytes, core: Core) -> tuple[bytes, bytes]:
    return core.kem(scheme.name).encaps(ek, m)


def _decapsulate(scheme: Scheme, dk: bytes, c: bytes, core: Core) -> tuple[bytes]:
    return (core.kem(scheme.name).decaps(dk, c),)


def _takes_key(operation: Callable[[Core], object], core: Core) -> tuple[bool]:
    try:
        operation(core)
    except InvalidInput:
        return (False,)
    return (True,)
