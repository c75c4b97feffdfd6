"""The Coefficient instructions.

All have one shape: each coefficient x of the polynomial operand and field f of the byte input give a
signed value v, which may be checked and stored, and a field of the byte output.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from operator import add, sub

from ..isa import ENUMS, MODULI
from . import _samplers
from ._ring import RINGS, N, Polynomial, pack_fields, unpack_fields
from ._state import FaultCode, Fields, Sponge, State, Trap

_DILITHIUM_Q, _KEM_Q = MODULI["dilithium"], MODULI["kem"]
_GAMMA2 = ((_DILITHIUM_Q - 1) // 88, (_DILITHIUM_Q - 1) // 32)
_DROPPED_BITS = 13

_Step = Callable[[int, int, Fields], tuple[int, int]]  # (x, f, fields) -> (v, output)


def _centre(x: int, fields: Fields) -> int:
    return RINGS[fields["modulus"]].centre(x)


def _centred(x: int, f: int, fields: Fields) -> tuple[int, int]:
    v = _centre(x, fields)
    return v, v


def _pack(x: int, f: int, fields: Fields) -> tuple[int, int]:
    return x, x


def _pack_offset(x: int, f: int, fields: Fields) -> tuple[int, int]:
    v = _centre(x, fields)
    return v, (1 << fields["shift"]) - v


def _unpack(x: int, f: int, fields: Fields) -> tuple[int, int]:
    return f, 0


def _unpack_signed(x: int, f: int, fields: Fields) -> tuple[int, int]:
    sign = 1 << (fields["in_bits"] - 1)
    return (f ^ sign) - sign, 0


def _unpack_offset(x: int, f: int, fields: Fields) -> tuple[int, int]:
    return (1 << fields["shift"]) - f, 0


def _binomial(x: int, f: int, fields: Fields) -> tuple[int, int]:
    high, low = divmod(f, 1 << fields["in_bits"] // 2)
    value = low.bit_count() - high.bit_count()
    return value, value


def _round(x: int, f: int, fields: Fields) -> tuple[int, int]:
    width = fields["shift"]
    total = _centre(x, fields) + fields["constant"] - (f << (width - fields["in_bits"]))
    return 0, total % (1 << width) >> (width - fields["out_bits"])


def _split(x: int, step: int) -> tuple[int, int]:
    """(low, high) with x = high * step + low and -step/2 < low <= step/2."""
    high = (x + step // 2 - 1) // step
    return x - high * step, high


def _power2round(x: int, f: int, fields: Fields) -> tuple[int, int]:
    return _split(x, 1 << _DROPPED_BITS)


def _decompose(x: int, f: int, fields: Fields) -> tuple[int, int]:
    low, high = _split(x, 2 * _GAMMA2[fields["shift"]])
    return (low - 1, 0) if x - low == _DILITHIUM_Q - 1 else (low, high)


def _makehint(x: int, f: int, fields: Fields) -> tuple[int, int]:
    low, gamma2 = _centre(x, fields), _GAMMA2[fields["shift"]]
    return 0, int(abs(low) > gamma2 or (low == -gamma2 and f != 0))


def _usehint(x: int, f: int, fields: Fields) -> tuple[int, int]:
    low, high = _decompose(x, f, fields)
    return 0, (high + (f if low > 0 else -f)) % ((_DILITHIUM_Q - 1) // (2 * _GAMMA2[fields["shift"]]))


def _divide_rounding(dividend: int, divisor: int) -> int:
    """The nearest integer to the quotient, with halves rounded up."""
    return (2 * dividend + divisor) // (2 * divisor)


def _compress(x: int, f: int, fields: Fields) -> tuple[int, int]:
    return 0, _divide_rounding(x << fields["out_bits"], _KEM_Q)


def _decompress(x: int, f: int, fields: Fields) -> tuple[int, int]:
    return _divide_rounding(f * _KEM_Q, 1 << fields["in_bits"]), 0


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
        return [0] * N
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
        values: Sequence[int] = _SAMPLERS[mnemonic](state.sponge, fields)
        outputs: Iterable[int] = ((1 << fields["shift"]) - v for v in values)
        state.sponge.close()
    else:
        results = map(_STEPS[mnemonic], _operand(state, fields, q), _input(state, fields), repeat(fields))
        values, outputs = zip(*results, strict=True)

    if fields["out_bits"]:
        state.write(8 * fields["target"], pack_fields(outputs, fields["out_bits"]))
    if fields["store"]:
        state.slots[fields["d"]] = [v % q for v in values]
    if fields["constant"] and mnemonic not in _CONSTANT_IS_NO_BOUND:
        bound = min(fields["constant"], q)  # an unpacked field of q or more fails any check
        state.raise_flag(fields["flag"], max(map(abs, values)) >= bound)
