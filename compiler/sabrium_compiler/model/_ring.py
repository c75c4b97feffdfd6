"""The ring Z_q[X]/(X^256 + 1), and polynomials as fields of bits."""

from collections.abc import Iterable

from ..isa import MACHINE

Q = MACHINE.q
N = MACHINE.coefficients
ZETA = 1753

Polynomial = list[int]

_ZETAS = [pow(ZETA, int(f"{k:08b}"[::-1], 2), Q) for k in range(N)]


def centre(x: int) -> int:
    """The representative of x in [-(q-1)/2, (q-1)/2]."""
    return (x + Q // 2) % Q - Q // 2


def ntt(polynomial: Polynomial) -> Polynomial:
    w = list(polynomial)
    for layer in range(8):
        half = N >> (layer + 1)
        for block, start in enumerate(range(0, N, 2 * half)):
            zeta = _ZETAS[(1 << layer) + block]
            for j in range(start, start + half):
                product = zeta * w[j + half]
                w[j], w[j + half] = (w[j] + product) % Q, (w[j] - product) % Q
    return w


def intt(polynomial: Polynomial) -> Polynomial:
    w = list(polynomial)
    for layer in reversed(range(8)):
        half = N >> (layer + 1)
        for block, start in enumerate(range(0, N, 2 * half)):
            zeta = _ZETAS[(2 << layer) - 1 - block]
            for j in range(start, start + half):
                w[j], w[j + half] = w[j] + w[j + half], zeta * (w[j + half] - w[j]) % Q
    scale = pow(N, -1, Q)
    return [x * scale % Q for x in w]


def pack_fields(values: Iterable[int], bits: int) -> bytes:
    """256 values, each modulo 2^bits, as little-endian fields."""
    mask = (1 << bits) - 1
    return sum((value & mask) << (bits * i) for i, value in enumerate(values)).to_bytes(N * bits // 8, "little")


def unpack_fields(data: bytes, bits: int) -> list[int]:
    number, mask = int.from_bytes(data, "little"), (1 << bits) - 1
    return [number >> (bits * i) & mask for i in range(N)]
