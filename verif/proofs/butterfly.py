"""The butterfly around the multiplier, and the claims about both."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import z3  # type: ignore[import, unused-ignore]

from sabrium_compiler.isa._description import Modulus

from . import barrett, multiplier
from .circuit import Circuit, State, Term, unsigned
from .claims import Claim, Lemma
from .controls import butterfly_faults
from .design import Design
from .divisor import SAPPHIRE, Divisor
from .multiplier import step
from .standards import BITS, mod

_COOLEY_TUKEY, _GENTLEMAN_SANDE, _SIDE_BY_SIDE, _TOP_ONLY = range(4)
_GIVEN_X, _LATE_X, _ZERO_X = range(3)
_SHAPE, _X_SOURCE = z3.BitVecs("shape x_source", 2)


def _moduli(design: Design) -> Sequence[Modulus | Divisor]:
    """With rings, the fixed moduli are divisors like any other."""
    return [Divisor.unknown()] if design.has_rings else design.moduli


def _entered(design: Design, modulus: Modulus | Divisor, circuit: Circuit) -> tuple[Term, Term, Term, State]:
    """x, y and w, and the state after they have gone in."""
    x, y, w = z3.BitVecs("x y w", design.bits)
    state = step(circuit.any_state(), modulus, step_mode=z3.Concat(_SHAPE, _X_SOURCE), step_x=x, step_y=y, step_w=w)
    return unsigned(x, BITS), unsigned(y, BITS), unsigned(w, BITS), state


def _operands(design: Design, circuit: Circuit) -> Iterator[Lemma]:
    radix = 2**design.booth_bits
    for modulus in _moduli(design):
        x, y, w, state = _entered(design, modulus, circuit)
        ranges = [each < modulus.q for each in (x, y, w)]
        a = z3.If(_SHAPE == _GENTLEMAN_SANDE, mod(y - x, modulus.q), y)
        multiplicand, high = (unsigned(state[f"multiplier_{name}"], BITS) for name in ("multiplicand", "high"))
        yield Lemma(ranges, multiplicand == a)
        if design.has_rings:  # neither factor need be reduced
            yield Lemma([_SHAPE != _GENTLEMAN_SANDE], multiplicand == y)
            yield Lemma([], high == z3.UDiv(w, radix))
        else:
            yield Lemma(ranges, high == z3.UDiv(w + radix // 2, radix))


def _results(design: Design, circuit: Circuit) -> Iterator[Lemma]:
    late_x, reduced = z3.BitVec("late_x", 12), z3.BitVec("product", design.bits)
    late, product = unsigned(late_x, BITS), unsigned(reduced, BITS)
    for modulus in _moduli(design):
        q = modulus.q
        given, y, _, state = _entered(design, modulus, circuit)
        x = z3.If(_X_SOURCE == _GIVEN_X, given, z3.If(_X_SOURCE == _LATE_X, late, 0))
        for _ in range(design.multiplier_latency - 2):
            state = step(state, modulus)
        state = step(state, modulus, step_lateX=late_x)
        state = step(state.cut(multiplier_reduced=reduced), modulus)
        top, bottom = unsigned(state["top"], BITS), unsigned(state["bottom"], BITS)
        ranges = [*(each < q for each in (given, late, product)), z3.ULE(_X_SOURCE, _ZERO_X)]
        yield Lemma([*ranges, _SHAPE == _COOLEY_TUKEY], top == mod(x - product, q))
        yield Lemma([*ranges, _SHAPE == _COOLEY_TUKEY], bottom == mod(x + product, q))
        yield Lemma([*ranges, _SHAPE != _COOLEY_TUKEY], bottom == product)
        yield Lemma([*ranges, _SHAPE == _SIDE_BY_SIDE], top == x)
        yield Lemma([*ranges, _SHAPE == _TOP_ONLY], top == mod(x - product, q))
        is_half = z3.And(top < q, mod(2 * top, q) == mod(x + y, q))
        yield Lemma([*ranges, _SHAPE == _GENTLEMAN_SANDE, _X_SOURCE == _GIVEN_X, y < q, q % 2 == 1], is_half)
    before = circuit.any_state()
    paused = before.step(EN_step=False)
    yield Lemma([], z3.And([paused[name] == before[name] for name in before.registers]))


def _reductions(design: Design) -> dict[str, Callable[[Design, Circuit], Iterator[Lemma]]]:
    if design.has_rings:
        return {f"reduction-{q or 'any'}": partial(barrett.reduction, q) for q in (None, *SAPPHIRE)}
    return {f"reduction-{each.q}": partial(multiplier.reduction, each) for each in design.moduli}


def claims(design: Design) -> list[Claim]:
    def claim(name: str, statement: str, lemmas: Callable[[Design, Circuit], Iterator[Lemma]]) -> Claim:
        return Claim(name, statement, design.butterfly, partial(lemmas, design), butterfly_faults(design)[name])

    return [
        claim("operands", "the multiplier gets a = y or y - x mod q, and w's high part", _operands),
        claim(
            "partial-products",
            "the DSP and the Booth rows multiply a by the two parts of w",
            multiplier.partial_products,
        ),
        *(claim(name, "every product is reduced to its remainder", each) for name, each in _reductions(design).items()),
        claim(
            "butterfly",
            "each shape's sums, differences and halves are right mod q, and a pause changes nothing",
            _results,
        ),
    ]
