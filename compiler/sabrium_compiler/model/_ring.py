"""The rings Z_q[X]/(X^256 + 1), and polynomials as fields of bits."""

from collections.abc import Iterable
from operator import add, mul, sub

from ..isa import ENUMS, MACHINE, MODULI

N = MACHINE.coefficients

Polynomial = list[int]


class Ring:
    """The ring for one q. Its transform leaves 2^layers residues, each modulo X^(256 / 2^layers) - gamma."""

    def __init__(self, q: int, zeta: int, layers: int) -> None:
        self.q = q
        self._degree = N >> layers
        exponents = [int(f"{k:0{layers}b}"[::-1], 2) for k in range(1 << layers)]
        zetas = [pow(zeta, exponent, q) for exponent in exponents]
        # For each layer, the factor of each butterfly, in the order in which the transforms meet them.
        self._zetas = [zetas[1 << layer : 2 << layer] * (1 << layers - layer - 1) for layer in range(layers)]
        self._scale = pow(2, -layers, q)
        self._gammas = [pow(zeta, 2 * exponent + 1, q) for exponent in exponents]

    def centre(self, x: int) -> int:
        """The representative of x in [-(q-1)/2, (q-1)/2]."""
        return (x + self.q // 2) % self.q - self.q // 2

    def ntt(self, polynomial: Polynomial) -> Polynomial:
        """Each layer pairs the two halves and interleaves the results (Pease's order), so it works on whole lists."""
        result, q = list(polynomial), self.q
        for term in range(self._degree):
            w = polynomial[term :: self._degree]
            for zetas in self._zetas:
                low, high = w[: len(zetas)], w[len(zetas) :]
                products = [zeta * x % q for zeta, x in zip(zetas, high, strict=True)]
                w[::2], w[1::2] = map(add, low, products), map(sub, low, products)
            result[term :: self._degree] = [x % q for x in w]
        return result

    def intt(self, polynomial: Polynomial) -> Polynomial:
        result, q = list(polynomial), self.q
        for term in range(self._degree):
            w = polynomial[term :: self._degree]
            for zetas in reversed(self._zetas):
                low, high = w[::2], w[1::2]
                w = list(map(add, low, high))
                w += [zeta * (y - x) % q for zeta, x, y in zip(reversed(zetas), low, high, strict=True)]
            result[term :: self._degree] = [x * self._scale % q for x in w]
        return result

    def multiply(self, a: Polynomial, b: Polynomial) -> Iterable[int]:
        """The product of two transforms, residue by residue, not yet reduced modulo q."""
        if len(self._gammas) == N:
            return map(mul, a, b)
        product = []
        for a0, a1, b0, b1, gamma in zip(a[::2], a[1::2], b[::2], b[1::2], self._gammas, strict=True):
            product += [a0 * b0 + a1 * b1 * gamma, a0 * b1 + a1 * b0]
        return product


_BY_NAME = {"dilithium": Ring(MODULI["dilithium"], zeta=1753, layers=8), "kem": Ring(MODULI["kem"], zeta=17, layers=7)}
RINGS = tuple(_BY_NAME[name] for name in ENUMS["Modulus"])  # by the code in an instruction's modulus field


def pack_fields(values: Iterable[int], bits: int) -> bytes:
    """256 values, each modulo 2^bits, as little-endian fields."""
    mask = (1 << bits) - 1
    return sum((value & mask) << (bits * i) for i, value in enumerate(values)).to_bytes(N * bits // 8, "little")


def unpack_fields(data: bytes, bits: int) -> list[int]:
    if bits == 0:
        return [0] * N
    # Taking 16 fields at a time keeps the numbers short.
    groups = [int.from_bytes(data[at : at + 2 * bits], "little") for at in range(0, N * bits // 8, 2 * bits)]
    shifts, mask = range(0, 16 * bits, bits), (1 << bits) - 1
    return [group >> shift & mask for group in groups for shift in shifts]
