"""The lemmas about integers that join the lemmas about the multiplier's Verilog.

The first four functions serve for integers and for bit vectors, so both sides speak of the same expressions.
"""

from collections.abc import Iterator, Sequence

import z3  # type: ignore[import, unused-ignore]

from .circuit import Term
from .claims import Lemma
from .standards import KEM_Q, Q


def booth_rows(w_low: int, times_a: Sequence[Term]) -> Term:
    """a times six bits read as a signed number, given a * 2^i for i up to 5."""
    total = 0 * times_a[0]
    for i in (0, 2, 4):
        below, middle, top = (w_low << 1 >> i + j & 1 for j in range(3))
        if digit := below + middle - 2 * top:
            multiple = times_a[i + abs(digit) - 1]
            total = total + multiple if digit > 0 else total - multiple
    return total


def are_partial_products(high: Term, low: Term, q: int) -> Term:
    """All that a reduction may assume."""
    return z3.And(64 * high + low >= 0, 64 * high + low <= (q - 1) ** 2, low >= -32 * q, low <= 32 * q)


def kem_residue(digit: Term, position: int) -> Term:
    """digit * 2^position mod 3329, for a digit below 32."""
    residue = digit.sort().cast(0)
    for value in range(1, 32):
        residue = z3.If(digit == value, (value << position) % KEM_Q, residue)
    return residue


def quarters(p_top: Term, high_top: Term, top: int) -> Term:
    """Four times the estimate of p / q, from p >> 21, high >> 25 and high >> 35."""
    limit = (top + 1) << 41
    return p_top + high_top + (((limit + 2**28) * (2**33 - (Q << 10)) - limit * Q) // (Q << 31) + 2)


def product(rounding: int = 32) -> Iterator[Lemma]:
    """The partial products add up to a * w. Any other `rounding` splits w wrongly, which is the control."""
    a, w_top = z3.Ints("a w_top")
    for q in (Q, KEM_Q):
        for w_low in range(64):
            w = 64 * w_top + w_low
            high = a * (w_top + (w_low + rounding) // 64)
            low = booth_rows(w_low, [a * 2**i for i in range(6)])
            fit_their_registers = z3.And(high >= 0, high < 2**40, low >= -(2**28), low < 2**28)
            holds = z3.And(64 * high + low == a * w, fit_their_registers, are_partial_products(high, low, q))
            yield Lemma([a >= 0, a < q, w >= 0, w < q], holds)


def remainder(bias: int = 0) -> Iterator[Lemma]:
    """The estimate leaves a rest in [-q, q), and a fold keeps the residue. A `bias` in quarters is the control."""
    high, low, digit = z3.Ints("high low digit")
    p = 64 * high + low
    for top in range(32):
        rest = p - (quarters(p / 2**21, high / 2**25, top) + bias) / 4 * Q
        yield Lemma([are_partial_products(high, low, Q), high / 2**35 == top], z3.And(rest >= -Q, rest < Q))
    for position in (12, 14, 19):
        yield Lemma([digit >= 0, digit < 32], kem_residue(digit, position) == digit * 2**position % KEM_Q)
