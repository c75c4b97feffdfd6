"""The Items instructions."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from ._state import Fields, State, require_apart, specified

_LONGEST_TABLE = 1024  # bytes

_Items = list[int] | None  # None if the result is unspecified


def _digits(data: bytes) -> str:
    return f"{int.from_bytes(b'1' + data, 'big'):b}"[6:]


def cut(data: bytes, bits: int, big: int = False) -> list[int]:
    """All the whole fields of some bytes."""
    digits = _digits(data if big else data[::-1])
    first = 0 if big else len(digits) % bits
    fields = [int(digits[start : start + bits], 2) for start in range(first, len(digits) - bits + 1, bits)]
    return fields if big else fields[::-1]


def joined(values: Iterable[int], bits: int, big: int = False) -> bytes:
    """Zeros fill the last byte."""
    fields = [f"{value % (1 << bits):0{bits}b}" for value in values]
    length, spare = -(-len(fields) * bits // 8), -len(fields) * bits % 8
    if big:
        return (int("0" + "".join(fields), 2) << spare).to_bytes(length, "big")
    return int("0" + "".join(reversed(fields)), 2).to_bytes(length, "little")


def _source(state: State, fields: Fields) -> bytes:
    return state.read(fields["source"], fields["length"])


def _inputs(state: State, fields: Fields) -> list[int]:
    specified(fields["in_bits"] <= 32, "its fields are wider than 32 bits")
    return cut(_source(state, fields), fields["in_bits"], fields["big_in"])


def _repack(state: State, fields: Fields) -> _Items:
    values = _inputs(state, fields)
    specified(len(values) >= fields["count"], "its input is too short")
    return values[: fields["count"]]


def _addressable(state: State, fields: Fields) -> list[int]:
    size = fields["in_bits"] // 8
    specified(fields["in_bits"] in (8, 16, 32) and not fields["big_in"], "its fields are not of 8, 16 or 32 bits")
    specified(fields["source"] % size == fields["length"] % size == 0, "its input is not aligned to its fields")
    return _inputs(state, fields)


def _gather(state: State, fields: Fields) -> _Items:
    values, step = _addressable(state, fields), fields["constant"]
    specified(step < len(values), "its step is too long")
    return [values[j * step % len(values)] for j in range(fields["count"])]


def _gather_reversed(state: State, fields: Fields) -> _Items:
    values, count = _addressable(state, fields), fields["count"]
    specified(len(values) == count and count.bit_count() == 1, "its fields are not 2^m, in and out")
    return [values[int(f"{count + j:b}"[:0:-1] or "0", 2)] for j in range(count)]


def _passing(candidates: Iterable[int], fields: Fields) -> list[int]:
    kept = (candidate % (1 << fields["out_bits"]) for candidate in candidates)
    return list(islice((value for value in kept if value < fields["constant"]), fields["count"]))


def _sample_below(state: State, fields: Fields) -> _Items:
    def candidates() -> Iterator[int]:
        while True:
            yield from cut(state.sponge.squeeze(8 * fields["in_bits"]), fields["in_bits"], fields["big_in"])

    specified(fields["in_bits"] <= 32 and fields["constant"] > 0, "its fields are too wide, or its bound is 0")
    values = _passing(candidates(), fields)
    state.sponge.close()
    return values


def _filter(state: State, fields: Fields) -> _Items:
    values = _passing(_inputs(state, fields), fields)
    state.raise_flag(fields["flag"], len(values) < fields["count"])
    return values + [0] * (fields["count"] - len(values))


def _sample_table(state: State, fields: Fields) -> _Items:
    bits, length = fields["in_bits"], fields["length"]
    specified(fields["source"] % 8 == length % 8 == 0 < length <= _LONGEST_TABLE, "its table is not 1 to 128 words")
    specified(bits > 1 and fields["count"] * bits % 64 == 0, "its fields have one bit, or do not add up to words")
    table = sorted(cut(_source(state, fields), 16 if bits <= 17 else 32))
    drawn = cut(state.sponge.squeeze(fields["count"] * bits // 8), bits, fields["big_in"])
    return [bisect_left(table, f >> 1) * (-1 if f & 1 else 1) for f in drawn]


def _decode_rice(state: State, fields: Fields) -> _Items:
    low_bits, bound = fields["in_bits"], fields["constant"]
    specified(low_bits <= 15 and 0 < bound <= 1 << 16 and fields["big_in"] == 1, "its code is out of range")
    digits, start, values = _digits(_source(state, fields)), 0, []
    for _ in range(fields["count"]):
        unary = start + 1 + low_bits
        if (stop := digits.find("1", unary)) < 0:
            return None
        magnitude, is_negative = stop - unary << low_bits | int(digits[start + 1 : unary], 2), digits[start] == "1"
        if magnitude >= bound or (is_negative and not magnitude):
            return None
        values.append(-magnitude if is_negative else magnitude)
        start = stop + 1
    return None if "1" in digits[start:] else values


_FROM_MEMORY: dict[str, Callable[[State, Fields], _Items]] = {
    "repack": _repack,
    "gather": _gather,
    "gather.reversed": _gather_reversed,
    "filter": _filter,
    "decode.rice": _decode_rice,
}
_FROM_SPONGE = {"sample.below": _sample_below, "sample.table": _sample_table}
_OPERATIONS = _FROM_MEMORY | _FROM_SPONGE

MNEMONICS = frozenset(_OPERATIONS)


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    bits = fields["count"] * fields["out_bits"]
    source, target = state.operands((fields["source"], fields["length"]), (8 * fields["target"], -(-bits // 8)))
    if mnemonic in _FROM_SPONGE:
        state.sponge.require_words()
    require_apart(source, target)
    specified(bits > 0 and bits % 8 == 0 and fields["in_bits"] > 0, "its fields are empty, or end within a byte")
    if (values := _OPERATIONS[mnemonic](state, fields)) is None:
        state.raise_flag(fields["flag"], True)
    else:
        state.write(target.start, joined(values, fields["out_bits"], fields["big_out"]))
