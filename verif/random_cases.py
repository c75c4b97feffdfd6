"""Seeded random cases, with PQClean's results. Each depends only on its own seed and number."""

from random import Random

import sabrium

from . import pqclean
from .operations import Case, Inputs

_CORRUPTED_SHARE = 0.25
_DETERMINISTIC_SHARE = 0.25
_SHAKE256_RATE = 136
_HINT_BYTES_AT_LEAST = 61


def random_case(scheme: str, operation: str, seed: int, number: int) -> Case:
    inputs = _inputs(scheme, operation, Random(f"{seed}/{scheme}/{operation}/{number}"))
    return Case(scheme, operation, str(number), inputs, pqclean.perform(scheme, operation, inputs))


def _inputs(scheme: str, operation: str, random: Random) -> Inputs:
    key_seed = random.randbytes(sabrium.SCHEMES[scheme].keygen_seed_size)
    if operation == "keygen":
        return {"seed": key_seed}
    keys = pqclean.outputs(scheme, "keygen", seed=key_seed)
    if operation in ("encaps", "decaps"):
        encaps = {"pk": keys["pk"], "seed": random.randbytes(32)}
        if operation == "encaps":
            return encaps
        ct = pqclean.outputs(scheme, "encaps", **encaps)["ct"]
        return {"sk": keys["sk"], "ct": _flip(ct, random) if random.random() < _CORRUPTED_SHARE else ct}
    signed, secrets = {"message": _message(random)}, {"sk": keys["sk"]}
    if sabrium.SCHEMES[scheme].family == "ml-dsa":
        signed["context"] = _context(random)
        secrets["seed"] = bytes(32) if random.random() < _DETERMINISTIC_SHARE else random.randbytes(32)
    if operation == "sign":
        return secrets | signed
    verify = {"pk": keys["pk"], **signed, **pqclean.outputs(scheme, "sign", **secrets, **signed)}
    return _corrupt(verify, random) if random.random() < _CORRUPTED_SHARE else verify


def _message(random: Random) -> bytes:
    """Mostly within three blocks of the hash, and now and then many times the message queue."""
    return random.randbytes(random.randrange(3 * _SHAKE256_RATE if random.random() < 0.9 else 4096))


def _context(random: Random) -> bytes:
    lengths = (0, random.randint(1, 16), random.randint(17, 254), 255)
    return random.randbytes(random.choices(lengths, weights=(3, 4, 2, 1))[0])


def _corrupt(verify: Inputs, random: Random) -> Inputs:
    """One wrong bit. The hints are a small part of a signature but have the most rules, so they get their own share."""
    signature = verify["signature"]
    changes = [(name, _flip(value, random) if value else b"\0") for name, value in verify.items()]
    changes.append(("signature", signature[:-_HINT_BYTES_AT_LEAST] + _flip(signature[-_HINT_BYTES_AT_LEAST:], random)))
    name, value = random.choice(changes)
    return {**verify, name: value}


def _flip(data: bytes, random: Random) -> bytes:
    return (int.from_bytes(data) ^ 1 << random.randrange(8 * len(data))).to_bytes(len(data))
