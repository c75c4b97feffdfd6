"""The Coefficient instructions.

All have one shape: each coefficient x of the polynomial operand and field f of the byte input give a
signed value v, which may be checked and stored, and a field of the byte output. A step works on all 256 at once.
"""

from collections.abc import Callable
from operator import add, sub

from ..isa import ENUMS, MODULI
from . import _samplers
from ._ring import RINGS, N, Polynomial, pack_fields, unpack_fields
from ._state import FaultCode, Fields, Sponge, State, Trap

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


def _unpack(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    return fs, _ZEROS


def _unpack_signed(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    sign = 1 << (fields["in_bits"] - 1)
    return [(f ^ sign) - sign for f in fs], _ZEROS


def _unpack_offset(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    return _from_top(fs, fields), _ZEROS


def _binomial(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    half = fields["in_bits"] // 2
    vs = [(f % (1 << half)).bit_count() - (f >> half).bit_count() for f in fs]
    return vs, vs


def _round(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    width, constant, in_bits, out_bits = (fields[name] for name in ("shift", "constant", "in_bits", "out_bits"))
    totals = [x + constant - (f << (width - in_bits)) for x, f in zip(_centre(xs, fields), fs, strict=True)]
    return _ZEROS, [total % (1 << width) >> (width - out_bits) for total in totals]


def _split(xs: Polynomial, step: int) -> _Results:
    """The lows and highs, with x = high * step + low and -step/2 < low <= step/2."""
    below_half = step // 2 - 1
    return [(x + below_half) % step - below_half for x in xs], [(x + below_half) // step for x in xs]


def _power2round(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    return _split(xs, 1 << _DROPPED_BITS)


def _high_parts(fields: Fields) -> int:
    return (_DILITHIUM_Q - 1) // (2 * _GAMMA2[fields["shift"]])


def _decompose(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    lows, highs = _split(xs, 2 * _GAMMA2[fields["shift"]])
    wraps = _high_parts(fields)  # here x - low = q - 1
    lows = [low - 1 if high == wraps else low for low, high in zip(lows, highs, strict=True)]
    return lows, [high % wraps for high in highs]


def _makehint(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    pairs, gamma2 = zip(_centre(xs, fields), fs, strict=True), _GAMMA2[fields["shift"]]
    return _ZEROS, [1 if abs(low) > gamma2 or (low == -gamma2 and f != 0) else 0 for low, f in pairs]


def _usehint(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    triples, count = zip(*_decompose(xs, fs, fields), fs, strict=True), _high_parts(fields)
    return _ZEROS, [(high + (f if low > 0 else -f)) % count for low, high, f in triples]


def _divide_rounding(dividend: int, divisor: int) -> int:
    """The nearest integer to the quotient, with halves rounded up."""
    return (2 * dividend + divisor) // (2 * divisor)


def _compress(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    return _ZEROS, [_divide_rounding(x << fields["out_bits"], _KEM_Q) for x in xs]


def _decompress(xs: Polynomial, fs: list[int], fields: Fields) -> _Results:
    return [_divide_rounding(f * _KEM_Q, 1 << fields["in_bits"]) for f in fs], _ZEROS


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
_SAMPLERS: dict[str, Callable[[Sponge, Fields], list[int]]] = {
    "sample.uniform": lambda sponge, fields: _samplers.uniform(sponge, RINGS[fields["modulus"]].q),
    "sample.eta": lambda sponge, fields: _samplers.bounded(sponge, 1 << fields["shift"]),
    "sample.ball": lambda sponge, fields: _samplers.in_ball(sponge, fields["constant"]),
}
_CONSTANT_IS_NO_BOUND = frozenset({"round", "sample.ball"})

MNEMONICS = frozenset(_STEPS) | frozenset(_SAMPLERS)


def _operand(state: State, fields: Fields, q: int) -> Polynomial:
    combine, a, b = ENUMS["Combine"][fields["combine"]], state.slots[fields["a"]], state.slots[fields["b"]]
    if combine == "none":
        return _ZEROS
    return [x % q for x in (a if combine == "single" else map(add if combine == "sum" else sub, a, b))]


def _input(state: State, fields: Fields) -> list[int]:
    length = N * fields["in_bits"] // 8
    data = state.sponge.squeeze(length) if fields["sponge"] else state.read(8 * fields["source"], length)
    return unpack_fields(data, fields["in_bits"])


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    if fields["sponge"] and state.sponge.squeezed % 8:
        raise Trap(FaultCode.SPONGE_ORDER)
    q = RINGS[fields["modulus"]].q
    if mnemonic in _SAMPLERS:
        values = _SAMPLERS[mnemonic](state.sponge, fields)
        outputs = _from_top(values, fields) if fields["out_bits"] else _ZEROS
        state.sponge.close()
    else:
        values, outputs = _STEPS[mnemonic](_operand(state, fields, q), _input(state, fields), fields)

    if fields["out_bits"]:
        state.write(8 * fields["target"], pack_fields(outputs, fields["out_bits"]))
    if fields["store"]:
        state.slots[fields["d"]] = [v % q for v in values]
    if fields["constant"] and mnemonic not in _CONSTANT_IS_NO_BOUND:
        bound = min(fields["constant"], q)  # an unpacked field of q or more fails any check
        state.raise_flag(fields["flag"], max(map(abs, values)) >= bound)
