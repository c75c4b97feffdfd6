"""The assembler on damaged and made-up sources. Only an AssemblyError or a sound image may come out."""

import os
import re

from hypothesis import HealthCheck, event, given, settings
from hypothesis import strategies as st

from sabrium_compiler import AssemblyError, Image, disassemble, listing
from sabrium_compiler.isa._tables import OPERATIONS

EXAMPLES = 100 * int(os.environ.get("SABRIUM_FUZZ_SCALE", "1"))
# Each example writes over the last one's file, so they can share a folder.
fuzz = settings(
    max_examples=EXAMPLES,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)

DECLARATIONS = """\
.default N = 2
.const BITS = N > 1 and not 0 ? 1 << 2 : -min(3, 2 ** 4)
.input a[N]: 32 * BITS
.input k
    seed: 32
    secret s: 128
.end
.output secret out: 128
.buffer bits: 32
.poly p, v[N]
.flag bad
.scalar n
copy bits, k.seed
write out, 0
"""
BODY = """\
.macro Load into, from
    unpack.signed into, from, BITS, below=6, flag=bad
.end
.assert size(span(k.seed, k.s)) == 160, "the key's size"
.for i in 0..N
    Load v[i], a[i]
.end
refuse bad, "too large"
set n, 3
again: hash shake256, k.seed[0:16], u16=n + 1
sample.eta p, 2
.if N % 2
    ntt p
.elif ~N
    call helper
.else
    .modulus 3329
.end
loop n, again
compare k.s[:32], bits, bad
.declassify bad, "a verdict"
branch.set bad, done
pack.offset out, p - v[0], 4, 8
done: halt
helper: add p, p, v[1]
return
"""
TOKENS = re.findall(r'"[^"]*"|\.?\w[\w.]*|\*\*|<<|==|\.\.|\n|\S', DECLARATIONS + BODY)
DIRECTIVES = [
    ".include",
    ".literal",
    ".word",
    ".domains",
    ".declassify",
    ".modulus",
    ".const c =",
    ".buffer b:",
    ".poly",
]
NAMES = [
    "a",
    "a[0]",
    "k",
    "k.seed",
    "k.s",
    "out",
    "bits",
    "p",
    "v",
    "v[1]",
    "bad",
    "n",
    "N",
    "sponge",
    "sha3_256",
    "last",
]
ODD = ['""', '"."', '"main.sasm"', '"\0"', f'"{"é" * 200}"', "off", "timing", "0x", "1_", "²", "\\", "Load", "9" * 50]

numbers = st.sampled_from([0, 1, 2, 4, 8, 13, 23, 32, 64, 3329, 16384, 65536, 95232, 8380417, 2**96, 2**127]).map(str)
atoms = st.sampled_from(NAMES) | numbers | st.sampled_from(ODD)
FORMS = ["{} + {}", "{} - {}", "({}) * {}", "{} / {}", "{} % {}", "{} ** {}", "{} << {}", "{} >> -{}", "{} < {}"]
FORMS += [
    "{}[{}]",
    "{}[{}:]",
    "{}[:{}]",
    "span({}, {})",
    "size({}) | {}",
    "max({}, {})",
    "{} ? {} : p",
    "not {} or ~{}",
]
expressions = st.recursive(
    atoms, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=3
)
# What each operand is likely to take. Wrong kinds alone would never get past the first check.
LIKELY = {"FLAG": ["bad"], "HASH": ["shake128"], "SCALAR": ["n"], "LABEL": ["last"], "REASON": ['"why"']}
LIKELY |= dict.fromkeys("DABCX", ("p", "v[0]")) | {"GAMMA2": ["95232", "261888"]}
LIKELY |= dict.fromkeys(["IN", "OUT", "SOURCE", "TARGET", "BITMAP", "LIST"], ("out", "a[0]", "bits", "k.seed[0:0]"))


@st.composite
def instructions(draw):
    operation = draw(st.sampled_from(list(OPERATIONS.values())))
    with_options, operands = draw(st.booleans()), []
    for operand in operation.operands:
        if with_options or operand.optional_group is None:
            likely = st.sampled_from(LIKELY.get(operand.name, ["4", "1"]))
            value = draw(expressions if draw(st.integers(0, 4)) == 4 else likely)
            operands.append(f"{operand.keyword}={value}" if operand.keyword else value)
    return f"{operation.mnemonic} {', '.join(operands)}"


directives = st.builds("{} {}".format, st.sampled_from(DIRECTIVES), st.lists(expressions, max_size=2).map(", ".join))
replacements = st.just("") | st.sampled_from([*sorted(set(TOKENS)), *DIRECTIVES]) | expressions | st.text(max_size=2)


def try_source(build, source):
    try:
        image = build(source, schedule=True)
    except AssemblyError as error:
        event("refused")
        assert str(error).startswith(error.location.file)
        return
    event("assembled")
    assert Image.from_bytes(image.to_bytes()) == image
    assert len(listing(image).splitlines()) >= len(image.words)
    assert build(disassemble(image)).words == image.words


def test_the_source_assembles_before_it_is_damaged(build):
    assert build(" ".join(TOKENS)) == build(DECLARATIONS + BODY)


@fuzz
@given(st.dictionaries(st.sampled_from(range(len(TOKENS))), replacements, min_size=1, max_size=2))
def test_damaged_tokens(build, damage):
    try_source(build, " ".join(damage.get(index, token) for index, token in enumerate(TOKENS)))


@fuzz
@given(st.sampled_from([index for index, token in enumerate(TOKENS) if token.isdigit()]), numbers | expressions)
def test_other_numbers(build, place, value):
    try_source(build, " ".join([*TOKENS[:place], value, *TOKENS[place + 1 :]]))


@fuzz
@given(st.permutations(range(BODY.count("\n"))), st.integers(1, 3))
def test_moved_lines(build, order, moves):
    lines = BODY.splitlines()
    for move in range(moves):
        lines.insert(order[-move - 1], lines.pop(order[move]))
    try_source(build, DECLARATIONS + "\n".join(lines))


@fuzz
@given(st.sampled_from(["", ".literal\n"]), st.lists(instructions() | directives, min_size=1, max_size=3))
def test_made_up_statements(build, first, statements):
    lines = ["zero p", "zero v[0]", "hash shake128, k.seed", *statements, "last: halt"]
    try_source(build, first + DECLARATIONS + "\n".join(lines))


@fuzz
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"halt ;"]), st.binary(max_size=40))
def test_any_bytes(build, start, rest):
    try_source(build, start + rest)
