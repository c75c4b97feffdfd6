"""The Coefficient instructions.

All have one shape: each coefficient x of the polynomial operand and field f of the byte input give a
signed value v, which may be checked and stored, and a field of the byte output. A step works on all 256 at once.
"""

from collections.abc import Callable
from operator import add, sub

from ..isa import ENUMS, MODULI
from . import _samplers
from ._ring import FIELD_BITS, RINGS, N, Polynomial, pack_fields, unpack_fields
from ._state import Fields, Sponge, State, operands, require_apart, specified

_DILITHIUM_Q, _KEM_Q = MODULI["dilithium"], MODULI["kem"]
_GAMMA2 = ((_DILITHIUM_Q - 1) // 88, (_DILITHIUM_Q - 1) // 32)
_DROPPED_BITS = 13

_Results = tuple[list[int], list[int]]  # each v, and each field of the output
_Step = Callable[[Polynomial, list[int], Fields], _Results]
_ZEROS = [0] * N


def _centre(xs: Polynomial, fields: Fields) -> list[int]:
    return RINGS[fields["modulus"]].centre(xs)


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
    specified(fields["in_bits"] <= FIELD_BITS, f"its fields are wider than {FIELD_BITS} bits")
    return fs


def _unpack(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    vs = _whole(fs, fields)
    if RINGS[fields["modulus"]].q == _KEM_Q and max(vs) < 1 << _KEM_Q.bit_length():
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
    specified(fields["in_bits"] <= 12, "its fields are wider than 12 bits")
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


def _uniform(sponge: Sponge, fields: Fields) -> _Results:
    vs = _samplers.uniform(sponge, fields["in_bits"], RINGS[fields["modulus"]].q)
    return vs, vs


def _eta(sponge: Sponge, fields: Fields) -> _Results:
    offsets = _samplers.bounded(sponge, fields["in_bits"], 2 if fields["shift"] % 2 else 4)
    return _from_top(offsets, fields), offsets


def _ball(sponge: Sponge, fields: Fields) -> _Results:
    vs = _samplers.in_ball(sponge, fields["constant"] % 64 or 64)
    return vs, vs


_STEPS: dict[str, _Step] = {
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
}
_SAMPLERS: dict[str, Callable[[Sponge, Fields], _Results]] = {
    "sample.uniform": _uniform,
    "sample.eta": _eta,
    "sample.ball": _ball,
}
_CONSTANT_IS_NO_BOUND = frozenset({"round", "sample.ball"})

MNEMONICS = frozenset(_STEPS) | frozenset(_SAMPLERS)


def _operand(state: State, fields: Fields, q: int) -> Polynomial:
    combine = ENUMS["Combine"][fields["combine"]]
    if combine == "none":
        return _ZEROS
    a = state.polynomial(fields["a"], q)
    if combine == "single":
        return a
    return [x % q for x in map(add if combine == "sum" else sub, a, state.polynomial(fields["b"], q))]


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    in_bits, out_bits, q = fields["in_bits"], fields["out_bits"], RINGS[fields["modulus"]].q
    source, target = operands((8 * fields["source"], N * in_bits // 8), (8 * fields["target"], N * out_bits // 8))
    bound = 0 if mnemonic in _CONSTANT_IS_NO_BOUND else fields["constant"]
    if fields["sponge"] or mnemonic in _SAMPLERS:
        state.sponge.require_words()
    else:
        require_apart(source, target)

    if mnemonic in _SAMPLERS:
        specified(out_bits <= 8, "its output's fields are wider than 8 bits")
        values, outputs = _SAMPLERS[mnemonic](state.sponge, fields)
        state.sponge.close()
    else:
        data = state.sponge.squeeze(len(source)) if fields["sponge"] else state.read(source.start, len(source))
        if not (out_bits or fields["store"] or bound):
            return
        fs = unpack_fields(data, in_bits)
        values, outputs = _STEPS[mnemonic](_operand(state, fields, q), fs, fields)
        if mnemonic == "unpack":
            state.raise_flag(fields["flag"], bound > 0 and max(fs) >= q)

    largest = max(map(abs, values))
    specified(largest < q, f"a value is not between -{q} and {q}")
    if out_bits > FIELD_BITS:
        outputs = [output % (1 << FIELD_BITS) for output in outputs]
    if out_bits:
        state.write(target.start, pack_fields(outputs, out_bits))
    if fields["store"]:
        state.slots[fields["d"]] = [v % q for v in values]
    state.raise_flag(fields["flag"], 0 < bound <= largest)
