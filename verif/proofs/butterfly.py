"""Modular multiplication and the butterfly around it, in lemmas that meet at the pipeline's registers.

No solver takes a 23-bit product and its remainder at once. So the product stays in its two registers, `high` and
`low`. integers.py shows that 64 * high + low is a * w, and each reduction is proved for any such pair.
"""

from collections.abc import Iterator

import z3  # type: ignore[import, unused-ignore]

from .circuit import Circuit, State, Term, shifted, signed, unsigned
from .claims import Claim, Lemma
from .design import BUTTERFLY, KEM_PRODUCT_FAULT, Fault
from .integers import are_partial_products, booth_rows, kem_residue, quarters
from .standards import BITS, KEM_Q, Q, mod

_COOLEY_TUKEY, _GENTLEMAN_SANDE, _SIDE_BY_SIDE, _TOP_ONLY = range(4)
_GIVEN_X, _LATE_X, _ZERO_X = range(3)
_WIDE = 48  # holds 64 * high + low with a sign
_MODULI = (Q, KEM_Q)

_X, _Y, _W, _A, _PRODUCT = z3.BitVecs("x y w a product", 23)
_HIGH, _LOW = z3.BitVec("high", 40), z3.BitVec("low", 29)
_SHAPE, _X_SOURCE = z3.BitVecs("shape x_source", 2)


def _step(state: State, q: int, **inputs: Term) -> State:
    return state.step(EN_step=True, step_modulus=q == KEM_Q, **inputs)


def _entered(circuit: Circuit, q: int) -> State:
    return _step(circuit.any_state(), q, step_mode=z3.Concat(_SHAPE, _X_SOURCE), step_x=_X, step_y=_Y, step_w=_W)


def _below(q: int, *terms: Term) -> list[Term]:
    return [z3.ULT(term, q) for term in terms]


def _operands(circuit: Circuit) -> Iterator[Lemma]:
    x, y, w = (unsigned(each, BITS) for each in (_X, _Y, _W))
    for q in _MODULI:
        state, ranges = _entered(circuit, q), _below(q, _X, _Y, _W)
        a = z3.If(_SHAPE == _GENTLEMAN_SANDE, mod(y - x, q), y)
        yield Lemma(ranges, unsigned(state["multiplier_multiplicand"], BITS) == a)
        yield Lemma(ranges, unsigned(state["multiplier_high"], BITS) == z3.UDiv(w + 32, 64))


def _partial_products(circuit: Circuit) -> Iterator[Lemma]:
    w_high = z3.BitVec("w_high", 17)
    state = circuit.any_state().step(EN_step=True, step_w=_W)
    state = state.cut(multiplier_multiplicand=_A, multiplier_high=w_high).step(EN_step=True)
    yield Lemma(_below(Q, _A), state["multiplier_highProduct"] == unsigned(_A, 40) * unsigned(w_high, 40))
    # The solver needs constant digits, so each value of w's low six bits has a lemma of its own.
    for w_low in range(64):
        w = z3.Concat(z3.Extract(22, 6, _W), z3.BitVecVal(w_low, 6))
        rows = booth_rows(w_low, [shifted(_A, i, 29) for i in range(6)])
        yield Lemma(_below(Q, _A), z3.substitute(state["multiplier_lowProduct"], (_W, w)) == rows)


def _reducing(circuit: Circuit, q: int) -> tuple[Term, Term, State]:
    """What is known of a pair of partial products, their sum, and the state one step later."""
    state = _step(circuit.any_state().cut(multiplier_highProduct=_HIGH, multiplier_lowProduct=_LOW), q)
    high, low = unsigned(_HIGH, _WIDE), signed(_LOW, _WIDE)
    return are_partial_products(high, low, q), 64 * high + low, state


def _reduction(circuit: Circuit) -> Iterator[Lemma]:
    assumption, p, state = _reducing(circuit, Q)
    yield Lemma([assumption], state["multiplier_lowBits"] == z3.Extract(23, 0, p))
    p_top, high_top = unsigned(z3.Extract(45, 21, p), 26), unsigned(z3.Extract(39, 25, _HIGH), 26)
    for top in range(32):
        quotient = z3.Extract(25, 2, quarters(p_top, high_top, top))
        yield Lemma(
            [assumption, z3.Extract(39, 35, _HIGH) == top], unsigned(state["multiplier_quotient"], 24) == quotient
        )

    # p - quotient * q is known to lie in [-q, q), so it is what 24 bits of it say. q is 2^23 - 2^13 + 1.
    p, quotient = z3.BitVec("p", 24), z3.BitVec("quotient", 23)
    state = _step(circuit.any_state().cut(multiplier_lowBits=p, multiplier_quotient=quotient), Q)
    wide = unsigned(quotient, 24)
    rest = signed(p - wide + (wide << 13) - (wide << 23), BITS)
    yield Lemma([rest >= -Q, rest < Q], unsigned(state["multiplier_reduced"], BITS) == mod(rest, Q))


