"""The definitions of FIPS 203, FIPS 204 and the instruction set, on signed 32-bit terms. No value reaches 2^27."""

import z3  # type: ignore[import, unused-ignore]

from .circuit import Term

BITS = 32
Q = 8380417
KEM_Q = 3329
GAMMA2S = ((Q - 1) // 88, (Q - 1) // 32)  # by their codes in an instruction


def mod(value: Term, q: Term) -> Term:
    """For a value in [-q, 2q)."""
    return z3.If(value < 0, value + q, z3.If(value >= q, value - q, value))


def centred_mod(value: Term, alpha: int) -> Term:
    """mod±, for a value that is not negative."""
    rest = z3.URem(value, alpha)
    return z3.If(rest > alpha // 2, rest - alpha, rest)


def low_bits(value: Term, count: Term) -> Term:
    """mod 2^count."""
    return value & (z3.BitVecVal(1, BITS) << count) - 1


def centre(x: Term, q: Term) -> Term:
    """mod± q, for x in [0, q)."""
    return z3.If(x > q >> 1, x - q, x)


def twos_complement(f: Term, bits: int) -> Term:
    return z3.If(f >= 2 ** (bits - 1), f - 2**bits, f)


def binomial(f: Term, bits: int) -> Term:
    """Saber's secrets, and a coefficient of FIPS 203's algorithm 8."""
    ones = [f >> i & 1 for i in range(bits)]
    return sum(ones[: bits // 2]) - sum(ones[bits // 2 :])


def power2round(r: Term) -> tuple[Term, Term]:
    """FIPS 204, algorithm 35."""
    r0 = centred_mod(r, 2**13)
    return z3.UDiv(r - r0, 2**13), r0


def decompose(r: Term, gamma2: int) -> tuple[Term, Term]:
    """FIPS 204, algorithm 36."""
    r0 = centred_mod(r, 2 * gamma2)
    wraps = r - r0 == Q - 1
    return z3.If(wraps, 0, z3.UDiv(r - r0, 2 * gamma2)), z3.If(wraps, r0 - 1, r0)


def make_hint(z: Term, r: Term, gamma2: int) -> Term:
    """FIPS 204, algorithm 39."""
    return decompose(r, gamma2)[0] != decompose(mod(r + z, Q), gamma2)[0]


def use_hint(h: Term, r: Term, gamma2: int) -> Term:
    """FIPS 204, algorithm 40."""
    m = (Q - 1) // (2 * gamma2)
    r1, r0 = decompose(r, gamma2)
    return z3.If(h == 1, mod(z3.If(r0 > 0, r1 + 1, r1 - 1), m), r1)


def _rounded(numerator: Term, denominator: int) -> Term:
    """The nearest integer to a fraction, with ties up."""
    return z3.UDiv(2 * numerator + denominator, 2 * denominator)


def compress(x: Term, d: int) -> Term:
    """FIPS 203, equation 4.7."""
    return z3.URem(_rounded(2**d * x, KEM_Q), 2**d)


def decompress(y: Term, d: int) -> Term:
    """FIPS 203, equation 4.8."""
    return _rounded(KEM_Q * y, 2**d)
