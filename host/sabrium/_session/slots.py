"""The keys that a run can name in a vault's slots."""

import hashlib
from typing import Protocol, runtime_checkable

from sabrium._arguments import quoted
from sabrium._backends.protocol import Counters
from sabrium._errors import InvalidInput

_NAMED = 1 << 63  # no other tag is so large


@runtime_checkable
class SlotKey(Protocol):
    def _slot_tag(self, session: object) -> int:
        """Raises InvalidInput if the key is closed, or is another session's."""

    def _reopen(self, tally: list[Counters]) -> None:
        """Puts the key back, once it has lost its slot."""


class NamedKey:
    """A key that a user's own program makes."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _slot_tag(self, session: object) -> int:
        digest = hashlib.blake2s(self._name.encode(errors="surrogatepass"), digest_size=8).digest()
        return _NAMED | int.from_bytes(digest)

    def _reopen(self, tally: list[Counters]) -> None:
        raise InvalidInput(
            f"no key named {quoted(self._name)} is open: it was closed, the core was reset, or no program made it"
        )


def slot_key(key: object) -> SlotKey | None:
    if key is None or isinstance(key, SlotKey):
        return key
    if isinstance(key, str):
        return NamedKey(key)
    raise InvalidInput(f"the key must be a name or a sealed PrivateKey, not {type(key).__name__}")
