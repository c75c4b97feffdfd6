"""Barrett's reduction in a build with rings: what each register of the Verilog holds, and why that gives p mod q.

q has k bits, and p is any product below 2^(k + 24). The estimate of p / q is counted in 64ths.
"""

from collections.abc import Iterator

import z3  # type: ignore[import, unused-ignore]

from sabrium_compiler.isa._description import RING_BITS

from .circuit import Circuit, State, Term, shifted, signed, unsigned
from .claims import Lemma
from .design import DSP_BITS, Design
from .divisor import RECIPROCAL_BITS, Divisor, reciprocal_of
from .multiplier import on_a_carry_chain, step
from .standards import BITS, mod

_TOP_BITS, _LOW_TOP_BITS, _NARROW_BITS = 27, 10, 25
_SCALE, _ONE = 2**22, 64  # top * reciprocal / _SCALE is the estimate, in which _ONE stands for 1
_MOST_DROPPED = 9  # of the estimate, by the truncated product


def _floor(value: Term, places: int) -> Term:
    return z3.LShR(value, places) if z3.is_bv(value) else value / 2**places


def _row(number: int, digit: Term, reciprocal: Term) -> Term:
    """What one radix-4 digit of top's low bits adds to the estimate. For integers and bit vectors alike."""
    return _floor(z3.Sum([z3.If(digit > count, _floor(reciprocal, 14), 0) for count in range(3)]), 8 - 2 * number)


def _low(value: Term, bits: int) -> Term:
    return z3.Extract(bits - 1, 0, value)


