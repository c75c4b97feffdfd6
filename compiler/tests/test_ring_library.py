"""The macros of programs/ring/operations.sasm and programs/kmac.sasm, on the model."""

import random

import pytest
from Crypto.Hash import KMAC128, KMAC256, cSHAKE128, cSHAKE256

from sabrium_compiler import assemble_text, model
from sabrium_compiler._language.functions import packed
from sabrium_compiler.model._items import cut

PROGRAM = """
.include <ring/operations.sasm>
.ring {q}, {n}
.input secret given[2]: 3 * ring.n
.output secret result: 3 * ring.n
.output secret number: 4
.poly a, b, d
.scalar s, i
unpack a, given[0], 24
unpack b, given[1], 24
move d, a
set.long s, 0x1234567
set i, 37
{call}
pack result, d, 24
store number, s
halt
"""
S = 0x1234567


def reverse(i, n):
    return int(f"{i + n:b}"[:0:-1], 2)


# Each call's polynomial and scalar, before they are reduced.
CALLS = {
    "AddConstant d, a, s": lambda a, b, q: ([x + S % 2**24 for x in a], S),
    "Or d, a, b": lambda a, b, q: ([x | y for x, y in zip(a, b, strict=True)], S),
    "Xor d, a, b": lambda a, b, q: ([x ^ y for x, y in zip(a, b, strict=True)], S),
    "Twist d, a, 11": lambda a, b, q: ([x * pow(11, i, q) for i, x in enumerate(a)], S),
    "BitReverse d, a": lambda a, b, q: ([a[reverse(i, len(a))] for i in range(len(a))], S),
    "MultiplyByX d, a, 1": lambda a, b, q: ([-a[-1], *a[:-1]], S),
    "MultiplyByX d, a, 0": lambda a, b, q: ([a[-1], *a[:-1]], S),
    "GetCoefficient s, a, i": lambda a, b, q: (a, a[37]),
    "SetCoefficient d, 5, i": lambda a, b, q: ([*a[:5], 37, *a[6:]], S),
    "SumModQ s, a": lambda a, b, q: (a, sum(a) % q),
    "Greatest s, a": lambda a, b, q: (a, max(min(x, q - x) for x in a)),
}


@pytest.mark.parametrize(("q", "n"), [(257, 64), (8404993, 512)])
@pytest.mark.parametrize("call", CALLS)
def test_an_operation_gives_what_integers_do(call, q, n):
    rng = random.Random(call)
    a, b = ([rng.randrange(q) for _ in range(n)] for _ in range(2))
    image = assemble_text(PROGRAM.format(q=q, n=n, call=call), schedule=False, strict=True, target="agile")
    outputs = model.run(image, {"given": packed(a + b, 24)}).outputs
    polynomial, scalar = CALLS[call](a, b, q)
    assert cut(outputs["result"], 24) == [x % q for x in polynomial]
    assert int.from_bytes(outputs["number"], "little") == scalar


def hashed(body, length, **inputs):
    declarations = "".join(f".input {name}: {len(data)}\n" for name, data in inputs.items())
    text = f".include <kmac.sasm>\n{declarations}.output out: {length}\n{body}\nhalt"
    return model.run(assemble_text(text, strict=True, target="compact"), inputs).outputs["out"]


# 131 and 163 bytes of key fill a block exactly.
@pytest.mark.parametrize(("key", "custom", "length"), [(32, 0, 32), (131, 7, 8), (163, 40, 200), (300, 160, 31)])
@pytest.mark.parametrize(("strength", "kmac"), [(128, KMAC128), (256, KMAC256)])
def test_kmac_is_the_standards(strength, kmac, key, custom, length):
    k, x, s = (random.Random(size).randbytes(size) for size in (key, 150, custom))
    tag = hashed(f"Kmac {strength}, out, k, x, s", length, k=k, x=x, s=s)
    assert tag == kmac.new(key=k, data=x, mac_len=length, custom=s).digest()


@pytest.mark.parametrize("custom", ["", "Email Signature"])
@pytest.mark.parametrize(("strength", "cshake"), [(128, cSHAKE128), (256, cSHAKE256)])
def test_cshake_is_the_standards(strength, cshake, custom):
    output = hashed(f'BeginCShake {strength}, "", "{custom}"\nabsorb x\nfinish\nsqueeze out', 200, x=b"data")
    assert output == cshake.new(b"data", custom.encode()).read(200)
