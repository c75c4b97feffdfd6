"""A case of key generation, taken through the vault and on to the key's use, against PQClean."""

from collections.abc import Iterator

import sabrium
from sabrium._schemes.catalogue import ALL_SCHEMES
from sabrium._schemes.sealing import CODES
from sabrium_compiler.isa._tables import VAULT

from . import pqclean
from .operations import Case, is_kem


def sealed_mismatches(core: sabrium.Core, case: Case) -> Iterator[str]:
    """Nothing is run for another case, or on a core without a vault."""
    if VAULT not in core.target.features or case.operation != "keygen" or ALL_SCHEMES[case.scheme] not in CODES:
        return
    with core.generate_key(case.scheme, seed=case.inputs["seed"], sealed=True) as imported:
        sealed = imported.sealed_bytes()
    key = core.load_key(sealed)
    assert isinstance(key, sabrium.PrivateKey)
    with key:
        pk, data = key.public_key().public_bytes_raw(), sealed[-32:]
        if pk != case.expected["pk"]:
            yield "the sealed key has another public key"
        elif is_kem(case.scheme):
            sent = pqclean.outputs(case.scheme, "encaps", pk=pk, seed=data)
            if key.decapsulate(sent["ct"]) != sent["ss"]:
                yield "the sealed key decapsulates another secret"
        else:
            signed = {"pk": pk, "message": data, "signature": key.sign(data)}
            if pqclean.perform(case.scheme, "verify", signed) != {"valid": True}:
                yield "the sealed key's signature is not valid"
