"""Seeded random cases, with PQClean's results. Each depends only on its own seed and number."""

from collections.abc import Sequence
from random import Random

from sabrium._schemes.catalogue import ALL_SCHEMES

from . import pqclean
from .malformed import DAMAGES, Damage, flip
from .operations import Case, Inputs, draws

_CORRUPTED_SHARE = 0.25
_DETERMINISTIC_SHARE = 0.25
_SHAKE256_RATE = 136
_HINT_BYTES_AT_LEAST = 61


def random_case(scheme: str, operation: str, seed: int, number: int) -> Case:
    random = Random(f"{seed}/{scheme}/{operation}/{number}")
    inputs = _honest_inputs(scheme, operation, random)
    if damages := damages_of(scheme, operation):
        inputs = damages[number % len(damages)](inputs, random)
    elif operation in ("decaps", "verify") and random.random() < _CORRUPTED_SHARE:
        inputs = _corrupt(inputs, random) if operation == "verify" else {**inputs, "ct": flip(inputs["ct"], random)}
    return Case(scheme, operation, str(number), inputs, pqclean.perform(scheme, operation, inputs))


def damages_of(scheme: str, operation: str) -> Sequence[Damage]:
    return DAMAGES.get(ALL_SCHEMES[scheme].family, {}).get(operation, ())


def _honest_inputs(scheme: str, operation: str, random: Random) -> Inputs:
    key_seed = random.randbytes(sum(draws(scheme, "keygen")))
    if operation == "keygen":
        return {"seed": key_seed}
    keys = pqclean.outputs(scheme, "keygen", seed=key_seed)
    if operation in ("encaps", "decaps"):
        encaps = {"pk": keys["pk"], "seed": random.randbytes(sum(draws(scheme, "encaps")))}
        if operation == "encaps":
            return encaps
        return {"sk": keys["sk"], "ct": pqclean.outputs(scheme, "encaps", **encaps)["ct"]}
    signed, secrets = {"message": _message(random)}, {"sk": keys["sk"]}
    traits = ALL_SCHEMES[scheme]._traits
    if "context string" in traits.interfaces:
        signed["context"] = _context(random)
    if size := sum(draws(scheme, "sign")):
        default = keys["pk"][:size] if traits.public_seed_is_default else bytes(size)
        secrets["seed"] = default if random.random() < _DETERMINISTIC_SHARE else random.randbytes(size)
    if operation == "sign":
        return secrets | signed
    return {"pk": keys["pk"], **signed, **pqclean.outputs(scheme, "sign", **secrets, **signed)}


def _message(random: Random) -> bytes:
    """Mostly within three blocks of the hash, and now and then many times the message queue."""
    return random.randbytes(random.randrange(3 * _SHAKE256_RATE if random.random() < 0.9 else 4096))


def _context(random: Random) -> bytes:
    lengths = (0, random.randint(1, 16), random.randint(17, 254), 255)
    return random.randbytes(random.choices(lengths, weights=(3, 4, 2, 1))[0])


def _corrupt(verify: Inputs, random: Random) -> Inputs:
    """One wrong bit. The hints are a small part of a signature but have the most rules, so they get their own share."""
    signature = verify["signature"]
    changes = [(name, flip(value, random) if value else b"\0") for name, value in verify.items()]
    changes.append(("signature", signature[:-_HINT_BYTES_AT_LEAST] + flip(signature[-_HINT_BYTES_AT_LEAST:], random)))
    name, value = random.choice(changes)
    return {**verify, name: value}
