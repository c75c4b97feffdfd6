"""Words, and the fields that the assembler puts in them."""

import random

import pytest

from sabrium_compiler import EncodingError, isa
from sabrium_compiler.isa._tables import FEATURES

HEAD = """
.domains off
.input m: 2048
.poly p, r, s, d
.flag unused, f
.scalar first, n
zero p
zero r
zero s
hash shake128
"""
CHECK = {"flag": 1, "constant": 9}
FROM_R = {"combine": 1, "a": "r"}
FROM_SPONGE = {"store": 1, "sponge": 1}

# A string stands for the slot of that polynomial.
CASES = {
    "set n, first - 1": {"scalar": 2, "base": 1, "value": 0xFFFF},
    "set n, 7": {"scalar": 2, "value": 7},
    "clear f": {"flag": 1},
    "attempt": {},
    'refuse f, "no"': {"flag": 1, "value": 1},
    "back: loop n, back": {"scalar": 2},
    "hash sha3_256, m[3:10], u16=2 + n + 3": {"source": 3, "length": 7, "suffix": 2, "scalar": 2, "value": 5},
    "hash shake256, u8=200": {"hash": 3, "suffix": 1, "value": 200},
    "squeeze m[5:]": {"target": 5, "length": 2043},
    "copy m[9:12], m[1:4]": {"target": 9, "source": 1, "length": 3},
    "copy m[2048:], m[4:4]": {},
    "cmov m[9:12], m[1:4], f": {"target": 9, "source": 1, "length": 3, "flag": 1},
    "compare m[2:5], m[1:4], f": {"target": 2, "source": 1, "length": 3, "flag": 1},
    "write m[1:4], n": {"target": 1, "length": 3, "scalar": 2},
    "hint.encode m[3:87], m[128:256], f": {"list": 3, "bitmap": 16, "rows": 4, "omega": 80, "flag": 1},
    "hint.decode m[128:384], m[3:86], f": {"list": 3, "bitmap": 16, "rows": 8, "omega": 75, "flag": 1},
    "move d, p - r, below=9, flag=f": {"store": 1, "combine": 3, "a": "p", "b": "r", **CHECK},
    "check r + s, flag=f, below=9": {"combine": 2, "a": "r", "b": "s", **CHECK},
    "pack.signed m[:32], r, 1": {**FROM_R, "out_bits": 1},
    "pack m[8:328], r, 10": {"target": 1, **FROM_R, "out_bits": 10},
    "pack.offset m[:416], r, 13, 4096": {**FROM_R, "out_bits": 13, "shift": 12},
    "unpack d, m[16:48], 1": {"store": 1, "source": 2, "in_bits": 1},
    "unpack.signed d, sponge, 13": {**FROM_SPONGE, "in_bits": 13},
    "unpack.offset d, sponge, 20, 1 << 19": {**FROM_SPONGE, "in_bits": 20, "shift": 19},
    "sample.binomial d, sponge, 8, packed=m[8:424]": {**FROM_SPONGE, "in_bits": 8, "target": 1, "out_bits": 13},
    "sample.uniform d": {**FROM_SPONGE, "in_bits": 24},
    "sample.eta d, 2, packed=m[:96]": {**FROM_SPONGE, "in_bits": 4, "shift": 1, "out_bits": 3},
    "sample.eta d, 4": {**FROM_SPONGE, "in_bits": 4, "shift": 2},
    "sample.ball d, 39": {**FROM_SPONGE, "constant": 39},
    "round m[:96], r, 3, from=13, add=228": {**FROM_R, "out_bits": 3, "shift": 13, "constant": 228},
    "round m[160:192], r, 1, from=9, add=0, minus=m[:128]": {
        **FROM_R,
        "target": 20,
        "out_bits": 1,
        "shift": 9,
        "in_bits": 4,
    },
    "power2round d, m[:320], r": {"store": 1, **FROM_R, "out_bits": 10},
    "decompose d, m[:192], r, 95232": {"store": 1, **FROM_R, "out_bits": 6},
    "makehint m[:32], r, m[32:160], 261888": {**FROM_R, "out_bits": 1, "source": 4, "in_bits": 4, "shift": 1},
    "usehint m[:192], r, m[192:224], 95232": {**FROM_R, "out_bits": 6, "source": 24, "in_bits": 1},
    "ntt r": {"a": "r"},
    "intt d, s": {"a": "s"},
    "mac s, p, r": {"a": "p", "b": "r", "c": "s"},
    "msub d, s, p, r": {"a": "s", "b": "p", "c": "r"},
    "scale.add r, s, 8380416": {"a": "s", "c": "r", "constant": 8380416},
}


