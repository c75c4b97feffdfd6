"""Seeded random cases, with PQClean's results. Each depends only on its own seed and number."""

from random import Random

import sabrium

from . import pqclean
from .operations import Case, Inputs

_CORRUPTED_SHARE = 0.25
_SHAKE256_RATE = 136
_HINT_BYTES_AT_LEAST = 61


def random_case(scheme: str, operation: str, seed: int, number: int) -> Case:
    inputs = _inputs(scheme, operation, Random(f"{seed}/{scheme}/{operation}/{number}"))
    return Case(scheme, operation, str(number), inputs, pqclean.perform(scheme, operation, inputs))


def _inputs(scheme: str, operation: str, random: Random) -> Inputs:
    key_seed = {"seed": random.randbytes(sabrium.SCHEMES[scheme].keygen_seed_size)}
    if operation == "keygen":
        return key_seed
    keys = _oracle(scheme, "keygen", key_seed)
    if operation in ("encaps", "decaps"):
        encaps = {"pk": keys["pk"], "seed": random.randbytes(32)}
        if operation == "encaps":
            return encaps
        ct = _oracle(scheme, "encaps", encaps)["ct"]
        return {"sk": keys["sk"], "ct": _flip(ct, random) if random.random() < _CORRUPTED_SHARE else ct}
    sign = {"sk": keys["sk"], "message": _message(random)}
    if operation == "sign":
        return sign
    verify = {"pk": keys["pk"], "message": sign["message"], **_oracle(scheme, "sign", sign)}
    return _corrupt(verify, random) if random.random() < _CORRUPTED_SHARE else verify


def _oracle(scheme: str, operation: str, inputs: Inputs) -> Inputs:
    return {name: bytes(value) for name, value in pqclean.perform(scheme, operation, inputs).items()}


def _message(random: Random) -> bytes:
    """Mostly within three blocks of the hash, and now and then many times the message queue."""
    return random.randbytes(random.randrange(3 * _SHAKE256_RATE if random.random() < 0.9 else 4096))


def _corrupt(verify: Inputs, random: Random) -> Inputs:
    """One wrong bit. The hints are a small part of a signature but have the most rules, so they get their own share."""
    signature = verify["signature"]
    name, value = random.choice(
        [
            ("signature", _flip(signature, random)),
            ("signature", signature[:-_HINT_BYTES_AT_LEAST] + _flip(signature[-_HINT_BYTES_AT_LEAST:], random)),
            ("pk", _flip(verify["pk"], random)),
            ("message", _flip(verify["message"], random) if verify["message"] else b"\0"),
        ]
    )
    return {**verify, name: value}


def _flip(data: bytes, random: Random) -> bytes:
    return (int.from_bytes(data) ^ 1 << random.randrange(8 * len(data))).to_bytes(len(data))
