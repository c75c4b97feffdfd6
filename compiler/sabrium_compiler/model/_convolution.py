"""The instructions on the accumulator."""

from struct import Struct

from ._ring import N, Residues
from ._state import Fields, State

MNEMONICS = frozenset({"convolve", "convolve.add", "interpolate"})

_BITS, _NARROW_BITS = 13, 4
_DIGITS = Struct(f"<{N}Q")


def _signed(value: int, bits: int) -> int:
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


def _number(polynomial: list[int]) -> int:
    return int.from_bytes(_DIGITS.pack(*(x % (1 << _BITS) for x in polynomial)), "little")


def _product(a: list[int], b: list[int]) -> list[int]:
    """Modulo x^256 + 1, by one product of integers whose digits are the coefficients."""
    lows, highs = _DIGITS.iter_unpack((_number(a) * _number(b)).to_bytes(2 * _DIGITS.size, "little"))
    return [low - high for low, high in zip(lows, highs, strict=True)]


def execute(state: State, mnemonic: str, fields: Fields) -> None:
    q = state.modulus(fields)
    if mnemonic == "interpolate":
        state.slots[fields["d"]] = [x % q for x in state.accumulator]
        return
    a, b = (Residues(q).centre(state.polynomial(fields[name], q)) for name in "ab")
    before = state.accumulator if mnemonic == "convolve.add" else [0] * N
    product = _product(a, [_signed(x, _NARROW_BITS) for x in b])
    state.accumulator = [_signed(x + y, _BITS) for x, y in zip(before, product, strict=True)]
