"""Scalars that choose bytes, far bytes and literal bytes, on the model."""

import hashlib

import pytest

from sabrium_compiler import AssemblyError, assemble_text, disassemble, isa, model
from sabrium_compiler.model import FaultCode

CHOICE = """
.layout Row
    tag: 3
    cells[5]: 2
.end
.input place: 2
.input padding: 40_000
.input rows[4]: Row
.output cell: 2
.output window: 3
.scalar i, j
load i, place[0:1]
load j, place[1:2]
copy cell, rows[i].cells[j - 1]
copy window, span(rows[0], rows[3])[j + 2:j + 5]
halt
"""
LONG = ".const short = bytes(0 for k in 0..300)\n.const long = bytes(short for k in 0..100)\n"
ROWS = bytes(range(52))


def agile(text):
    return assemble_text(text, target="agile")


def choose(image, i, j):
    return model.run(image, {"place": bytes([i, j]), "padding": bytes(40_000), "rows": ROWS})


@pytest.mark.parametrize(("i", "j"), [(0, 1), (3, 5), (2, 3)])
def test_scalars_choose_elements_and_windows_in_far_bytes(i, j):
    start = 13 * i + 3 + 2 * (j - 1)
    assert choose(agile(CHOICE), i, j).outputs == {"cell": ROWS[start : start + 2], "window": ROWS[j + 2 : j + 5]}


@pytest.mark.parametrize(("i", "j"), [(4, 1), (0, 0), (0, 6)])
def test_an_index_outside_its_array_is_a_fault(i, j):
    assert choose(agile(CHOICE), i, j).fault.code is FaultCode.OUT_OF_RANGE


def test_prefixes_are_disassembled():
    image = agile(CHOICE)
    text = disassemble(image)
    assert ".word" not in text
    assert "copy cell, rows[3:5]" in text
    assert assemble_text(text) == image


def test_an_index_stays_below_the_branch_that_guards_it():
    text = """
    .input n: 1
    .input table[2]: 448
    .output out: 448
    .scalar i
    .poly p
    write out, 0
    load i, n
    branch.greater i, 1, done
    unpack p, table[i], 14
    ntt p
    pack out, p, 14
    done: halt
    """
    assert model.run(agile(text), {"n": b"\2", "table": bytes(896)}).passed


def test_work_after_a_loop_stays_out_of_it():
    text = """
    .input a: 448
    .output out: 448
    .output same: 448
    .scalar i
    .poly p
    unpack p, a, 14
    again: scale p, p, 3
    set i, i + 1
    branch.less i, 9, again
    copy same, a
    pack out, p, 14
    halt
    """
    image = agile(text)
    order = [isa.decode(word, image.features).mnemonic for word in image.words]
    assert order.index("branch.less") < order.index("copy")


SECRET = ".input secret key: 4\n.input table[4]: 1\n.output out: 1\n.scalar i, j\nload i, key\nset.and j, i, 3\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("copy out, table[j]", "the index 'j' of copy can be secret .*from 'key'"),
        ("write table[j], 0", "the index 'j' of write can be secret"),
        ("store out, j", "the public output 'out' can hold a secret"),
        ("branch.less j, 2, on\non:", "branch.less depends on 'j'"),
        ("on: loop j, on", "loop depends on 'j'"),
        ('.flag f\nraise f, j\nrefuse f, "no"', "refuse depends on 'f'"),
        ('.declassify timing, "why"\ncopy out, table[j]', "the public output 'out' can hold a secret"),
        ("store out, j\n.scalar k\nwrite out[k:k + 1], 0", "the public output 'out' can hold a secret"),
        (".poly p\n.ring 17\nfill p, j\n.output sum: 4\ntotal sum, p", "the public output 'sum' can hold a secret"),
        (".buffer c: 1\n.flag f\nfilter c, 8, key, 8, 9, f", "the time of filter depends on 'key'"),
        ("load i, table[j]", "the index 'j' of load can be secret"),
        (".scalar k\nstore table[k], j\ncopy out, table[3]", "the public output 'out' can hold a secret"),
    ],
)
def test_a_secret_in_a_scalar_is_followed(text, cause):
    with pytest.raises(AssemblyError, match=cause):
        agile(f"{SECRET}{text}\nhalt")


def test_a_declassified_scalar_may_index():
    image = agile(f'{SECRET}.declassify j, "two bits may be known"\ncopy out, table[j]\nhalt')
    assert model.run(image, {"key": b"\6abc", "table": b"wxyz"}).outputs == {"out": b"y"}


