"""The rejection samplers of FIPS 204 (section 7.3) and FIPS 203 (SampleNTT). Each gives signed coefficients."""

from ._ring import N, unpack_fields
from ._state import Sponge


def uniform(sponge: Sponge, q: int) -> list[int]:
    """Three bytes hold one candidate of 23 bits, or two of 12. The sponge then closes, so it may be read ahead."""
    width, mask = 24 if q.bit_length() > 12 else 12, (1 << q.bit_length()) - 1
    coefficients: list[int] = []
    while len(coefficients) < N:
        fields = unpack_fields(sponge.squeeze(N * width // 8), width)
        coefficients += [candidate for field in fields if (candidate := field & mask) < q]
    return coefficients[:N]


def bounded(sponge: Sponge, eta: int) -> list[int]:
    span = 2 * eta + 1
    limit = 16 - 16 % span
    coefficients: list[int] = []
    while len(coefficients) < N:
        (byte,) = sponge.squeeze(1)
        coefficients += [eta - half % span for half in (byte & 15, byte >> 4) if half < limit]
    return coefficients[:N]


def in_ball(sponge: Sponge, tau: int) -> list[int]:
    signs = int.from_bytes(sponge.squeeze(8), "little")
    coefficients = [0] * N
    for count, i in enumerate(range(N - tau, N)):
        while (j := sponge.squeeze(1)[0]) > i:
            pass
        coefficients[i] = coefficients[j]
        coefficients[j] = -1 if signs >> count & 1 else 1
    return coefficients