def _kem_reduction(circuit: Circuit) -> Iterator[Lemma]:
    """The result is the remainder of p with three of its digits replaced by their residues. That sum is below 2^14."""

    def residue(p: Term, position: int, bits: int) -> Term:
        return kem_residue(unsigned(z3.Extract(position + bits - 1, position, p), 14), position)

    assumption, p, state = _reducing(circuit, KEM_Q)
    yield Lemma([assumption], unsigned(state["multiplier_lowBits"], _WIDE) == p)
    p, folded = state["multiplier_lowBits"], unsigned(state["multiplier_firstFold"], 14)
    yield Lemma([assumption], folded == unsigned(z3.Extract(11, 0, p), 14) + residue(p, 19, 5))
    yield Lemma([assumption], z3.ULT(folded, 2**12 + KEM_Q))
    p, folded = z3.BitVec("p", 24), z3.BitVec("folded", 13)
    state = _step(circuit.any_state().cut(multiplier_lowBits=p, multiplier_firstFold=folded), KEM_Q)
    remainder = z3.URem(unsigned(folded, 14) + residue(p, 14, 5) + residue(p, 12, 2), KEM_Q)
    yield Lemma([z3.ULT(folded, 2**12 + KEM_Q)], state["multiplier_reduced"] == unsigned(remainder, 23))


def _results(circuit: Circuit) -> Iterator[Lemma]:
    late_x = z3.BitVec("late_x", 12)
    given, late, y, product = (unsigned(each, BITS) for each in (_X, late_x, _Y, _PRODUCT))
    x = z3.If(_X_SOURCE == _GIVEN_X, given, z3.If(_X_SOURCE == _LATE_X, late, 0))
    for q in _MODULI:
        state = _step(_step(_step(_entered(circuit, q), q), q), q, step_lateX=late_x)
        state = _step(state.cut(multiplier_reduced=_PRODUCT), q)
        top, bottom = unsigned(state["top"], BITS), unsigned(state["bottom"], BITS)
        ranges = [*_below(q, given, late, y, product), z3.ULE(_X_SOURCE, _ZERO_X)]
        yield Lemma([*ranges, _SHAPE == _COOLEY_TUKEY], top == mod(x - product, q))
        yield Lemma([*ranges, _SHAPE == _COOLEY_TUKEY], bottom == mod(x + product, q))
        yield Lemma([*ranges, _SHAPE != _COOLEY_TUKEY], bottom == product)
        yield Lemma([*ranges, _SHAPE == _SIDE_BY_SIDE], top == x)
        yield Lemma([*ranges, _SHAPE == _TOP_ONLY], top == mod(x - product, q))
        is_half = z3.And(top < q, mod(2 * top, q) == mod(x + y, q))
        yield Lemma([*ranges, _SHAPE == _GENTLEMAN_SANDE, _X_SOURCE == _GIVEN_X], is_half)
    before = circuit.any_state()
    paused = before.step(EN_step=False)
    yield Lemma([], z3.And([paused[name] == before[name] for name in before.registers]))


CLAIMS = [
    Claim(
        "operands",
        "the multiplier gets a = y or y - x mod q, and w's high part",
        BUTTERFLY,
        _operands,
        Fault("multiplier_multiplicand", 0, "step_x", Q - 1),
    ),
    Claim(
        "partial-products",
        "the DSP and the Booth rows multiply a by the two parts of w",
        BUTTERFLY,
        _partial_products,
        Fault("multiplier_lowProduct", 28, "multiplier_multiplicand", Q - 1),
    ),
    Claim(
        "reduction-8380417",
        "every product is reduced to its remainder",
        BUTTERFLY,
        _reduction,
        Fault("multiplier_quotient", 1, "multiplier_highProduct", Q - 1),
    ),
    Claim(
        "reduction-3329",
        "every product is reduced to its remainder",
        BUTTERFLY,
        _kem_reduction,
        KEM_PRODUCT_FAULT,
    ),
    Claim(
        "butterfly",
        "each shape's sums, differences and halves are right mod q, and a pause changes nothing",
        BUTTERFLY,
        _results,
        Fault("topResult", 0, "multiplier_reduced", Q - 1),
    ),
]
