"""The assembler's fuzzer on rings, indices and literals, and the tools on made-up words of instruction set 2."""

import random
import re

from hypothesis import event, given
from hypothesis import strategies as st
from test_fuzz_assembler import fuzz

from sabrium_compiler import AssemblyError, Image, Target, assemble_text, disassemble, listing, model
from sabrium_compiler.isa._tables import OPERATIONS

DECLARATIONS = """\
.layout Row
    tag: 8
    cells[3]: 8
.end
.input rows[4]: Row
.input long: 128
.input secret key: 8
.buffer gap: 20000
.output out: 128
.const table = stored(fields(16, pow(3, k, 257) for k in 0..8))
.scalar i, j
.flag bad
.poly one
.ring 12289, 512, root=49
.poly p, v[2]
write out, 0
fill one, ring.q - 1
unpack p, long, 2
zero v[0]
hash cshake128, bytes(1, "name", hex("00ff"))
"""
BODY = """\
load i, table[j:j + 2]
set.and i, i, 3
again: copy out[:8], rows[i].cells[j + 1]
ntt v[1], p
mul v[1], v[1], one
intt p, v[1]
branch.equal j, 1, done
total out[8:24], p - v[0]
sample.table out[24:32], 8, 16, gaussian(3, 2, 4, 15)
.ring 1 << 4, 64
fill one, i + 1
pack out[32:64], one, bit_length(ring.q - 1)
set.add j, j, 1
xor out[:2], "ab"
done: halt
"""
TOKENS = re.findall(r'"[^"]*"|\.?\w[\w.]*|<<|\.\.|\n|\S', DECLARATIONS + BODY)
BYTES = ["out", "long", "out[:4]", "out[:16]", "rows[i]", "rows[i].cells[j]", "long[j:j + 4]", "table", "key", '"abcd"']
POLYNOMIALS = ["p", "v[0]", "p[1]", "one", "p + v[0]", "v"]
NUMBERS = ["0", "1", "2", "4", "8", "16", "64", "512", "12289", "65536", "2 ** 24", "2 ** 32", "-1"]
OTHERS = ["i", "j + 1", "i - 2 ** 40", "bad", "last", "ring", "ring.n", "sponge", "cshake256", "Row", '""', 'hex("")']
FORMS = ["{}[{}]", "{0}[{1}:{1} + 8]", "{}[{}:]", "{} + {}", "bytes({}, {})", "fields({}, {})", "stored({})"]
FORMS += ["span({}, {})", "size({})", "bytes({} for k in 0..{})", "pow({}, {}, 7)", "reverse_bits({}, {})"]
FORMS += ["gaussian({}, 1, {}, 8)", "hex({})", "{}.tag"]

expressions = st.recursive(
    st.sampled_from(BYTES + POLYNOMIALS + NUMBERS + OTHERS),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=3,
)
LIKELY = dict.fromkeys(["bytes", "words", "input"], BYTES) | dict.fromkeys(["polynomial", "combination"], POLYNOMIALS)
LIKELY |= {"flag": ["bad"], "scalar": ["i"], "offset": ["j + 1", "4"], "label": ["last"], "hash": ["cshake256"]}


@st.composite
def instructions(draw):
    operation = draw(st.sampled_from(list(OPERATIONS.values())))
    with_options, operands = draw(st.booleans()), []
    for operand in operation.operands:
        if with_options or operand.optional_group is None:
            likely = st.sampled_from(LIKELY.get(operand.kind, ["2", "8"]))
            value = draw(expressions if draw(st.integers(0, 4)) == 4 else likely)
            operands.append(f"{operand.keyword}={value}" if operand.keyword else value)
    return f"{operation.mnemonic} {', '.join(operands)}"


directives = st.builds(
    str.format,
    st.sampled_from([".ring {}", ".ring {}, {}", ".ring 12289, {}, root={}", '.declassify {}, "why"', ".buffer b: {}"]),
    expressions,
    expressions,
)


def try_source(source):
    try:
        image = assemble_text(source, target="agile")
    except AssemblyError:
        event("refused")
        return
    event("assembled")
    assert Image.from_bytes(image.to_bytes()) == image
    assert_tools_take(image)


def assert_tools_take(image):
    assert len(listing(image, "agile").splitlines()) >= len(image.words)
    assert assemble_text(disassemble(image)).words == image.words


def test_the_source_runs_before_it_is_damaged():
    inputs = {"rows": bytes(128), "long": bytes(128), "key": bytes(8)}
    assert model.run(assemble_text(" ".join(TOKENS), target="agile"), inputs).passed


@fuzz
@given(st.sampled_from(range(len(TOKENS))), st.sampled_from(["", *sorted(set(TOKENS))]) | expressions)
def test_a_damaged_token(place, damage):
    try_source(" ".join([*TOKENS[:place], damage, *TOKENS[place + 1 :]]))


@fuzz
@given(st.lists(instructions() | directives, min_size=1, max_size=2))
def test_made_up_statements(statements):
    try_source(DECLARATIONS + "\n".join([*statements, "last: halt"]))


def test_any_words_are_listed_and_come_back():
    draw = random.Random(1)
    operations = [*OPERATIONS.values(), *[operation for operation in OPERATIONS.values() if operation.prefix] * 10]
    words = []
    for operation in draw.choices(operations, k=400):
        fields = (draw.choice([0, 0, 1, f.most, draw.randint(0, f.most)]) << f.offset for f in operation.format.fields)
        words.append(operation.opcode | sum(fields))
    assert_tools_take(Image(tuple(words), features=Target.named("agile").features))