def _low_share(held: Term, top: Term, reciprocal: Term) -> Iterator[Lemma]:
    """The register holds _ONE plus the rows. Their sum has the Verilog's shape, and each link is shown apart."""
    leading = unsigned(z3.Extract(RECIPROCAL_BITS - 1, 14, reciprocal), held.size())
    triple = on_a_carry_chain(leading, leading << 1, False)
    base, addend = z3.BitVecs("base addend", held.size())
    total, most = z3.BitVecVal(_ONE, held.size()), _ONE

    def link(number: int, base: Term, addend: Term) -> Term:
        return unsigned(_low(on_a_carry_chain(base, addend, False), 7 + 2 * number), held.size())

    for number in range(_LOW_TOP_BITS // 2):
        digit, limit = z3.Extract(2 * number + 1, 2 * number, top), 3 * 2 ** (4 + 2 * number)
        multiple = z3.If(digit == 0, 0, z3.If(digit == 1, leading, z3.If(digit == 2, leading << 1, triple)))
        row = _floor(multiple, 8 - 2 * number)
        yield Lemma([], unsigned(row, BITS) == _row(number, unsigned(digit, BITS), unsigned(reciprocal, BITS)))
        yield Lemma([], z3.ULT(row, limit))
        adds = unsigned(link(number, base, addend), BITS) == unsigned(base, BITS) + unsigned(addend, BITS)
        yield Lemma([z3.ULE(base, most), z3.ULT(addend, limit)], adds)
        if number == 0:
            yield Lemma([], link(number, total, row) == total | row)
        total, most = link(number, total, row) if number else total | row, most + limit
    if z3.is_bv_value(reciprocal):
        yield Lemma([], held == total)
    else:  # the solver needs constant digits
        for value in range(2**_LOW_TOP_BITS):
            fixed = z3.Concat(z3.Extract(_TOP_BITS - 1, _LOW_TOP_BITS, top), z3.BitVecVal(value, _LOW_TOP_BITS))
            yield Lemma([], z3.substitute(held == total, (top, fixed)))


def _registers(divisor: Divisor, design: Design, circuit: Circuit) -> Iterator[Lemma]:
    def after(steps: int = 1, **registers: Term) -> State:
        state = circuit.any_state().cut(**{f"multiplier_{name}": term for name, term in registers.items()})
        for _ in range(steps):
            state = step(state, divisor)
        return state

    high, low = z3.BitVec("high", design.high_bits), z3.BitVec("low", design.low_bits)
    p = shifted(high, design.booth_bits, 2 * design.bits) + signed(low, 2 * design.bits)
    scaled = z3.LShR(shifted(p, 3, p.size() + 3), unsigned(divisor.width, p.size() + 3))
    yield Lemma([], after(highProduct=high, lowProduct=low)["multiplier_top"] == _low(scaled, _TOP_BITS))
    yield Lemma([], after(3, highProduct=high, lowProduct=low)["multiplier_lowBits_stage_2"] == _low(p, _NARROW_BITS))

    top, wide = z3.BitVec("top", _TOP_BITS), RECIPROCAL_BITS + DSP_BITS
    state = after(top=top)
    product = unsigned(divisor.reciprocal, wide) * unsigned(z3.Extract(_TOP_BITS - 1, _LOW_TOP_BITS, top), wide)
    yield Lemma([], state["multiplier_highShare"] == z3.Extract(wide - 1, 12, product))
    yield from _low_share(state["multiplier_lowShare"], top, divisor.reciprocal)

    high, low = z3.BitVec("high_share", wide - 12), z3.BitVec("low_share", 15)
    quotient = z3.Extract(high.size() - 1, 6, high + unsigned(low, high.size()))
    yield Lemma([], after(highShare=high, lowShare=low)["multiplier_quotient"] == quotient)

    p, quotient = z3.BitVecs("p quotient", _NARROW_BITS)
    state, wide = after(lowBits_stage_2=p, quotient=quotient), RING_BITS + DSP_BITS
    multiple = unsigned(divisor.value, wide) * unsigned(_low(quotient, DSP_BITS), wide)
    yield Lemma([], state["multiplier_multiple"] == _low(multiple, _NARROW_BITS))
    corner = _low(divisor.value, _NARROW_BITS - DSP_BITS) * z3.Extract(_NARROW_BITS - 1, DSP_BITS, quotient)
    yield Lemma([], state["multiplier_minuend"] == p - shifted(corner, DSP_BITS, _NARROW_BITS))

    minuend, multiple = z3.BitVecs("minuend multiple", _NARROW_BITS)
    rest, reduced = signed(minuend - multiple, BITS), after(minuend=minuend, multiple=multiple)["multiplier_reduced"]
    yield Lemma([rest >= -divisor.q, rest < divisor.q], unsigned(reduced, BITS) == mod(rest, divisor.q))


def _is_close(estimate: Term, product: Term, dropped: int = _MOST_DROPPED) -> Term:
    """Of the sum of both shares, and top * reciprocal."""
    return z3.And((estimate - _ONE) * _SCALE <= product, product <= (estimate - _ONE + dropped) * _SCALE)


def _truncated_product() -> Iterator[Lemma]:
    """For any reciprocal. `upper` stands for its product with top's high bits, so no unknowns are multiplied."""
    upper, reciprocal = z3.Ints("upper reciprocal")
    digits = z3.IntVector("digit", _LOW_TOP_BITS // 2)
    lower = z3.Sum([z3.If(digit > count, reciprocal * 4**i, 0) for i, digit in enumerate(digits) for count in range(3)])
    estimate = _floor(upper, 12) + _ONE + z3.Sum([_row(i, digit, reciprocal) for i, digit in enumerate(digits)])
    yield Lemma([upper >= 0, reciprocal >= 0], _is_close(estimate, upper * 2**_LOW_TOP_BITS + lower))


def _rest(q: Term, power: Term, reciprocal: Term, sort: Term, dropped: int = _MOST_DROPPED) -> Lemma:
    """`power` is 2^k. Each rounding is given by the bounds that it meets, so this holds of real numbers too."""
    p, top, estimate, quotient = (z3.Const(name, sort) for name in ("p", "top", "estimate", "quotient"))
    known = [
        z3.And(power <= 2 * q, q < power, reciprocal >= 0),
        z3.And(reciprocal * q < power * 2**25, power * 2**25 <= (reciprocal + 1) * q),
        z3.And(p >= 0, p < power * 2**RING_BITS),
        z3.And(top >= 0, top * power <= 8 * p, 8 * p < (top + 1) * power),
        _is_close(estimate, top * reciprocal, dropped),
        z3.And(quotient * _ONE <= estimate, estimate < (quotient + 1) * _ONE),
    ]
    rest = p - quotient * q
    return Lemma(known, z3.And(top < 2**_TOP_BITS, reciprocal < 2**RECIPROCAL_BITS, rest >= -q, rest < q))


def remainder(design: Design, faulty: bool = False) -> Iterator[Lemma]:
    """The quotient leaves a rest in [-q, q), for every q. The control lets the product drop over a quarter."""
    yield from _truncated_product()
    q, reciprocal = z3.Reals("q reciprocal")
    for k in range(2, RING_BITS + 1):
        yield _rest(q, 2**k, reciprocal, z3.RealSort(), _ONE // 4 + 1 if faulty else _MOST_DROPPED)


def reduction(q: int | None, design: Design, circuit: Circuit) -> Iterator[Lemma]:
    """For one q, the bound on the rest is shown again, of integers and with q's own reciprocal."""
    yield from _registers(Divisor.of(q) if q else Divisor.unknown(), design, circuit)
    if q:
        yield _rest(z3.IntVal(q), 2 ** q.bit_length(), z3.IntVal(reciprocal_of(q)), z3.IntSort())
