"""Dilithium's rejection samplers (FIPS 204, section 7.3). Each gives signed coefficients."""

from ._ring import N, Q
from ._state import Sponge


def uniform(sponge: Sponge) -> list[int]:
    coefficients: list[int] = []
    while len(coefficients) < N:
        candidate = int.from_bytes(sponge.squeeze(3), "little") & 0x7FFFFF
        if candidate < Q:
            coefficients.append(candidate)
    return coefficients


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
