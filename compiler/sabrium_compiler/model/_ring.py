"""The rings Z_q[X]/(X^256 + 1), and polynomials as fields of bits."""

from collections.abc import Iterable

from ..isa import ENUMS, MACHINE, MODULI

N = MACHINE.coefficients

Polynomial = list[int]


class Ring:
    """The ring for one q. Its transform leaves 2^layers residues, each modulo X^(256 / 2^layers) - gamma."""

    def __init__(self, q: int, zeta: int, layers: int) -> None:
        self.q = q
        self._layers = layers
        exponents = [int(f"{k:0{layers}b}"[::-1], 2) for k in range(1 << layers)]
        self._zetas = [pow(zeta, exponent, q) for exponent in exponents]
        self._gammas = [pow(zeta, 2 * exponent + 1, q) for exponent in exponents]

    def centre(self, x: int) -> int:
        """The representative of x in [-(q-1)/2, (q-1)/2]."""
        return (x + self.q // 2) % self.q - self.q // 2

    def ntt(self, polynomial: Polynomial) -> Polynomial:
        w, q = list(polynomial), self.q
        for layer in range(self._layers):
            half = N >> (layer + 1)
            for block, start in enumerate(range(0, N, 2 * half)):
                zeta = self._zetas[(1 << layer) + block]
                for j in range(start, start + half):
                    product = zeta * w[j + half]
                    w[j], w[j + half] = (w[j] + product) % q, (w[j] - product) % q
        return w

    def intt(self, polynomial: Polynomial) -> Polynomial:
        w, q = list(polynomial), self.q
        for layer in reversed(range(self._layers)):
            half = N >> (layer + 1)
            for block, start in enumerate(range(0, N, 2 * half)):
                zeta = self._zetas[(2 << layer) - 1 - block]
                for j in range(start, start + half):
                    w[j], w[j + half] = w[j] + w[j + half], zeta * (w[j + half] - w[j]) % q
        scale = pow(2, -self._layers, q)
        return [x * scale % q for x in w]

    def multiply(self, a: Polynomial, b: Polynomial) -> Polynomial:
        """The product of two transforms, residue by residue."""
        if len(self._gammas) == N:
            return [x * y % self.q for x, y in zip(a, b, strict=True)]
        product = []
        for a0, a1, b0, b1, gamma in zip(a[::2], a[1::2], b[::2], b[1::2], self._gammas, strict=True):
            product += [(a0 * b0 + a1 * b1 * gamma) % self.q, (a0 * b1 + a1 * b0) % self.q]
        return product


_BY_NAME = {"dilithium": Ring(MODULI["dilithium"], zeta=1753, layers=8), "kem": Ring(MODULI["kem"], zeta=17, layers=7)}
RINGS = tuple(_BY_NAME[name] for name in ENUMS["Modulus"])  # by the code in an instruction's modulus field


def pack_fields(values: Iterable[int], bits: int) -> bytes:
    """256 values, each modulo 2^bits, as little-endian fields."""
    mask = (1 << bits) - 1
    return sum((value & mask) << (bits * i) for i, value in enumerate(values)).to_bytes(N * bits // 8, "little")


def unpack_fields(data: bytes, bits: int) -> list[int]:
    number, mask = int.from_bytes(data, "little"), (1 << bits) - 1
    return [number >> (bits * i) & mask for i in range(N)]
