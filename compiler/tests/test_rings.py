"""A program's own ring, on the model, against plain integer arithmetic."""

import random

import pytest

from sabrium_compiler import AssemblyError, Image, assemble_text, disassemble, isa, model
from sabrium_compiler._language.functions import packed
from sabrium_compiler.model._items import cut

PRODUCT = """
.const BITS = bit_length(Q)
.input a: N * BITS / 8
.input b: N * BITS / 8
.output c: N * BITS / 8
.ring Q, N, cyclic=CYCLIC
.poly x, y
unpack x, a, BITS
unpack y, b, BITS
ntt x
ntt y
mul x, x, y
intt x
pack c, x, BITS
halt
"""
OWN_TABLE = ".input b: 32\n.ring 257, 64\n.poly p\nzero p\ntwiddles 0, b, 1\n"


def agile(text, **constants):
    return assemble_text("".join(f".const {k} = {v}\n" for k, v in constants.items()) + text, target="agile")


def mnemonics(image):
    return [isa.decode(word, image.features).mnemonic for word in image.words]


def product(a, b, q, sign):
    """By one multiplication of integers, with room between the coefficients."""
    n = len(a)
    whole = int.from_bytes(packed(a, 64), "little") * int.from_bytes(packed(b, 64), "little")
    terms = cut(whole.to_bytes(16 * n, "little"), 64)
    return [(low + sign * high) % q for low, high in zip(terms[:n], terms[n:], strict=True)]


@pytest.mark.parametrize("cyclic", [0, 1])
@pytest.mark.parametrize(
    ("q", "n"), [(257, 64), (3329, 128), (7681, 256), (12289, 512), (8404993, 1024), (184321, 2048)]
)
def test_a_product_through_the_transform_is_the_rings(q, n, cyclic):
    rng, bits = random.Random(n), q.bit_length()
    a, b = ([rng.randrange(q) for _ in range(n)] for _ in range(2))
    image = Image.from_bytes(agile(PRODUCT, Q=q, N=n, CYCLIC=cyclic).to_bytes())
    outputs = model.run(image, {"a": packed(a, bits), "b": packed(b, bits)}).outputs
    assert cut(outputs["c"], bits) == product(a, b, q, 1 if cyclic else -1)
    assert image.features == {"base", "indexing", "rings"}


def test_the_ring_with_dilithiums_prime_has_its_transform():
    body = ".poly x\nunpack x, a, 22\nntt x\npack c, x, 23\nhalt\n"
    inputs = {"a": random.Random(0).randbytes(704)}
    fixed, own = (agile(f".input a: 704\n.output c: 736\n{ring}\n{body}") for ring in ("", ".ring 8380417, 256"))
    assert model.run(fixed, inputs).outputs == model.run(own, inputs).outputs


def test_only_the_tables_in_use_are_held_and_loaded_once():
    text = ".output c: 896\n" + ".ring 12289, 512\n" + ".poly x\nfill x, 1\nntt x\n.ring 12289, 512\n.domains off\n"
    image = agile(text + "ntt x\npack c, x, 14\nhalt\n")
    assert (mnemonics(image).count("ring"), mnemonics(image).count("twiddles")) == (1, 2)
    assert len(image.constants.data) == 896


@pytest.mark.parametrize(("q", "bits"), [(12289, 16), (3, 24), (1 << 15, 16), (8404993, 24)])
def test_unpack_reduces_any_field(q, bits):
    values = [(1 << bits) - 1, q, q - 1, 0] * 64
    text = ".input a: 32 * B\n.output c: 768\n.ring Q\n.poly x\nunpack x, a, B\npack c, x, 24\nhalt"
    outputs = model.run(agile(text, Q=q, B=bits), {"a": packed(values, bits)}).outputs
    assert cut(outputs["c"], 24) == [value % q for value in values]


def test_a_scalar_is_a_factor_and_totals_come_by_slot():
    text = """
    .input k: 3
    .output sums: 16
    .ring 12289, 512
    .poly x
    .scalar s
    load s, k
    fill x, s
    scale x, x, s + 1
    write sums, 0
    total sums, x
    halt
    """
    outputs = model.run(agile(text), {"k": (70_000).to_bytes(3, "little")}).outputs
    assert cut(outputs["sums"], 64) == [256 * (70_000 * 70_001 % 12289)] * 2


