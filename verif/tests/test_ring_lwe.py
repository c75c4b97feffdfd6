"""The ring-LWE example, and through it the library's samplers, against plain integer arithmetic."""

import hashlib
import math
from collections import namedtuple
from itertools import accumulate, islice

import pytest

from sabrium_compiler import PROGRAMS_FOLDER, AssemblyError, assemble, model

pytestmark = pytest.mark.needs("rings")

Set = namedtuple("Set", "Q N SAMPLER WIDTH TAIL PRECISION", defaults=(13, 16))
BINOMIAL, GAUSSIAN, RANGE, WEIGHT, SIGNS, TERNARY = range(1, 7)

SAPPHIRE = [
    Set(3329, 128, BINOMIAL, 2),
    Set(7681, 256, RANGE, 2),
    Set(12289, 2048, TERNARY, 1),
    Set(40961, 2048, WEIGHT, 100),
    Set(65537, 2048, SIGNS, 77),
    Set(120833, 1024, GAUSSIAN, 260),
    Set(133121, 1024, TERNARY, 7),
    Set(184321, 2048, BINOMIAL, 13),
    Set(4205569, 512, GAUSSIAN, 2293, 64, 32),
    Set(4206593, 2048, RANGE, 20),
    Set(8058881, 1024, BINOMIAL, 32),
    Set(8380417, 2048, WEIGHT, 60),
    Set(8404993, 2048, GAUSSIAN, 850, 40, 24),
]
OTHERS = {
    "R.EMBLEM-512": Set(40961, 512, GAUSSIAN, 300, 10, 10),
    "R.EMBLEM-1024": Set(12289, 1024, GAUSSIAN, 300, 10, 10),
    "LIMA-2p-1024": Set(133121, 1024, BINOMIAL, 20),
    "LIMA-2p-2048": Set(184321, 2048, BINOMIAL, 20),
    "noisy": Set(40961, 512, GAUSSIAN, 2500, 54, 13),
    "least": Set(257, 64, TERNARY, 3),
}
SETS = {f"{each.Q}-{each.N}": each for each in SAPPHIRE} | OTHERS


def fields(data, bits):
    number = int.from_bytes(data, "little")
    return [number >> start & (1 << bits) - 1 for start in range(0, 8 * len(data) - bits + 1, bits)]


def packed(values, bits):
    return sum(value << bits * i for i, value in enumerate(values)).to_bytes(len(values) * bits // 8, "little")


def below(xof, bound, n):
    bits = (bound - 1).bit_length()
    size, data = -(-bits // 8), xof.digest(12 * n)
    candidates = (int.from_bytes(data[i : i + size], "little") % (1 << bits) for i in range(0, len(data), size))
    return list(islice((each for each in candidates if each < bound), n))


def binomial(xof, k, n):
    data, terms = xof.digest(k * n // 4), []
    for half in (min(12, k - done) for done in range(0, k, 12)):
        part, data = data[: half * n // 4], data[half * n // 4 :]
        terms.append([(f % 2**half).bit_count() - (f >> half).bit_count() for f in fields(part, 2 * half)])
    return [sum(each) for each in zip(*terms, strict=True)]


def by_inversion(xof, precision, limits, n):
    drawn = fields(xof.digest((precision + 1) * n // 8), precision + 1)
    return [sum(f >> 1 >= limit for limit in limits) * (-1) ** (f & 1) for f in drawn]


def gaussian_limits(sigma, tail, precision):
    sums = list(accumulate((2 if x else 1) * math.exp(-x * x / (2 * sigma * sigma)) for x in range(tail + 1)))
    return [round(each / sums[-1] * 2**precision) for each in sums[:-1]]


def placed(xof, values, n):
    draws, result = iter(fields(xof.digest(2000), 16)), [0] * n
    for value in values:
        draw = next(each for each in draws if not result[each % n])
        result[draw % n] = value or 1 - 2 * (draw >> 15)
    return result


def noise(p, seed, nonce):
    xof = hashlib.shake_256(seed + bytes([nonce]))
    return {
        BINOMIAL: lambda: binomial(xof, p.WIDTH, p.N),
        GAUSSIAN: lambda: by_inversion(xof, p.PRECISION, gaussian_limits(p.WIDTH / 100, p.TAIL, p.PRECISION), p.N),
        RANGE: lambda: [x - p.WIDTH for x in below(xof, 2 * p.WIDTH + 1, p.N)],
        WEIGHT: lambda: placed(xof, [0] * p.WIDTH, p.N),
        SIGNS: lambda: placed(xof, [1] * p.WIDTH + [-1] * p.WIDTH, p.N),
        TERNARY: lambda: by_inversion(xof, p.WIDTH, [2**p.WIDTH - 1], p.N),
    }[p.SAMPLER]()


def multiply_add(p, a, s, *addends):
    """a s + the addends, by one product of integers with room between the coefficients."""
    x, y = (int.from_bytes(b"".join((c % p.Q).to_bytes(8, "little") for c in each), "little") for each in (a, s))
    terms = memoryview((x * y).to_bytes(16 * p.N, "little")).cast("Q")
    return [(terms[i] - terms[p.N + i] + sum(each[i] for each in addends)) % p.Q for i in range(p.N)]


def exchange(p):
    """Each program with its inputs and its right outputs."""
    bits, random = p.Q.bit_length(), hashlib.shake_128(repr(p).encode()).digest(96 + p.N // 8)
    rho, sigma, coins, m = random[:32], random[32:64], random[64:96], random[96:]
    a, s, r = below(hashlib.shake_128(rho), p.Q, p.N), noise(p, sigma, 0), noise(p, coins, 0)
    b = multiply_add(p, a, s, noise(p, sigma, 1))
    u = multiply_add(p, a, r, noise(p, coins, 1))
    v = multiply_add(p, b, r, noise(p, coins, 2), [bit * (p.Q // 2) for bit in fields(m, 1)])
    decrypted = packed([min(x, p.Q - x) > p.Q // 4 for x in multiply_add(p, u, [-x for x in s], v)], 1)
    pk, sk, ct = packed(b, bits) + rho, packed([x % p.Q for x in s], bits), packed(u + v, bits)
    return m, [
        ("keygen", {"seed": rho + sigma}, {"pk": pk, "sk": sk}),
        ("encrypt", {"pk": pk, "m": m, "seed": coins}, {"ct": ct}),
        ("decrypt", {"sk": sk, "ct": ct}, {"m": decrypted}),
    ]


@pytest.mark.parametrize("name", SETS)
def test_each_program_gives_the_bytes_of_integer_arithmetic(verilator, name):
    m, runs = exchange(SETS[name])
    for program, inputs, outputs in runs:
        path, scheduled = PROGRAMS_FOLDER / f"examples/ring-lwe/{program}.sasm", SETS[name].N <= 512
        image = assemble(path, SETS[name]._asdict(), schedule=scheduled, strict=True, target=verilator.target)
        assert verilator.run(image, inputs) == outputs
        assert not scheduled or model.run(image, inputs).outputs == outputs
    assert (outputs["m"] == m) == (name != "noisy")


@pytest.mark.parametrize("sampler", range(1, 7))
def test_a_negative_width_is_refused(sampler):
    with pytest.raises(AssemblyError):
        assemble(PROGRAMS_FOLDER / "examples/ring-lwe/keygen.sasm", Set(12289, 512, sampler, -2)._asdict())
