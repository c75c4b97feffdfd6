"""Keccak with cSHAKE's padding, which hashlib lacks (FIPS 202, section 3; SP 800-185)."""

import struct
from functools import reduce
from operator import xor

_STATE = struct.Struct("<25Q")
_LANE = (1 << 64) - 1
_PADDING = 0x04


def _round_constants() -> list[int]:
    constants, register = [], 1
    for _ in range(24):
        constants.append(0)
        for j in range(7):
            constants[-1] |= (register & 1) << (1 << j) - 1
            register = register << 1 ^ 0x171 * (register >> 7)
    return constants


def _moves() -> list[tuple[int, int, int]]:
    """Rho and pi: each lane, where it goes, and how far it turns."""
    moves, x, y = [(0, 0, 0)], 1, 0
    for t in range(24):
        moves.append((x + 5 * y, y + 5 * ((2 * x + 3 * y) % 5), (t + 1) * (t + 2) // 2 % 64))
        x, y = y, (2 * x + 3 * y) % 5
    return moves


_ROUND_CONSTANTS, _MOVES = _round_constants(), _moves()
_ROW_NEIGHBOURS = [(i, i - i % 5 + (i + 1) % 5, i - i % 5 + (i + 2) % 5) for i in range(25)]


def _turned(lane: int, distance: int) -> int:
    return (lane << distance | lane >> 64 - distance) & _LANE


def _permuted(state: bytes) -> bytes:
    lanes, moved = list(_STATE.unpack(state)), [0] * 25
    for constant in _ROUND_CONSTANTS:
        parities = [reduce(xor, lanes[x::5]) for x in range(5)]
        theta = [parities[x - 1] ^ _turned(parities[x - 4], 1) for x in range(5)]
        for source, target, distance in _MOVES:
            moved[target] = _turned(lanes[source] ^ theta[source % 5], distance)
        lanes = [moved[i] ^ ~moved[j] & moved[k] for i, j, k in _ROW_NEIGHBOURS]
        lanes[0] ^= constant
    return _STATE.pack(*lanes)


class CShake:
    """As much of hashlib's SHAKE as the model uses."""

    digest_size = 0

    def __init__(self, strength: int) -> None:
        self._rate = _STATE.size - strength // 4
        self._state = bytes(_STATE.size)
        self._waiting = b""

    def _absorbed(self, block: bytes) -> bytes:
        return _permuted(bytes(map(xor, self._state, block.ljust(_STATE.size, b"\0"))))

    def update(self, data: bytes) -> None:
        data = self._waiting + data
        whole = len(data) - len(data) % self._rate
        for start in range(0, whole, self._rate):
            self._state = self._absorbed(data[start : start + self._rate])
        self._waiting = data[whole:]

    def digest(self, length: int) -> bytes:
        last = bytearray((self._waiting + bytes([_PADDING])).ljust(self._rate, b"\0"))
        last[-1] |= 0x80
        states = [self._absorbed(bytes(last))]
        while len(states) * self._rate < length:
            states.append(_permuted(states[-1]))
        return b"".join(state[: self._rate] for state in states)[:length]
