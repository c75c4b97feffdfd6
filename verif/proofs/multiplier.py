"""Modular multiplication, in lemmas that meet at the pipeline's registers.

No solver takes a product of 23 bits or more and its remainder at once. So the product stays in its two registers,
`high` and `low`. integers.py shows that they add up to a * w, and each reduction is proved for any such pair.
"""

from collections.abc import Iterator

import z3  # type: ignore[import, unused-ignore]

from sabrium_compiler.isa._description import Modulus

from .circuit import Circuit, State, Term, shifted, signed, unsigned
from .claims import Lemma
from .design import DSP_BITS, Design
from .divisor import Divisor
from .integers import are_partial_products, booth_rows, estimate, exponents, kem_residue, signed_sum
from .standards import BITS, KEM_Q, mod


def step(state: State, modulus: Modulus | Divisor, **inputs: Term) -> State:
    return state.step(EN_step=True, step_modulus=modulus.code, **inputs)


def on_a_carry_chain(base: Term, addend: Term, negative: bool) -> Term:
    """A sum in the shape of Adder.bsv. The solver can equate two shapes of one adder, but not of a chain."""
    carry, one = z3.BitVecVal(negative, 1), z3.BitVecVal(1, 1)
    return z3.Extract(base.size(), 1, z3.Concat(base, carry) - z3.Concat(addend if negative else ~addend, one))


def partial_products(design: Design, circuit: Circuit) -> Iterator[Lemma]:
    """Under any modulus."""
    (a, w), w_high = z3.BitVecs("a w", design.bits), z3.BitVec("w_high", DSP_BITS)
    state = circuit.any_state().step(EN_step=True, step_w=w)
    state = state.cut(multiplier_multiplicand=a, multiplier_high=w_high).step(EN_step=True)
    reduced, wide = [] if design.has_rings else [z3.ULT(a, design.greatest_q)], design.high_bits
    yield Lemma(reduced, state["multiplier_highProduct"] == unsigned(a, wide) * unsigned(w_high, wide))
    base, addend = z3.BitVecs("base addend", design.bits + 2)
    for negative in (False, True):
        yield Lemma([], on_a_carry_chain(base, addend, negative) == signed_sum(base, addend, negative))
    # The solver needs constant digits, so each value of w's low bits has a lemma of its own.
    for w_low in range(2**design.booth_bits):
        fixed = z3.Concat(z3.Extract(design.bits - 1, design.booth_bits, w), z3.BitVecVal(w_low, design.booth_bits))
        *settled, last = booth_rows(w_low, design.signed_booth_bits, unsigned(a, design.bits + 2), on_a_carry_chain)
        rows = z3.Concat(last, *(z3.Extract(1, 0, row) for row in reversed(settled)))
        yield Lemma(reduced, z3.substitute(state["multiplier_lowProduct"], (w, fixed)) == rows)


def _reducing(design: Design, modulus: Modulus, circuit: Circuit) -> tuple[Term, Term, Term, State]:
    """What is known of a pair of partial products, the high one in its place, their sum, and the next state."""
    high, low = z3.BitVec("high", design.high_bits), z3.BitVec("low", design.low_bits)
    state = step(circuit.any_state().cut(multiplier_highProduct=high, multiplier_lowProduct=low), modulus)
    wide = 2 * design.bits + 2  # holds any sum, with a sign
    near, low = shifted(high, design.booth_bits, wide), signed(low, wide)
    return are_partial_products(near, low, modulus.q, design.booth_bits), near, near + low, state


def _sparse_reduction(design: Design, modulus: Modulus, circuit: Circuit) -> Iterator[Lemma]:
    q, bits, terms = modulus.q, design.bits, estimate(modulus.q, design.booth_bits)
    known, near, p, state = _reducing(design, modulus, circuit)
    yield Lemma([known], state["multiplier_lowBits"] == z3.Extract(bits, 0, p))
    for top, entry in enumerate(terms.table):
        quotient = z3.LShR(z3.LShR(p, terms.p_shift) + z3.LShR(near, terms.near_shift) + entry, 2)
        yield Lemma(
            [known, z3.LShR(near, terms.table_shift) == top],
            unsigned(state["multiplier_quotient"], p.size()) == quotient,
        )

    # p - quotient * q is known to lie in [-q, q), so it is what k + 1 bits of it say.
    k, m = exponents(q)
    p, quotient = z3.BitVec("p", bits + 1), z3.BitVec("quotient", bits)
    state = step(circuit.any_state().cut(multiplier_lowBits=p, multiplier_quotient=quotient), modulus)
    wide = unsigned(quotient, bits + 1)
    rest = signed(z3.Extract(k, 0, p - wide + (wide << m) - (wide << k)), BITS)
    yield Lemma([rest >= -q, rest < q], unsigned(state["multiplier_reduced"], BITS) == mod(rest, q))


def _kem_reduction(design: Design, modulus: Modulus, circuit: Circuit) -> Iterator[Lemma]:
    """The result is the remainder of p with three of its digits replaced by their residues. That sum is below 2^14."""

    def residue(p: Term, position: int, bits: int) -> Term:
        return kem_residue(unsigned(z3.Extract(position + bits - 1, position, p), 14), position)

    known, _, p, state = _reducing(design, modulus, circuit)
    yield Lemma([known], z3.And(unsigned(state["multiplier_lowBits"], p.size()) == p, p < 2**24))
    p, folded = state["multiplier_lowBits"], unsigned(state["multiplier_firstFold"], 14)
    yield Lemma([known], folded == unsigned(z3.Extract(11, 0, p), 14) + residue(p, 19, 5))
    yield Lemma([known], z3.ULT(folded, 2**12 + KEM_Q))
    p, folded = z3.BitVec("p", design.bits + 1), z3.BitVec("folded", 13)
    state = step(circuit.any_state().cut(multiplier_lowBits=p, multiplier_firstFold=folded), modulus)
    remainder = z3.URem(unsigned(folded, 14) + residue(p, 14, 5) + residue(p, 12, 2), KEM_Q)
    yield Lemma([z3.ULT(folded, 2**12 + KEM_Q)], state["multiplier_reduced"] == unsigned(remainder, design.bits))


def reduction(modulus: Modulus, design: Design, circuit: Circuit) -> Iterator[Lemma]:
    return (_kem_reduction if modulus.q == KEM_Q else _sparse_reduction)(design, modulus, circuit)