@pytest.mark.parametrize(("q", "n"), [(257, 64), (12289, 1024)])
def test_the_disassembly_gives_the_image_again_in_words_of_its_own(q, n):
    image = agile(PRODUCT, Q=q, N=n, CYCLIC=0)
    text = disassemble(image)
    assert ".word" not in text
    assert assemble_text(text) == image


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".ring 3329, 256", "needs a root of order 512, which does not divide q - 1; its greatest degree is 128"),
        (".ring 12289 * 3, 256", "which is not prime: 3 divides it"),
        (".ring 251, 64", "it has none of any degree from 64"),
        (".ring 12289, 4096", "a power of two from 64 to 2,048, not 4096"),
        (".ring 1 << 24", "2 to 2\\^24 - 1"),
        (".ring 12289, 512, root=7", "7 is no root of order 1024"),
        (".ring 12289, root=7", "N is missing"),
        (".ring 12289, 512, 49", "unexpected operand"),
        (".ring 4096, 256\n.poly p\nzero p\nntt p", "no transform modulo 4096: 2 has no inverse"),
        (".ring 12289\n.poly p\nzero p\nntt p", "gives no degree"),
        (".poly p\n.ring 12289, 512\nzero p\nntt p", "no polynomial of this ring, of degree 512"),
        (".input b: 896\n.poly p\n.ring 12289, 512\nunpack p, b, 14", "take 448: .* the `.ring` above its `.poly`"),
        (".ring 12289, 512\n.poly p\n.const c = -p", "expected an integer, found a polynomial"),
        (".poly p\n.ring 12289, 512\n.poly r\nzero r\nmove p, r", "'p' has 256 coefficients"),
        (".ring 12289, 512\n.poly p\nzero p\nmove p, p - p[0]", "serves for every slot, but this overwrites it"),
        (".ring 12289, 256\n.poly p\nhash shake128\nsample.uniform p", "needs `.modulus 8380417`"),
        (".ring 17\n.poly p\nhash shake128\nunpack.signed p, sponge, 6", "IN_BITS = 6, q = 17"),
        (".ring 17\n.poly p\nfill p, 1\n.ring 19\nmove p, p", "'p' is modulo 17"),
        (".ring 19\n.poly p\nfill p, 1\nabsolute p, p\n.ring 17\nmove p, p", "'p' is modulo 19"),
        ("jump on\n.ring 17\non:\n.poly p\nzero p", "modulus may not have been set"),
        (".flag f\n.ring 17\n.poly p\nagain: zero p\n.ring 19\nbranch.set f, again", "can be another ring's"),
        (".ring 257, 64\n.poly p\nzero p\nntt p, table=3", "table 3 of twiddles may not have been set"),
        (f"{OWN_TABLE}.ring 257, 64\nntt p\nintt p, table=0", "must fill it under this modulus last"),
        (f"{OWN_TABLE}.ring 17\nzero p\nntt p, table=0", "must fill it under this modulus last"),
        (f"{OWN_TABLE}ntt p", "table 0 of twiddles can be another ring's"),
        (f"{OWN_TABLE}.ring 16\ntwiddles 0, b, 1\nntt p, table=0", "no transform modulo 16"),
        (".ring 12289, 512\nntt 5", "expected a polynomial for D, found an integer"),
        (".input b: 384\n.ring 12289, 512\n.poly p\nsample.binomial p, b[:256], 4, packed=b[128:]", "overlaps"),
        (".poly p\nzero p\nntt p, table=0", "only a transform under a `.ring`"),
        (".scalar s\n.poly p\nzero p\nscale p, p, s", "expected an integer for FACTOR"),
    ],
)
def test_a_ring_that_cannot_be_is_refused_with_the_reason(text, cause):
    with pytest.raises(AssemblyError, match=cause):
        agile(f"{text}\nhalt")


def test_a_ring_that_is_dropped_takes_no_room():
    image = agile(".for i in 0..110\n.ring 12289, 1024\nattempt\n.end\n.poly p\nzero p\nntt p\nintt p\nhalt")
    assert len(image.words) == 9 + 110 + 4 + 12 + 16 + 1


def test_a_secret_table_makes_a_transform_secret():
    text = OWN_TABLE.replace(".input", ".input secret") + ".output out: 8\nntt p, table=0\npack out, p, 1\nhalt"
    with pytest.raises(AssemblyError, match=r"the public output 'out' can hold a secret .* through the twiddles"):
        agile(text)


def test_a_value_is_no_wider_than_its_prefix():
    with pytest.raises(AssemblyError, match="VALUE must be 0 to 16777215"):
        assemble_text(".modulus 33538049\n.poly p\nfill p, 1 << 24\nhalt")


def test_a_build_without_rings_names_one_that_has_them():
    with pytest.raises(AssemblyError, match="use the agile build"):
        assemble_text(".ring 17\n.poly p\nzero p\nhalt", target="compact")
