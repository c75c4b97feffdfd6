"""One lane of the coefficient pipeline as z3 terms, whatever the other lanes hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import z3  # type: ignore[import, unused-ignore]

from sabrium_compiler.isa._description import Modulus

from . import configuration
from .circuit import Circuit, State, Term, signed, unsigned
from .design import FIELD_BITS, Design
from .divisor import Divisor
from .standards import BITS


class Results(NamedTuple):
    offered: Term
    coefficient: Term
    field: Term
    too_large: Term


def _step(state: State, **inputs: Term) -> State:
    return state.step(EN_configure=False, EN_wipe=False, **inputs)


@dataclass(frozen=True)
class Lane:
    """Terms go in and come out BITS wide."""

    design: Design
    circuit: Circuit
    number: int

    def coefficient(self, name: str) -> Term:
        return unsigned(z3.BitVec(name, self.design.bits), BITS)

    @property
    def x(self) -> Term:
        return self.coefficient("x")

    @property
    def f(self) -> Term:
        return unsigned(z3.BitVec("f", FIELD_BITS), BITS)

    def member(self, name: str) -> Term:
        """A field of the instruction. Unless it is given a value, it may be anything."""
        return unsigned(self._members[name], BITS)

    def combined(self, mnemonic: str, modulus: Modulus | Divisor, **fields: int) -> Term:
        """X, of the coefficients named "first" and "second". Without a mnemonic, the instruction may be any."""
        fixed = configuration.members(mnemonic or "move", modulus, **fields)
        return self._given(self._any_combination, {name: fixed[name] for name in fixed if mnemonic or name != "op"})

    def results(self, mnemonic: str, modulus: Modulus | Divisor, **fields: int) -> Results:
        """Three steps after `x` and `f` go in.

        Other rows may go before and after it. The claim on X speaks for its register.
        """
        fixed = configuration.members(mnemonic, modulus, **fields)
        return Results(*(self._given(term, fixed) for term in self._any_results))

    def around_v(self, mnemonic: str, modulus: Modulus | Divisor) -> tuple[Term, Term, Results]:
        """The v that the lane holds before the last step, an unknown v, and the results from that one."""
        v = z3.BitVec("v", self.design.bits + 1)
        others = self._before_the_last_step[f"subtracted_{self.number}"].size() - v.size()
        held, results = self.in_two_halves(mnemonic, modulus, z3.Concat(v, z3.BitVec("others", others)))
        return signed(z3.Extract(held.size() - 1, others, held), BITS), signed(v, BITS), results

    def in_two_halves(self, mnemonic: str, modulus: Modulus | Divisor, stand_in: Term) -> tuple[Term, Results]:
        """What the register before the last step holds, and the results if it held `stand_in` instead."""
        state, name = self._before_the_last_step, f"subtracted_{self.number}"
        fixed, results = configuration.members(mnemonic, modulus), self._concluded(state.cut(**{name: stand_in}))
        return self._given(state[name], fixed), Results(*(self._given(term, fixed) for term in results))

    @cached_property
    def _members(self) -> dict[str, Term]:
        return {name: z3.BitVec(name, bits) for name, bits in configuration.layout(self.design).items()}

    def _given(self, term: Term, fixed: Mapping[str, int]) -> Term:
        members = self._members
        return z3.substitute(term, [(members[name], members[name].sort().cast(fixed[name])) for name in fixed])

    @cached_property
    def _configured(self) -> State:
        job = z3.Concat(*self._members.values())
        return self.circuit.any_state().step(EN_configure=True, EN_wipe=False, configure_job=job)

    @cached_property
    def _any_combination(self) -> Term:
        a, b = (self._row_with(self.coefficient(name), self.design.bits) for name in ("first", "second"))
        state = _step(self._configured, EN_putOperands=True, putOperands_a=a, putOperands_b=b)
        return unsigned(state[f"xs_{self.number}"], BITS)

    @cached_property
    def _before_the_last_step(self) -> State:
        state = _step(self._configured).cut(**{f"xs_{self.number}": z3.BitVec("x", self.design.bits)})
        return _step(_step(state, EN_putFields=True, putFields_fields=self._row_with(self.f, FIELD_BITS)))

    @cached_property
    def _any_results(self) -> Results:
        return self._concluded(self._before_the_last_step)

    def _concluded(self, state: State) -> Results:
        state = _step(state)
        coefficient, field = self._of(state["coefficients"], self.design.bits), self._of(state["fields"], FIELD_BITS)
        return Results(*map(z3.simplify, (state["hasRow"], coefficient, field, too_large(state, self.number))))

    def _of(self, row: Term, bits: int) -> Term:
        return unsigned(z3.Extract(bits * self.number + bits - 1, bits * self.number, row), BITS)

    def _row_with(self, value: Term, bits: int) -> Term:
        row = [z3.FreshConst(z3.BitVecSort(bits)) for _ in range(self.design.lane_count)]
        row[self.number] = z3.simplify(z3.Extract(bits - 1, 0, value))
        return z3.Concat(row[::-1])


def too_large(state: State, number: int) -> Term:
    """One lane's share of the output `tooLarge`."""
    return z3.Extract(0, 0, state[f"results_{number}"]) == 1