@pytest.mark.parametrize("line", CASES)
def test_fields(build, line):
    instructions = [isa.decode(word) for word in build(f"{HEAD}{line}\nhalt").words]
    slots = {name: instruction.fields["d"] for name, instruction in zip("prs", instructions, strict=False)}
    expected = {field: slots.get(value, value) for field, value in CASES[line].items()}
    found = instructions[-2]
    assert found.mnemonic in line.split()
    assert dict(found.fields) | {"d": 0} == dict.fromkeys([*found.fields, "d"], 0) | expected


@pytest.mark.parametrize(
    ("mnemonic", "fields", "word"),
    [
        ("halt", {}, 0x01),
        ("branch.set", {"flag": 3, "value": 0xFFFE}, 0xFFFE_03_04),
        ("write", {"target": 1, "value": 1}, 0x2A | 1 << 22 | 1 << 61),
        ("hint.decode", {"rows": 8, "flag": 1}, 0x42 | 8 << 33 | 1 << 45),
        ("usehint", {"sponge": 1, "constant": 1 << 22}, 0x72 | 1 << 53 | 1 << 93),
        ("scale.add", {"c": 63, "constant": 1}, 0x89 | 63 << 26 | 1 << 34),
        ("ntt", {"ring": 3, "table": 15}, 0x81 | 3 << 59 | 15 << 61),
        ("fill", {"ring": 2}, 0x76 | 2 << 94),
        (
            "index.target",
            {"value": 1, "constant": 1, "factor": 1, "page": 7},
            0xB2 | 1 << 16 | 1 << 35 | 1 << 67 | 7 << 93,
        ),
        (
            "filter",
            {"target": 1, "count": 1, "big_out": 1, "constant": 1},
            0xC5 | 1 << 22 | 1 << 48 | 1 << 75 | 1 << 78,
        ),
    ],
)
def test_the_encoding_does_not_move(mnemonic, fields, word):
    assert isa.encode(mnemonic, **fields) == word


def test_every_legal_word_encodes_back_to_itself():
    rng, seen = random.Random(1), set()
    for _ in range(50_000):
        word = (rng.getrandbits(rng.randrange(89)) & rng.getrandbits(88)) << 8 | rng.getrandbits(8)
        try:
            instruction = isa.decode(word, FEATURES)
        except EncodingError:
            continue
        seen.add(instruction.mnemonic)
        assert isa.encode(instruction.mnemonic, **instruction.fields) == word
    assert seen == set(isa.MNEMONICS)


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        (0, "not an instruction"),
        (0x0C, "not an instruction"),
        (0xE1, "not an instruction"),
        (0xA1, "set.long needs the feature indexing"),
        (0x01 | 1 << 32, "above its last field"),
        (0x21 | 4 << 53, "hash needs the feature strings"),
        (0x21 | 6 << 53, "'hash' is 6"),
        (0x81 | 1 << 59, "ntt needs the feature (rings|indexing)"),
        (0x81 | 1 << 32 | 1 << 59, "ntt is not an instruction under a ring, with modulus 1"),
        (0x21 | 3 << 56, "'suffix' is 3"),
        (0x61 | 25 << 54, "'in_bits' is 25"),
        (0x81 | 2 << 32, "needs the feature q24"),
        (0x73, "compress is not an instruction under modulus 8380417"),
        (0x72 | 1 << 26, "usehint is not an instruction under modulus 3329"),
        (0x88 | 1 << 32 | 3329 << 34, "'constant' is 3329"),
        (0x88 | 8380417 << 34, "'constant' is 8380417"),
    ],
)
def test_illegal_words(word, cause):
    with pytest.raises(EncodingError, match=cause):
        isa.decode(word)


@pytest.mark.parametrize(
    ("mnemonic", "fields", "cause"),
    [("nop", {}, "no instruction"), ("ntt", {"length": 1}, "no field"), ("ntt", {"d": 64}, "outside 0 to 63")],
)
def test_illegal_fields(mnemonic, fields, cause):
    with pytest.raises(EncodingError, match=cause):
        isa.encode(mnemonic, **fields)
