"""Hands out flags and scalars, and takes back those of a macro or a loop."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from .._errors import AssemblyError
from .._program import Register, Tenancy
from ..isa._tables import MACHINE
from .syntax import Declaration

_NUMBERS = {"flag": range(MACHINE.flags), "scalar": range(1, MACHINE.scalars)}


@dataclass
class _Holder:
    declaration: Declaration
    register: Register
    start: int
    was_used: bool
    stop: int | None = None


class Registers:
    def __init__(self) -> None:
        self._holders: list[_Holder] = []
        self._open: list[_Holder] = []
        self._uses: Counter[Register] = Counter()

    @property
    def held(self) -> int:
        return len(self._open)

    def take(self, kind: str, declaration: Declaration, address: int) -> tuple[int, bool]:
        """A free register's number, and whether it has been another's."""
        holders = {holder.register.number: holder for holder in self._open if holder.register.kind == kind}
        free = [Register(kind, number) for number in _NUMBERS[kind] if number not in holders]
        if not free:
            names = ", ".join(f"'{h.declaration.name}' at {h.declaration.location}" for h in holders.values())
            cause = f"{kind}s are exhausted: the core has {len(_NUMBERS[kind])}, and they are held by {names}"
            raise AssemblyError(declaration.location, cause)
        # Only a register that was never used surely keeps its value, so a fresh one leaves those to the others.
        register = min(free, key=lambda each: (each in self._uses) != declaration.fresh)
        holder = _Holder(declaration, register, address, was_used=register in self._uses)
        self._uses[register] += 1
        self._holders.append(holder)
        self._open.append(holder)
        return register.number, holder.was_used

    def give_back(self, kept: int, address: int) -> None:
        """Frees all but the first `kept`."""
        for holder in self._open[kept:]:
            holder.stop = address
        del self._open[kept:]

    def tenancies(self, end: int) -> list[Tenancy]:
        return [
            Tenancy(
                holder.declaration.name,
                holder.register,
                range(holder.start, end if holder.stop is None else holder.stop),
                needs_one_pass=holder.was_used and not holder.declaration.fresh,
            )
            for holder in self._holders
            if self._uses[holder.register] > 1
        ]
