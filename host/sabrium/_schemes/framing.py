"""What FIPS 204 and FIPS 205 put before a message, and which schemes have which of their interfaces."""

from sabrium._arguments import Bytes, checked_bytes
from sabrium._errors import InvalidInput

from .catalogue import Scheme
from .families import FAMILIES

MU_SIZE = 64
LONGEST_CONTEXT = 255


def require_interface(scheme: Scheme, interface: str) -> None:
    if interface not in scheme._traits.interfaces:
        others = [family.title for family in FAMILIES.values() if interface in family.interfaces]
        have = "have" if len(others) > 1 else "has"
        raise InvalidInput(f"{scheme.name} has no {interface}; only {' and '.join(others)} {have}")


def message_prefix(scheme: Scheme, context: Bytes, prehash: str | None) -> bytes:
    """The start of M'. The message follows, or its pre-hash."""
    context = checked_bytes(f"the {scheme.name} context", context)
    if context:
        require_interface(scheme, "context string")
    if prehash is not None:
        require_interface(scheme, "pre-hash")
    if "context string" not in scheme._traits.interfaces:
        return b""
    if len(context) > LONGEST_CONTEXT:
        raise InvalidInput(f"the context must be at most {LONGEST_CONTEXT} bytes, not {len(context)}")
    return bytes([prehash is not None, len(context)]) + context
