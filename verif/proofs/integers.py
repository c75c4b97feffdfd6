"""The lemmas about integers that join the lemmas about the multiplier's Verilog.

All but the last two functions serve for integers and for bit vectors, so both sides speak of the same expressions.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import z3  # type: ignore[import, unused-ignore]

from .circuit import Term, signed
from .claims import Lemma
from .design import Design, ProofError
from .standards import KEM_Q


def signed_sum(base: Term, addend: Term, negative: bool) -> Term:
    return base - addend if negative else base + addend


def booth_rows(w_low: int, bits: int, a: Term, add: Callable[[Term, Term, bool], Term] = signed_sum) -> list[Term]:
    """The running sums of a times the radix-4 digits of a signed number. Each passes on all but its two low bits."""
    doubled = (w_low - (w_low >> bits - 1 << bits)) << 1
    rows, carried = [], a.sort().cast(0)
    for i in range(0, bits, 2):
        below, middle, top = (doubled >> i + j & 1 for j in range(3))
        multiple = (0 * a, a, a << 1 if z3.is_bv(a) else 2 * a)[abs(below + middle - 2 * top)]
        rows.append(add(carried, multiple, top == 1))
        carried = signed(z3.Extract(a.size() - 1, 2, rows[-1]), a.size()) if z3.is_bv(a) else rows[-1] / 4
    return rows


def are_partial_products(near: Term, low: Term, q: int, booth_bits: int) -> Term:
    """All that a reduction may assume. `near` is the DSP block's product, moved to its place."""
    most = q << booth_bits - 1
    return z3.And(near >= 0, near + low >= 0, near + low <= (q - 1) ** 2, low >= -most, low <= most)


def kem_residue(digit: Term, position: int) -> Term:
    """digit * 2^position mod 3329, for a digit below 32."""
    residue = digit.sort().cast(0)
    for value in range(1, 32):
        residue = z3.If(digit == value, (value << position) % KEM_Q, residue)
    return residue


@dataclass(frozen=True)
class Estimate:
    """Four times the estimate of p / q is (p >> p_shift) + (near >> near_shift) + table[near >> table_shift].

    Nothing rests on how the table is worked out here: one lemma finds it in the Verilog, and another shows it right.
    """

    p_shift: int
    near_shift: int
    table_shift: int
    table: Sequence[int]


def exponents(q: int) -> tuple[int, int]:
    """k and m, of q = 2^k - 2^m + 1."""
    k = q.bit_length()
    m = (2**k - q).bit_length()
    if q != 2**k - 2**m + 1:
        raise ProofError(f"no proof is written for the modulus {q}, which is not 2^k - 2^m + 1")
    return k, m


def estimate(q: int, booth_bits: int) -> Estimate:
    k, m = exponents(q)
    distance, unit = 1 << k + booth_bits - 1, q << 2 * k - m - 2

    def rest(p: int, near: int) -> int:
        return p * ((1 << 2 * k - m) - (q << k - m)) - near * q

    for shift in (2 * k - 5, 2 * k - 6):
        starts = range(0, 1 << 2 * k, 1 << shift)
        table = [rest(start + starts.step + distance, start + starts.step) // unit + 2 for start in starts]
        if all((entry - 4) * unit <= rest(start - distance, start) for start, entry in zip(starts, table, strict=True)):
            break
    return Estimate(k - 2, 2 * k - m - 2, shift, table)


def product(design: Design, faulty: bool = False) -> Iterator[Lemma]:
    """The partial products add up to a * w. The control rounds w's high part wrongly.

    The solver is erratic on products of unknowns, so it meets them once: `p` stands for a * w, and `top` for a * w_top.
    """
    a, w_top, w_rest, p, top = z3.Ints("a w_top w_rest p top")
    radix, limit = 2**design.booth_bits, 2 ** (design.bits + 1)
    rounding = 0 if design.has_rings else radix // 2
    for q in [2**design.bits] if design.has_rings else [modulus.q for modulus in design.moduli]:
        reduced, w = z3.And(a >= 0, a < q), radix * w_top + w_rest
        bounded = z3.And(top >= 0, p <= (q - 1) ** 2)
        known = z3.substitute(z3.And(bounded, p == radix * top + w_rest * a), (p, a * w), (top, a * w_top))
        yield Lemma([reduced, w_top >= 0, w_rest >= 0, w < q], known)
        for w_low in range(radix):
            high = top + a * ((w_low + rounding - faulty) // radix)
            *settled, last = rows = booth_rows(w_low, design.signed_booth_bits, a)
            low = sum(row % 4 * 4**i for i, row in enumerate(settled)) + last * 4 ** len(settled)
            fit = z3.And(high < 2**design.high_bits, *(z3.And(row >= -limit, row < limit) for row in rows))
            bounds = design.has_rings or are_partial_products(radix * high, low, q, design.booth_bits)
            holds = z3.And(radix * high + low == p, fit, bounds)
            yield Lemma([reduced, bounded, p == radix * top + w_low * a], holds)


def remainder(design: Design, faulty: bool = False) -> Iterator[Lemma]:
    """The estimate leaves a rest in [-q, q), and a fold keeps the residue. The control's estimate is a quarter less."""
    near, low, digit = z3.Ints("near low digit")
    p = near + low
    for q in (modulus.q for modulus in design.moduli if modulus.q != KEM_Q):
        known, terms = are_partial_products(near, low, q, design.booth_bits), estimate(q, design.booth_bits)
        yield Lemma([known], near / 2**terms.table_shift < len(terms.table))
        for top, entry in enumerate(terms.table):
            rest = p - (p / 2**terms.p_shift + near / 2**terms.near_shift + entry - int(faulty)) / 4 * q
            yield Lemma([known, near / 2**terms.table_shift == top], z3.And(rest >= -q, rest < q))
    for position in (12, 14, 19):
        yield Lemma([digit >= 0, digit < 32], kem_residue(digit, position) == digit * 2**position % KEM_Q)
