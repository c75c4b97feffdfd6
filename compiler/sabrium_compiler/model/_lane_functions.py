"""What each Coefficient instruction computes.

All have one shape: each coefficient x of the polynomial operand and field f of the byte input give a
signed value v, which may be checked and stored, and a field of the byte output. A step works on all 256 at once,
and finds the modulus in force among the fields, as `q`.
"""

from collections.abc import Callable

from ..isa import MODULI
from ..isa._description import RING_BITS
from . import _samplers
from ._ring import FIELD_BITS, N, Polynomial, Residues
from ._state import Fields, Sponge, specified

_DILITHIUM_Q, _KEM_Q = MODULI["dilithium"], MODULI["kem"]
_GAMMA2 = ((_DILITHIUM_Q - 1) // 88, (_DILITHIUM_Q - 1) // 32)
_DROPPED_BITS = 13

_Results = tuple[list[int], list[int]]  # each v, and each field of the output
_Step = Callable[[Polynomial, list[int], Fields], _Results]
_ZEROS = [0] * N


def _centre(xs: Polynomial, fields: Fields) -> list[int]:
    return Residues(fields["q"]).centre(xs)


def _from_top(values: list[int], fields: Fields) -> list[int]:
    top = 1 << fields["shift"]
    return [top - value for value in values]


def _centred(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    vs = _centre(xs, fields)
    return vs, vs


def _pack(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    return xs, xs


def _pack_offset(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    vs = _centre(xs, fields)
    return vs, _from_top(vs, fields)


def _whole(fs: list[int], fields: Fields) -> list[int]:
    most = RING_BITS if fields["ring"] else FIELD_BITS
    specified(fields["in_bits"] <= most, f"its fields are wider than {most} bits")
    return fs


def _less_q(values: list[int], fields: Fields) -> list[int]:
    q = fields["q"]
    return [value - q if value >= q else value for value in values]


def _unpack(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    vs = _whole(fs, fields)
    if fields["ring"]:
        vs = _less_q(vs, fields)
    elif fields["q"] == _KEM_Q and max(vs) < 1 << _KEM_Q.bit_length():
        vs = [v % _KEM_Q for v in vs]
    return vs, vs


def _unpack_signed(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    specified(fields["in_bits"] > 0, "its fields have no sign bit")
    sign = 1 << (fields["in_bits"] - 1)
    vs = [(f ^ sign) - sign for f in _whole(fs, fields)]
    return vs, vs


def _unpack_offset(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    vs = _from_top(_whole(fs, fields), fields)
    return vs, vs


def _binomial(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    specified(fields["in_bits"] <= 12 or bool(fields["ring"]), "its fields are wider than 12 bits")
    half = fields["in_bits"] // 2
    vs = [(f % (1 << half)).bit_count() - (f >> half).bit_count() for f in fs]
    return vs, vs


def _round(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    width, constant, in_bits, out_bits = (fields[name] for name in ("shift", "constant", "in_bits", "out_bits"))
    vs = _centre(xs, fields)
    if not out_bits:
        return vs, _ZEROS
    specified(max(in_bits, out_bits) <= width <= 13, "W is above 13, or below the width of a field")
    totals = [v + constant - (f << (width - in_bits)) for v, f in zip(vs, fs, strict=True)]
    return vs, [total % (1 << width) >> (width - out_bits) for total in totals]


def _split(xs: Polynomial, step: int) -> _Results:
    """The lows and highs, with x = high * step + low and -step/2 < low <= step/2."""
    below_half = step // 2 - 1
    return [(x + below_half) % step - below_half for x in xs], [(x + below_half) // step for x in xs]


def _power2round(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    return _split(xs, 1 << _DROPPED_BITS)


def _gamma2(fields: Fields) -> int:
    return _GAMMA2[fields["shift"] % 2]


def _high_parts(fields: Fields) -> int:
    return (_DILITHIUM_Q - 1) // (2 * _gamma2(fields))


def _decompose(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    lows, highs = _split(xs, 2 * _gamma2(fields))
    wraps = _high_parts(fields)  # here x - low = q - 1
    lows = [low - 1 if high == wraps else low for low, high in zip(lows, highs, strict=True)]
    return lows, [high % wraps for high in highs]


def _are_set(fs: list[int]) -> list[bool]:
    """A high part has at most six bits."""
    return [f % 64 != 0 for f in fs]


def _makehint(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    specified(not fields["constant"], "it has a bound")
    vs, gamma2 = _centre(xs, fields), _gamma2(fields)
    return vs, [int(abs(v) > gamma2 or (v == -gamma2 and f)) for v, f in zip(vs, _are_set(fs), strict=True)]


def _usehint(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    (lows, highs), count = _decompose(xs, fs, fields), _high_parts(fields)
    triples = zip(lows, highs, _are_set(fs), strict=True)
    return lows, [(high + (hint if low > 0 else -hint)) % count for low, high, hint in triples]


def _divide_rounding(dividend: int, divisor: int) -> int:
    """The nearest integer to the quotient, with halves rounded up."""
    return (2 * dividend + divisor) // (2 * divisor)


def _compress(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    specified(not (fields["store"] or fields["constant"] or fields["in_bits"]), "it has a result, a bound or an input")
    specified(fields["out_bits"] <= 11, "its fields are wider than 11 bits")
    return _ZEROS, [_divide_rounding(x << fields["out_bits"], _KEM_Q) for x in xs]


def _decompress(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    specified(fields["in_bits"] <= 11, "its fields are wider than 11 bits")
    vs = [_divide_rounding(f * _KEM_Q, 1 << fields["in_bits"]) for f in fs]
    return vs, vs


def _fill(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    vs = _less_q([fields["constant"]], fields) * N
    return vs, vs


def _absolute(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    vs = list(map(abs, _centre(xs, fields)))
    return vs, vs


def _shift(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    specified(fields["shift"] < RING_BITS, f"it shifts by more than {RING_BITS - 1} bits")
    vs = [x >> fields["shift"] for x in xs]
    return vs, vs


def _shift_signed(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    specified(fields["constant"] < 1 << FIELD_BITS, f"its C has more than {FIELD_BITS} bits")
    return _shift([v + fields["constant"] for v in _centre(xs, fields)], fs, fields)


def _uniform(sponge: Sponge, fields: Fields) -> _Results:
    vs = _samplers.uniform(sponge, fields["in_bits"], fields["q"])
    return vs, vs


def _eta(sponge: Sponge, fields: Fields) -> _Results:
    offsets = _samplers.bounded(sponge, fields["in_bits"], 2 if fields["shift"] % 2 else 4)
    return _from_top(offsets, fields), offsets


def _ball(sponge: Sponge, fields: Fields) -> _Results:
    vs = _samplers.in_ball(sponge, fields["constant"] % 64 or 64)
    return vs, vs


STEPS: dict[str, _Step] = {
    "zero": _centred,
    "move": _centred,
    "check": _centred,
    "pack": _pack,
    "pack.signed": _centred,
    "pack.offset": _pack_offset,
    "unpack": _unpack,
    "unpack.signed": _unpack_signed,
    "unpack.offset": _unpack_offset,
    "sample.binomial": _binomial,
    "round": _round,
    "power2round": _power2round,
    "decompose": _decompose,
    "makehint": _makehint,
    "usehint": _usehint,
    "compress": _compress,
    "decompress": _decompress,
    "twiddles": _unpack,
    "fill": _fill,
    "absolute": _absolute,
    "shift": _shift,
    "shift.signed": _shift_signed,
    "and": _pack,  # its operands are combined that way
}
SAMPLERS: dict[str, Callable[[Sponge, Fields], _Results]] = {
    "sample.uniform": _uniform,
    "sample.eta": _eta,
    "sample.ball": _ball,
}
# Each gives one number for all of X.
REDUCTIONS: dict[str, Callable[[Polynomial, Fields], int]] = {
    "total": lambda xs, fields: sum(xs),
    "total.squares": lambda xs, fields: min(sum(v * v for v in _centre(xs, fields)), (1 << 32) - 1),
    "maximum": lambda xs, fields: max(map(abs, _centre(xs, fields))),
}
