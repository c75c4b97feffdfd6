"""Gives each value a slot that is free while it lives, in a bank where it delays the fewest instructions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import combinations, product

from .._analysis.flow import bits, live_beside_results
from .._errors import AssemblyError
from .._program import Instruction
from ..isa._tables import MACHINE
from .timeline import expected_starts
from .timing import Timing, is_transform

# Instructions this many cycles apart may still meet, as samplers vary and estimates err.
_SLOP = 200
_NEAR_MISS_COST = 24
_SHARED_OPERANDS_COST = 128  # unlike a meeting, this loss is certain
# A full bank leaves later values no choice.
_CROWDING_COST = 0.05
_NEGLIGIBLE = 4
_ROUNDS = 4
_MOVES_PER_ROUND = 32
_LONGEST_CHAIN = 16

_Costs = dict[int, dict[int, int]]


class SlotsExhausted(AssemblyError):
    pass


def place(order: Sequence[Instruction], timings: Mapping[Instruction, Timing], slot_count: int) -> dict[int, int]:
    """The slot of each value."""
    rivals = _interference(order)
    placer = _Placer(slot_count, rivals, *_sharing_costs(order, timings))
    # Cheap choices spread values over all slots, which can leave none for a subroutine with several callers.
    if placer.fill(cheapest=True) is not None and (unplaced := placer.fill(cheapest=False)) is not None:
        writer = next(instruction for instruction in order if instruction.result == unplaced)
        cause = f"polynomial slots are exhausted: none of the {slot_count} is free for as long as this result lives"
        raise SlotsExhausted(writer.source.location, cause, writer.source.expansions)
    for _ in range(_ROUNDS):
        if not placer.improve():
            break
    return placer.slots


def _interference(order: Sequence[Instruction]) -> dict[int, set[int]]:
    """For each value, in the order of first writes, the values that cannot have its slot."""
    live_at_writes = {instruction.result: 0 for instruction in order if instruction.result is not None}
    for _, value, others in live_beside_results(order):
        live_at_writes[value] |= others
    rivals: dict[int, set[int]] = {value: set() for value in live_at_writes}
    for value, live in live_at_writes.items():
        for other in bits(live):
            rivals[value].add(other)
            rivals[other].add(value)
    return rivals


def _written(instruction: Instruction) -> set[int]:
    return set() if instruction.result is None else {instruction.result}


def _read_back(instruction: Instruction) -> set[int]:
    return _written(instruction) if is_transform(instruction) else set()


def _cost_of_meeting(overlap: int) -> int:
    return _NEAR_MISS_COST + overlap if overlap > 0 else _NEAR_MISS_COST * max(0, _SLOP + overlap) // _SLOP


def _sharing_costs(order: Sequence[Instruction], timings: Mapping[Instruction, Timing]) -> tuple[_Costs, _Costs]:
    """The cycles that two values lose by sharing a bank, and those that they lose besides by sharing a slot."""
    bank: _Costs = defaultdict(lambda: defaultdict(int))
    slot: _Costs = defaultdict(lambda: defaultdict(int))

    def charge(costs: _Costs, firsts: set[int], seconds: set[int], cycles: int) -> None:
        for first, second in product(firsts, seconds):
            if first != second:
                costs[first][second] += cycles
                costs[second][first] += cycles

    recent: list[tuple[Instruction, int]] = []
    for instruction, start in zip(order, expected_starts(order, timings), strict=True):
        sources, writes = set(instruction.sources.values()), _written(instruction)
        if not sources | writes:
            continue
        for first, second in combinations(sources, 2):
            charge(bank, {first}, {second}, _SHARED_OPERANDS_COST)
        reads = sources | _read_back(instruction)
        recent = [(earlier, began) for earlier, began in recent if began + timings[earlier].ready + _SLOP > start]
        for earlier, began in recent:
            if earlier.operation.format.engine is not instruction.operation.format.engine:
                while_reading = _cost_of_meeting(began + timings[earlier].reading - start)
                while_writing = _cost_of_meeting(began + timings[earlier].ready - start)
                charge(bank, reads, set(earlier.sources.values()), while_reading)
                charge(bank, reads, _read_back(earlier), while_writing)
                charge(bank, writes, _written(earlier), while_writing)
                # A value that passes from one instruction to the other already orders them.
                if earlier.result not in sources:
                    charge(slot, writes, set(earlier.sources.values()), while_reading)
        recent.append((instruction, start))
    return bank, slot


class _Placer:
    def __init__(self, slot_count: int, rivals: dict[int, set[int]], bank_costs: _Costs, slot_costs: _Costs) -> None:
        self.slots: dict[int, int] = {}
        self._choices = range(slot_count)
        self._rivals = rivals
        self._bank_costs = bank_costs
        self._slot_costs = slot_costs

    def fill(self, cheapest: bool) -> int | None:
        """Places every value in its cheapest, or else its lowest, free slot. Returns a value that finds none."""
        self.slots = {}
        for value in self._rivals:
            prices = self._prices(value)
            if not prices:
                return value
            self.slots[value] = min(prices, key=prices.__getitem__) if cheapest else min(prices)
        return None

    def improve(self) -> bool:
        """Moves the values that cost the most cycles, along with whatever is in the way of their new slots."""
        moved = False
        for value in nlargest(_MOVES_PER_ROUND, self.slots, key=lambda value: self._cost({value: self.slots[value]})):
            if self._cost({value: self.slots[value]}) > _NEGLIGIBLE:
                tenants: list[set[int]] = [set() for _ in self._choices]
                for tenant, slot in self.slots.items():
                    tenants[slot].add(tenant)
                best = max((self._exchange(value, slot, tenants) for slot in self._choices), key=self._saving)
                if self._saving(best) > _NEGLIGIBLE:
                    self.slots.update(best)
                    moved = True
        return moved

    def _exchange(self, value: int, slot: int, tenants: Sequence[set[int]]) -> dict[int, int]:
        """The fewest values that must trade two slots for this one to move: a Kempe chain. Empty if it is too long."""
        moves, pending = {value: slot}, [value]
        for mover in pending:
            for displaced in sorted(self._rivals[mover] & tenants[moves[mover]] - moves.keys()):
                moves[displaced] = self.slots[mover]
                pending.append(displaced)
            if len(moves) > _LONGEST_CHAIN:
                return {}
        return moves

    def _saving(self, moves: Mapping[int, int]) -> int:
        return self._cost({value: self.slots[value] for value in moves}) - self._cost(moves)

    def _cost(self, moves: Mapping[int, int]) -> int:
        """The cycles that these values would lose in these slots."""
        total = 0
        for value, slot in moves.items():
            for costs, period in ((self._bank_costs, MACHINE.banks), (self._slot_costs, MACHINE.slots)):
                for other, cycles in costs[value].items():
                    counted_from_other = other in moves and other < value
                    if (moves.get(other, self.slots[other]) - slot) % period == 0 and not counted_from_other:
                        total += cycles
        return total

    def _prices(self, value: int) -> dict[int, float]:
        slots = self.slots
        taken = {slots[rival] for rival in self._rivals[value] if rival in slots}
        occupied = [0] * MACHINE.banks
        for slot in taken:
            occupied[slot % MACHINE.banks] += 1
        by_bank = [_CROWDING_COST * count**2 for count in occupied]
        for other, cycles in self._bank_costs[value].items():
            if other in slots:
                by_bank[slots[other] % MACHINE.banks] += cycles
        prices = {slot: by_bank[slot % MACHINE.banks] for slot in self._choices if slot not in taken}
        for other, cycles in self._slot_costs[value].items():
            if slots.get(other) in prices:
                prices[slots[other]] += cycles
        return prices
