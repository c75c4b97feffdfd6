"""What a test case asks of the core."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import sabrium

Answer = Mapping[str, bytes | bool]  # by the names that a response gives them

VERDICT = "testPassed"


@dataclass(frozen=True)
class Task:
    """A function of a core, with the names of its results. It can be pickled, so another process may run it."""

    description: str  # what the cases of a group have in common
    results: tuple[str, ...]
    function: Callable[[sabrium.Core], tuple[bytes | bool, ...]]

    def run(self, core: sabrium.Core) -> Answer:
        return dict(zip(self.results, self.function(core), strict=True))