@pytest.mark.parametrize("build", ["compact", "agile"])
@pytest.mark.parametrize("literal", [b"", b"a", "naïve".encode(), bytes(range(37)), bytes(300)])
def test_literal_bytes_are_copied_and_hashed_on_any_build(build, literal):
    text = f"""
    .const given = hex("{literal.hex()}")
    .output same: size(given)
    .output digest: 32
    copy same, given
    hash sha3_256, given, u8=7
    squeeze digest
    halt
    """
    image = assemble_text(text, target=build)
    assert model.run(image, {}).outputs == {"same": literal, "digest": hashlib.sha3_256(literal + b"\7").digest()}
    assert (image.features == {"base"}) == (build == "compact" or len(literal) <= 8)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ('bytes(1, "é", hex("ff 00"))', b"\1\xc3\xa9\xff\0"),
        ("fields(12, 0xabc, -1)", b"\xbc\xfa\xff"),
        ("fields(4, i * i for i in 0..3)", b"\x10\x04"),
        ("bytes(reverse_bits(6, 4), pow(3, -1, 7), bit_length(255))[1:]", b"\5\x08"),
        ('bytes(bytes(0 for i in 0..0), fields(8, 1 for i in 0..0), "a")', b"a"),
        ("bytes(max(ring.n - i for i in 1..3))", b"\xff"),
    ],
)
def test_functions_give_literal_bytes(expression, value):
    image = agile(f".output out: {len(value)}\ncopy out, {expression}\nhalt")
    assert model.run(image, {}).outputs == {"out": value}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("copy b[i:j], b[0:1]", "one scalar gives both of its bounds"),
        ("write b[i:i + 65], 0", "has 0 to 64 bytes, not 65"),
        ("write b[i], 0", "one byte is \\[i:i \\+ 1\\]"),
        (".poly p[2]\nzero p[i]", "a scalar can index only bytes"),
        (".poly p\nunpack p, b[i:i + 32], 1", "must be 8-byte aligned, but its index may not be"),
        ("load i, b[0:5]", "has 5 bytes, and SOURCE has 1 to 4"),
        (".buffer long: 40_000\nwrite long, 0", "has 0 to 32,767"),
        (".buffer long: 140_000", "byte memory is exhausted"),
        ("index.source i, 1, 1, 0", "needs .literal"),
        ('copy b, "short"', "this literal has 5 bytes"),
        ('write stored("ab"), 0', "cannot be a stored literal"),
        ('write "ab", 0', "expected bytes for TARGET, found a string"),
        ("copy b, bytes(256)", "0 to 255, not 256"),
        ("copy b, fields(4, 16)", "-8 to 15, not 16"),
        ('copy b, hex("abc")', "pairs of hexadecimal digits"),
        ("set i, pow(2, -1, 4)", "2 has no inverse modulo 4"),
        ("copy b, bytes(0 for k in 0..2 ** 40)", "runs away"),
        (f"{LONG}.for k in 0..9000\n.const part = stored(long[k:])\n.end", "runs away"),
        (f"{LONG}.for k in 0..900\nabsorb long\n.end", "runs away"),
        (".for k in 0..9000\n.const table = gaussian(9, 1, 256, 32)\n.end", "runs away"),
        (".buffer c: 8\nrepack c, 8, b, 8", "as many fields in as out"),
        (".buffer c: 8\nrepack c, 7, b, 8", "whole fields of 7 bits"),
        (".buffer c: 8\ngather c, 8, b[1:5], 16, 1", "whole and aligned fields"),
        (".buffer c: 8\ngather c, 8, b, 24, 1", "SIZE must be 8 or 16 or 32"),
        (".buffer c: 3\ngather.reversed c, 8, b[0:3], 8", "2\\^m fields"),
        (".buffer c: 3\nhash shake128\nsample.table c, 8, 16, b", "whole words from the sponge"),
        (".buffer c: 3\nhash shake128\nsqueeze c\nsample.below c, 8, 8, 9", "a multiple of 8 bytes"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(AssemblyError, match=cause):
        agile(f".input b: 64\n.scalar i, j\n{text}\nhalt")


def test_prefixes_count_against_program_memory():
    with pytest.raises(AssemblyError, match="with its prefixes, this program has 1,201: 1,200 for the loop"):
        agile(".input b[2]: 1\n.scalar i\n.for k in 0..600\nwrite b[i], k\n.end\nhalt")
