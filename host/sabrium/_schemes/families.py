"""How the host's part differs between the families of schemes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Family = Literal["saber", "dilithium", "ml-kem", "ml-dsa", "newhope", "frodokem", "falcon", "slh-dsa"]

_KEM, _SIGNATURE = ("keygen", "encaps", "decaps"), ("keygen", "sign", "verify")
_FIPS_INTERFACES = frozenset({"context string", "pre-hash", "internal interface"})


@dataclass(frozen=True)
class Traits:
    title: str
    folder: str  # of its programs
    operations: tuple[str, ...]
    # For an operation that may outlast a back end's default: the cycles to wait, or the model's instructions.
    timeouts: Mapping[str, int] = field(default_factory=dict)
    checks_key_by_trial: bool = False  # pubkey.sasm encapsulates, and so takes a seed
    refuses_public_keys: bool = False  # some bytes of the right length are no public key
    interfaces: frozenset[str] = frozenset()
    randomises_first: bool = False  # randomise.sasm reads the message and gives `r`, and sign.sasm reads it again
    public_seed_is_default: bool = False  # deterministic signing takes the public key's start for its seed, not zeros
    signature_varies: bool = False  # verify.sasm takes it padded with zeros, and its `length`


FAMILIES: Mapping[Family, Traits] = {
    "saber": Traits("Saber", "saber", _KEM),
    "dilithium": Traits("Dilithium", "dilithium", _SIGNATURE),
    "ml-kem": Traits("ML-KEM", "ml-kem", _KEM, checks_key_by_trial=True, refuses_public_keys=True),
    "ml-dsa": Traits("ML-DSA", "dilithium", _SIGNATURE, interfaces=_FIPS_INTERFACES | {"external mu"}),
    "newhope": Traits("NewHope", "newhope", _KEM),
    "frodokem": Traits("FrodoKEM", "frodokem", _KEM, timeouts=dict.fromkeys(_KEM, 2**25)),
    "falcon": Traits("Falcon", "falcon", ("verify",), refuses_public_keys=True, signature_varies=True),
    "slh-dsa": Traits(
        "SLH-DSA",
        "slh-dsa",
        _SIGNATURE,
        timeouts={"keygen": 2**26, "sign": 2**29, "verify": 2**24},
        interfaces=_FIPS_INTERFACES,
        randomises_first=True,
        public_seed_is_default=True,
    ),
}
