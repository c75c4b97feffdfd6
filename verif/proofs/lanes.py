"""Rounding, hints and compression in every lane of the coefficient pipeline, whatever the other lanes hold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import z3  # type: ignore[import, unused-ignore]

from sabrium_compiler.isa import ENUMS

from . import configuration, standards
from .circuit import Circuit, State, Term, unsigned
from .claims import Claim, Lemma
from .design import lane_count, lane_faults, lanes_module
from .standards import BITS, GAMMA2S, KEM_Q, Q, mod

_COEFFICIENT_BITS, _FIELD_BITS = 23, 24
_X, _F = z3.BitVec("x", _COEFFICIENT_BITS), z3.BitVec("f", _FIELD_BITS)
_WIDE_X, _WIDE_F = unsigned(_X, BITS), unsigned(_F, BITS)
_WIDTHS = range(1, 12)


@dataclass(frozen=True)
class _Lane:
    circuit: Circuit
    number: int

    def _of(self, row: Term, bits: int) -> Term:
        return z3.Extract(bits * self.number + bits - 1, bits * self.number, row)

    def _row_with(self, port: str, value: Term) -> Term:
        count = self.circuit.variables[port].size() // value.size()
        lanes = [value if number == self.number else z3.FreshConst(value.sort()) for number in range(count)]
        return z3.Concat(lanes[::-1])

    def configured(self, mnemonic: str, **fields: Term) -> State:
        """After `configure`, from any state. The fields that are not given may be anything."""
        fixed = configuration.members(mnemonic, **fields)
        members = [
            z3.BitVecSort(bits).cast(fixed[name]) if name in fixed else z3.BitVec(name, bits)
            for name, bits in configuration.layout(mnemonic).items()
        ]
        return self.circuit.any_state().step(EN_configure=True, EN_wipe=False, configure_instruction=z3.Concat(members))

    def combined(self, state: State, a: Term, b: Term) -> Term:
        rows = {port: self._row_with(port, value) for port, value in (("putOperands_a", a), ("putOperands_b", b))}
        return unsigned(_step(state, EN_putOperands=True, **rows)[f"xs_{self.number}"], BITS)

    def results(self, mnemonic: str, **fields: int) -> tuple[Term, Term, Term]:
        """Whether a row is offered, and this lane's coefficient and field, three steps after X and f go in.

        Other rows may go before and after it. The claim on X speaks for its register.
        """
        state = _step(self.configured(mnemonic, **fields)).cut(**{f"xs_{self.number}": _X})
        state = _step(_step(_step(state, EN_putFields=True, putFields_fields=self._row_with("putFields_fields", _F))))
        coefficient, field = self._of(state["coefficients"], _COEFFICIENT_BITS), self._of(state["fields"], _FIELD_BITS)
        return state["hasRow"], unsigned(coefficient, BITS), unsigned(field, BITS)


def _step(state: State, **inputs: Term) -> State:
    return state.step(EN_configure=False, EN_wipe=False, **inputs)


def _operand(lane: _Lane) -> Iterator[Lemma]:
    a, b = z3.BitVecs("a b", _COEFFICIENT_BITS)
    left, right = unsigned(a, BITS), unsigned(b, BITS)
    for modulus, q in enumerate((Q, KEM_Q)):
        for combine, x in (("single", left), ("sum", left + right), ("difference", left - right)):
            fields = {"op": z3.BitVec("op", 5), "modulus": modulus, "combine": ENUMS["Combine"].index(combine)}
            yield Lemma([left < q, right < q], lane.combined(lane.configured("move", **fields), a, b) == mod(x, q))


def _power2round(lane: _Lane) -> Iterator[Lemma]:
    offered, coefficient, field = lane.results("power2round")
    r1, r0 = standards.power2round(_WIDE_X)
    yield Lemma([_WIDE_X < Q], z3.And(offered, field == r1, coefficient == mod(r0, Q)))


def _decompose(lane: _Lane) -> Iterator[Lemma]:
    for code, gamma2 in enumerate(GAMMA2S):
        offered, coefficient, field = lane.results("decompose", shift=code)
        r1, r0 = standards.decompose(_WIDE_X, gamma2)
        yield Lemma([_WIDE_X < Q], z3.And(offered, field == r1, coefficient == mod(r0, Q)))


def _make_hint(lane: _Lane) -> Iterator[Lemma]:
    for code, gamma2 in enumerate(GAMMA2S):
        offered, _, field = lane.results("makehint", shift=code)
        hint = standards.make_hint(_WIDE_X, _WIDE_F * (2 * gamma2), gamma2)
        yield Lemma(
            [_WIDE_X < Q, (Q - 1) // (2 * gamma2) > _WIDE_F], z3.And(offered, field == z3.If(hint, 1, field * 0))
        )


def _use_hint(lane: _Lane) -> Iterator[Lemma]:
    for code, gamma2 in enumerate(GAMMA2S):
        offered, _, field = lane.results("usehint", shift=code)
        yield Lemma([_WIDE_X < Q, _WIDE_F < 2], z3.And(offered, field == standards.use_hint(_WIDE_F, _WIDE_X, gamma2)))


def _compress(lane: _Lane) -> Iterator[Lemma]:
    for d in _WIDTHS:
        # Without an input, the unpacker's fields are zero. The packer keeps only the low d bits.
        offered, _, field = lane.results("compress", out_bits=d, in_bits=0, shift=0)
        yield Lemma([_WIDE_X < KEM_Q, _F == 0], z3.And(offered, field & 2**d - 1 == standards.compress(_WIDE_X, d)))


def _decompress(lane: _Lane) -> Iterator[Lemma]:
    for d in _WIDTHS:
        offered, coefficient, _ = lane.results("decompress", in_bits=d)
        yield Lemma([2**d > _WIDE_F], z3.And(offered, coefficient == standards.decompress(_WIDE_F, d)))


def claims(build: str) -> list[Claim]:
    count = lane_count(build)

    def in_every_lane(lemmas: Callable[[_Lane], Iterator[Lemma]], circuit: Circuit) -> Iterator[Lemma]:
        for number in reversed(range(count)):  # the controls' faults are in the last
            yield from lemmas(_Lane(circuit, number))

    def claim(name: str, statement: str, lemmas: Callable[[_Lane], Iterator[Lemma]]) -> Claim:
        return Claim(name, statement, lanes_module(build), partial(in_every_lane, lemmas), lane_faults(build)[name])

    return [
        claim("operand", "X is a, a + b or a - b mod q", _operand),
        claim("power2round", "equals Power2Round(X)", _power2round),
        claim("decompose", "equals Decompose(X), for both gamma2", _decompose),
        claim("makehint", "equals MakeHint(X, 2 gamma2 f), for both gamma2 and every high part f", _make_hint),
        claim("usehint", "equals UseHint(f, X), for both gamma2", _use_hint),
        claim("compress", "equals Compress_d(X), for d from 1 to 11", _compress),
        claim("decompress", "equals Decompress_d(f), for d from 1 to 11", _decompress),
    ]
