"""The oracle for SLH-DSA: pycryptodome, with its randomness taken from a seed."""

import io

from Crypto.PublicKey import SLHDSA
from Crypto.Signature import slhdsa

from sabrium import Scheme

from ._pqclean_build import OracleError
from .operations import Inputs, Results


def perform(scheme: Scheme, operation: str, inputs: Inputs) -> Results:
    """To sign deterministically, give PK.seed as the seed."""
    try:
        return _OPERATIONS[operation](scheme, inputs)
    except ValueError as error:
        raise OracleError(f"{scheme.name}: {error}") from None


def parameter_set(scheme: Scheme) -> SLHDSA.ParamSet:
    return SLHDSA.ParamSet(scheme.name[:-1].upper() + scheme.name[-1])


def _keygen(scheme: Scheme, inputs: Inputs) -> Results:
    key = SLHDSA.generate(param_set=parameter_set(scheme), randfunc=_seed(inputs, scheme.keygen_seed_size).read)
    return {"pk": key.pk, "sk": key.sk}


def _sign(scheme: Scheme, inputs: Inputs) -> Results:
    key = SLHDSA.construct(param_set=parameter_set(scheme), sk=inputs["sk"])
    signer = slhdsa.new(key, context=inputs.get("context"), randfunc=_seed(inputs, scheme.sign_seed_size).read)
    return {"signature": signer.sign(inputs["message"])}


def _verify(scheme: Scheme, inputs: Inputs) -> Results:
    key = SLHDSA.construct(param_set=parameter_set(scheme), pk=inputs["pk"])
    verifier = slhdsa.new(key, context=inputs.get("context"))
    try:
        verifier.verify(inputs["message"], inputs["signature"])
    except ValueError:
        return {"valid": False}
    return {"valid": True}


def _seed(inputs: Inputs, size: int) -> io.BytesIO:
    if (given := len(inputs.get("seed", b""))) != size:
        raise ValueError(f"it draws {size} random bytes, but the seed has {given}")
    return io.BytesIO(inputs["seed"])


_OPERATIONS = {"keygen": _keygen, "sign": _sign, "verify": _verify}
