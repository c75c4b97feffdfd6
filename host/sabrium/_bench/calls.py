"""One operation of a benchmark's case, as a call that makes a single run."""

from collections.abc import Callable

from sabrium._schemes.catalogue import ALL_SCHEMES
from sabrium._schemes.session import SchemeSession
from sabrium.keyfiles._keys import on_core

from .cases import Case

Call = Callable[[SchemeSession], object]


def prepared_call(core: SchemeSession, case: Case, operation: str) -> Call:
    """First runs on `core` the operations that make this one's inputs. The call may then be made on any session."""
    scheme, (key_seed, data), seed = ALL_SCHEMES[case.scheme], case.inputs(), case.signing_seed()
    if "keygen" not in scheme.operations:
        pk, signature = case.recorded()
        return lambda on: on.signer(scheme).verify(pk, data, signature)
    if operation == "keygen":
        return lambda on: on_core(on, scheme).keygen(key_seed)
    pk, sk = on_core(core, scheme).keygen(key_seed)
    if operation == "pubkey":
        return lambda on: on_core(on, scheme).public_key(sk)
    if operation == "encaps":
        return lambda on: on.kem(scheme).encaps(pk, data)
    if operation == "decaps":
        ct, _ = core.kem(scheme).encaps(pk, data)
        return lambda on: on.kem(scheme).decaps(sk, ct)
    if operation == "verify":
        signature = core.signer(scheme).sign(sk, data, seed=seed)
        return lambda on: on.signer(scheme).verify(pk, data, signature)
    if scheme._traits.randomises_first:  # the second run is nearly all of it
        return lambda on: on.signer(scheme)._run("sign", {"sk": sk, "r": seed}, data)
    return lambda on: on.signer(scheme).sign(sk, data, seed=seed)
