"""The test cases of ML-DSA (FIPS 204) and SLH-DSA (FIPS 205) as tasks for the core."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from sabrium._schemes.catalogue import ALL_SCHEMES, Scheme
from sabrium._schemes.families import Family
from sabrium._schemes.framing import LONGEST_CONTEXT, MU_SIZE
from sabrium._schemes.prehash import PREHASHES
from sabrium._schemes.session import SchemeSession

from .fields import Fields, Unsupported
from .tasks import VERDICT, Seed, Task, expanded_key, is_seeded


@dataclass(frozen=True)
class Algorithm:
    """A family, and ACVP's names for its randomness."""

    family: Family
    key_seeds: tuple[str, ...]  # equal parts of the seed
    signing_seed: str


ML_DSA = Algorithm("ml-dsa", ("seed",), "rnd")
SLH_DSA = Algorithm("slh-dsa", ("skSeed", "skPrf", "pkSeed"), "additionalRandomness")


@dataclass(frozen=True)
class _Signed:
    """What a signature covers, and the interface that takes it."""

    interface: Literal["pure", "pre-hash", "internal", "external mu"]
    data: bytes
    context: bytes = b""
    prehash: str | None = None


def key_generation(algorithm: Algorithm, case: Fields) -> Task:
    scheme = _scheme(algorithm, case)
    return Task("key generation", ("pk", "sk"), partial(_generate, scheme, _key_seed(algorithm, scheme, case)))


def signing(algorithm: Algorithm, case: Fields) -> Task:
    scheme, signed = _scheme(algorithm, case), _signed(case)
    if len(signed.context) > LONGEST_CONTEXT:
        raise case.error(f"context may have {LONGEST_CONTEXT} bytes, not {len(signed.context):,}")
    seeded, deterministic = is_seeded(case, "sk", *algorithm.key_seeds), case.get("deterministic", bool)
    key = Seed(_key_seed(algorithm, scheme, case)) if seeded else case.hex("sk", scheme.secret_key_size)
    rnd = None if deterministic else case.hex(algorithm.signing_seed, scheme.sign_seed_size)
    description = f"{signed.interface}, {'deterministic' if deterministic else 'hedged'}{', from a seed' * seeded}"
    return Task(description, ("signature",), partial(_sign, scheme, key, signed, rnd))


def verification(algorithm: Algorithm, case: Fields) -> Task:
    scheme, signed = _scheme(algorithm, case), _signed(case)
    return Task(signed.interface, (VERDICT,), partial(_verify, scheme, case.hex("pk"), signed, case.hex("signature")))


def _scheme(algorithm: Algorithm, case: Fields) -> Scheme:
    case.choice("testType", "AFT", default="AFT")
    names = [name for name, scheme in ALL_SCHEMES.items() if scheme.family == algorithm.family]
    return ALL_SCHEMES[case.choice("parameterSet", *names)]


def _key_seed(algorithm: Algorithm, scheme: Scheme, case: Fields) -> bytes:
    return b"".join(case.hex(name, scheme.keygen_seed_size // len(algorithm.key_seeds)) for name in algorithm.key_seeds)


def _signed(case: Fields) -> _Signed:
    # Vector sets from before ACVP had an external interface name none.
    unnamed = None if any(name in case for name in ("context", "preHash", "hashAlg")) else "internal"
    if case.choice("signatureInterface", "external", "internal", default=unnamed) == "internal":
        if case.get("externalMu", bool, False):
            return _Signed("external mu", case.hex("mu", MU_SIZE))
        return _Signed("internal", _whole_bytes(case, "message"))
    message, context = _whole_bytes(case, "message"), _whole_bytes(case, "context", default="")
    if case.choice("preHash", "pure", "preHash") == "pure":
        return _Signed("pure", message, context)
    return _Signed("pre-hash", message, context, case.choice("hashAlg", *PREHASHES))


def _whole_bytes(case: Fields, name: str, default: str | None = None) -> bytes:
    """A bit string, whose length in bits may be given beside it."""
    length = f"{name}Length"
    if length not in case:
        return case.hex(name, default=default)
    size, odd_bits = divmod(case.get(length, int), 8)
    if odd_bits:
        raise Unsupported(f"a {name} that is not a whole number of bytes is not supported")
    data = case.hex(name, default=default)
    if len(data) != size:
        raise case.error(f"{length} is {8 * size:,} bits, but {name} has {8 * len(data):,}")
    return data


def _generate(scheme: Scheme, seed: bytes, core: SchemeSession) -> tuple[bytes, bytes]:
    return core.signer(scheme.name).keygen(seed)


def _sign(scheme: Scheme, key: bytes | Seed, signed: _Signed, rnd: bytes | None, core: SchemeSession) -> tuple[bytes]:
    signer = core.signer(scheme.name)
    sk = expanded_key(key, signer)
    if signed.interface == "external mu":
        return (signer.sign_mu(sk, signed.data, rnd, deterministic=rnd is None),)
    if signed.interface == "internal":
        return (signer.sign_internal(sk, signed.data, rnd, deterministic=rnd is None),)
    return (signer.sign(sk, signed.data, signed.context, rnd, prehash=signed.prehash, deterministic=rnd is None),)


def _verify(scheme: Scheme, pk: bytes, signed: _Signed, signature: bytes, core: SchemeSession) -> tuple[bool]:
    # To the library these are a caller's mistakes. To ACVP they are signatures that must not be accepted.
    if len(pk) != scheme.public_key_size or len(signed.context) > LONGEST_CONTEXT:
        return (False,)
    signer = core.signer(scheme.name)
    if signed.interface == "external mu":
        return (signer.verify_mu(pk, signed.data, signature),)
    if signed.interface == "internal":
        return (signer.verify_internal(pk, signed.data, signature),)
    return (signer.verify(pk, signed.data, signature, signed.context, prehash=signed.prehash),)
