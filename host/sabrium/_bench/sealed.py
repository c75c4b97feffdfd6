"""What a sealed key costs, beside a plain key that stays in the same core."""

from collections.abc import Callable
from dataclasses import dataclass

import sabrium

from .cases import Case

_MOST_SIGNATURES = 200  # one in five or so is accepted at the first attempt


@dataclass(frozen=True)
class Cost:
    cycles: int
    end_to_end_cycles: int


@dataclass(frozen=True)
class SealedRow:
    scheme: str
    operation: str
    generating: Cost
    opening: Cost
    sealed: Cost
    plain: Cost

    @property
    def ratio(self) -> float:
        """The greater of the core's and the caller's."""
        return max(self.sealed.cycles / self.plain.cycles, self.sealed.end_to_end_cycles / self.plain.end_to_end_cycles)


def _cost(core: sabrium.Core, call: Callable[[], object]) -> Cost:
    """Of a run with at most one attempt, after two have brought the program and the key."""
    for count in range(_MOST_SIGNATURES):
        call()
        run = core.last_run
        if count >= 2 and run.attempts <= 1:
            around = run.bus_cycles, run.message_wait, run.wipe_cycles
            return Cost(run.cycles or 0, sum(filter(None, [run.cycles, *around])))
    raise sabrium.Error(f"none of {_MOST_SIGNATURES} signatures was accepted at the first attempt")


def sealed_row(core: sabrium.Core, scheme: str) -> SealedRow:
    seed, message = Case(scheme, 0).inputs()
    generating = _cost(core, lambda: core.generate_key(scheme, sealed=True))
    with core.generate_key(scheme, seed=seed, sealed=True) as sealed, core.generate_key(scheme, seed=seed) as plain:
        opening = _cost(core, lambda: core.load_key(sealed.sealed_bytes()))
        if sealed.scheme.kind == "signature":
            uses = _cost(core, lambda: sealed.sign(message)), _cost(core, lambda: plain.sign(message))
            return SealedRow(scheme, "sign", generating, opening, *uses)
        _, ct = plain.public_key().encapsulate()
        uses = _cost(core, lambda: sealed.decapsulate(ct)), _cost(core, lambda: plain.decapsulate(ct))
        return SealedRow(scheme, "decaps", generating, opening, *uses)
