"""Run lattice cryptography on a Sabrium core.

with sabrium.open() as core:
    kem = core.kem("saber")
    pk, sk = kem.keygen()
    ct, ss = kem.encaps(pk)
    assert kem.decaps(sk, ct) == ss
"""

from sabrium_compiler import Error, MissingFeature

from ._backends import BACKENDS, BUILDS
from ._backends.protocol import Counters
from ._core import Core, open
from ._errors import BackendError, Fault, InvalidInput, Refused, Timeout
from ._schemes.catalogue import SCHEMES, Scheme
from ._schemes.kem import Kem
from ._schemes.loaded_key import LoadedKey
from ._schemes.prehash import PREHASHES
from ._schemes.signer import Signer
from ._tools.lockstep import Divergence

__version__ = "0.1.0"

__all__ = [
    "BACKENDS",
    "BUILDS",
    "PREHASHES",
    "SCHEMES",
    "BackendError",
    "Core",
    "Counters",
    "Divergence",
    "Error",
    "Fault",
    "InvalidInput",
    "Kem",
    "LoadedKey",
    "MissingFeature",
    "Refused",
    "Scheme",
    "Signer",
    "Timeout",
    "open",
]
