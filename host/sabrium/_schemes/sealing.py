"""The sealed form of a key, and the shipped programs that a vault must have approved for it."""

import struct
from collections.abc import Iterator

from sabrium._errors import InvalidInput

from .catalogue import SCHEMES, Scheme

MAGIC, VERSION = b"SABRSEAL", 1
HEADER = struct.Struct(f"<{len(MAGIC)}sHH")
_TAG_SIZE = 32

# The last two arcs of each one's object identifier, as in programs/sealed/keys.sasm.
CODES = {
    SCHEMES["ml-dsa-44"]: 0x0311,
    SCHEMES["ml-dsa-65"]: 0x0312,
    SCHEMES["ml-dsa-87"]: 0x0313,
    SCHEMES["ml-kem-512"]: 0x0401,
    SCHEMES["ml-kem-768"]: 0x0402,
    SCHEMES["ml-kem-1024"]: 0x0403,
}
_USES = {"kem": ("decaps",), "signature": ("sign", "sign-mu")}


def sealed_size(scheme: Scheme) -> int:
    return HEADER.size + _TAG_SIZE + scheme.keygen_seed_size


def require_sealable(scheme: Scheme) -> None:
    if scheme not in CODES:
        raise InvalidInput(f"a {scheme.name} key cannot be sealed; choose from {', '.join(s.name for s in CODES)}")


def sealed_operations() -> Iterator[tuple[Scheme, str]]:
    """As `shipped_program` names them."""
    for scheme in CODES:
        yield from ((scheme, f"sealed-{step}") for step in ("keygen", "import", "open", *_USES[scheme.kind]))
