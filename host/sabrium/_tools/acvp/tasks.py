"""What a test case asks of the core."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sabrium._schemes.kem import Kem
from sabrium._schemes.session import SchemeSession
from sabrium._schemes.signer import Signer

from .fields import Fields

Answer = Mapping[str, bytes | bool]  # by the names that a response gives them

VERDICT = "testPassed"


@dataclass(frozen=True)
class Task:
    """A function of a core, with the names of its results. It can be pickled, so another process may run it."""

    description: str  # what the cases of a group have in common
    results: tuple[str, ...]
    function: Callable[[SchemeSession], tuple[bytes | bool, ...]]

    def run(self, core: SchemeSession) -> Answer:
        return dict(zip(self.results, self.function(core), strict=True))


@dataclass(frozen=True)
class Seed:
    """A secret key that the core must first generate."""

    data: bytes


def is_seeded(case: Fields, expanded: str, *seeds: str) -> bool:
    """Whether a case's secret key is a seed. Where the group does not say, the members with these names tell."""
    by_members = expanded not in case and any(name in case for name in seeds)
    key_format = case.choice("keyFormat", "expanded", "seed", "none", default="none")
    return key_format == "seed" or (key_format == "none" and by_members)


def expanded_key(key: bytes | Seed, scheme: Kem | Signer) -> bytes:
    return scheme.keygen(key.data)[1] if isinstance(key, Seed) else key
