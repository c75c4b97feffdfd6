"""The rejection samplers of FIPS 204 (section 7.3) and FIPS 203 (SampleNTT)."""

from ._ring import FIELD_BITS, N, unpack_fields
from ._state import Sponge


def _accepted(sponge: Sponge, width: int, mask: int, limit: int) -> list[int]:
    """The first candidates below the limit. The sponge then closes, so it may be read ahead."""
    candidates: list[int] = []
    while len(candidates) < N:
        fields = unpack_fields(sponge.squeeze(N * width // 8), width)
        candidates += [field for field in fields if field & mask < limit]
    return candidates[:N]


def uniform(sponge: Sponge, width: int, q: int) -> list[int]:
    """Three bytes hold one candidate of 23 bits, or two of 12."""
    return [field % (1 << FIELD_BITS) for field in _accepted(sponge, width, (1 << q.bit_length()) - 1, q)]


def bounded(sponge: Sponge, width: int, eta: int) -> list[int]:
    """These are eta less the coefficients."""
    span = 2 * eta + 1
    return [field % 16 % span for field in _accepted(sponge, width, 15, 16 - 16 % span)]


def in_ball(sponge: Sponge, tau: int) -> list[int]:
    signs = int.from_bytes(sponge.squeeze(8), "little")
    coefficients = [0] * N
    for count, i in enumerate(range(N - tau, N)):
        while (j := sponge.squeeze(1)[0]) > i:
            pass
        coefficients[i] = coefficients[j]
        coefficients[j] = -1 if signs >> count & 1 else 1
    return coefficients
