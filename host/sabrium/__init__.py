"""Run lattice cryptography on a Sabrium core.

with sabrium.open() as core:
    key = core.generate_key("ml-kem-768")
    secret, ciphertext = key.public_key().encapsulate()
    assert key.decapsulate(ciphertext) == secret
"""

from sabrium_compiler import Error, MissingFeature

from ._backends import BACKENDS, BUILDS
from ._backends.protocol import Counters
from ._core import Core, open
from ._errors import AlreadyFinalized, BackendError, Fault, InvalidInput, InvalidSignature, Refused, Timeout
from ._keys.mu import MLDSAMuHasher, compute_mu
from ._keys.private_key import PrivateKey
from ._keys.public_key import PublicKey
from ._keys.streams import SigningStream, VerifyingStream
from ._schemes.approvals import program_digest
from ._schemes.catalogue import SCHEMES, Scheme
from ._schemes.kem import Kem
from ._schemes.loaded_key import LoadedKey
from ._schemes.prehash import PREHASHES
from ._schemes.signer import Signer
from ._tools.lockstep import Divergence

__version__ = "0.2.0"

__all__ = [
    "BACKENDS",
    "BUILDS",
    "PREHASHES",
    "SCHEMES",
    "AlreadyFinalized",
    "BackendError",
    "Core",
    "Counters",
    "Divergence",
    "Error",
    "Fault",
    "InvalidInput",
    "InvalidSignature",
    "Kem",
    "LoadedKey",
    "MLDSAMuHasher",
    "MissingFeature",
    "PrivateKey",
    "PublicKey",
    "Refused",
    "Scheme",
    "Signer",
    "SigningStream",
    "Timeout",
    "VerifyingStream",
    "compute_mu",
    "open",
    "program_digest",
]
