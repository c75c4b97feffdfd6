"""Every mistake is reported where it stands, with its cause. In the cases, § marks the place."""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from sabrium_compiler import AssemblyError, assemble, isa

HEAD = """.input m: 1024
.buffer b
    odd: 3
    rest[2]: 32
.end
.poly p, unset, v[2]
.flag f
.scalar n
zero p
"""

MISTAKES = {
    # Syntax
    "§.cosnt A = 1": "unknown directive '.cosnt'; did you mean '.const'?",
    ".const A §1": "unexpected '1' (the form is: .const NAME = VALUE)",
    "ntt p,§ ; comment": "the line ends too soon",
    "ntt p §# comment": "unexpected character '#': a comment starts with ';'",
    "§// comment": "comments start with ';'",
    'refuse f, §"open': "no closing quote",
    "§.assert 1": "wrong number of operands",
    "§.if 1": "this .if has no .end",
    "§.end": "closes nothing",
    ".if 1\n.else\n§.elif 2\n.end": "follows no .if",
    ".buffer forgot\n§.poly q\n.end": "is an .end missing?",
    ".buffer §c[2]": "'c' has no size",
    ".input §public c: 2": "unexpected 'public'",
    # Names
    "§nttt p": "unknown instruction or macro 'nttt'; did you mean 'ntt'?",
    "ntt §P": "unknown name 'P'; did you mean 'p'?",
    "again: jump §agian": "unknown name 'agian'; did you mean 'again'?",
    "write §b.rets, 0": "'b' has no field 'rets'; did you mean 'rest'?",
    ".poly §f": "'f' is already declared at main.sasm:7:7",
    ".for i in 0..1\n.const A = 1\n.end\nset n, §A": "unknown name 'A'",
    ".macro M x\n.end\nM §typo": "unknown name 'typo'",
    ".macro M x\nntt x\n.end\nM §typo": "unknown name 'typo'",
    ".macro M x\n.end\n§M": "wrong number of arguments (the form is: M x)",
    "§.macro NTT x\n.end": "that is an instruction",
    ".for i in 0..2\n.output §c: 1\n.end": "already an input or output",
    ".buffer c\nx: 1\n§x: 1\n.end": "already has a field 'x'",
    # Expressions
    "set n, 1 / §0": "division by zero",
    "set n, §012": "not a number",
    "set n, §2 ** 2 ** 40": "more than 128 bits",
    "set n, 1 << §-1": "negative",
    "set n, §n * 2": "an expression can only add a constant to a scalar; see `set.add`",
    "set n, §n + n": "an expression can only add a constant to a scalar",
    "move p, §p * p": "can only add or subtract two polynomials",
    "move p, §p + p + p": "can only add or subtract two polynomials",
    "§ring 12289, 512": "write `.ring`, with a dot",
    "§interpolate p": "the accumulator can be read before it is written",
    "branch.set f, on\nconvolve p, p\non: §convolve.add p, p": "the accumulator can be read before it is written",
    "halt §// done": "a comment starts with ';'",
    "ntt p /§/ done": "a comment starts with ';'",
    "hash shake128, §'abc'": "a string stands in plain double quotes",
    "refuse f, §\u201cno\u201d": "a string stands in plain double quotes",
    ".const sigma = 2.§75": "numbers are integers",
    ".if 1 &§& 1\n.end": "write `and`, `or` and `not`",
    ".include §ring/samplers.sasm": 'write "FILE" in quotes, or <FILE>',
    '.include §"ring/samplers.sasm"': "for the shipped source, write <ring/samplers.sasm>",
    "set n, §sizes(m)": "did you mean 'size'?",
    "ntt v[§2]": "index 2 is outside 'v', which has 2 elements",
    "write §m[1000:1025], 0": "[1000:1025] overruns 'm', which has 1024 bytes",
    "write §b.rest[0:1], 0": "'b.rest' is an array",
    "write §span(m, b), 0": "different buffers",
    ".buffer c: §-1": "cannot be negative",
    '§.assert 1 > 2, "too small"': "too small",
    # Operands
    "ntt §v": "expected a polynomial for D, found an array of polynomials",
    "add p, §p + p, p": "expected a polynomial for A, found a sum or difference",
    "jump §p": "expected a label, found a polynomial",
    "§mul p, p": "B is missing (the form is: mul D, A, B)",
    "zero p, §p": "too many operands",
    "§move p, p, below=3": "'flag=' is missing",
    "check p, §bellow=3, flag=f": "did you mean 'below'?",
    "hash shake128, u8=1, u16=§2": "not both",
    "hash shake128, u8=§256": "must be 0 to 255, not 256",
    "unpack p, m[:736], §23": "IN_BITS must be 1 to 22, not 23",
    "unpack p, §m, 10": "'m' has 1024 bytes, but 256 coefficients of 10 bits take 320",
    "pack §b.rest[0], p, 1": "must be 8-byte aligned, but starts at byte 3",
    "pack.offset m[:32], p, 1, §3": "power of two",
    "sample.binomial p, m[:96], §3": "must be even",
    "decompose p, m[:128], p, §5": "GAMMA2 must be 95232 or 261888",
    "§round m[:320], p, 10, from=9, add=0": "cannot take 10 bits from 9",
    "round m[:32], p, 1, from=9, add=0, minus=§sponge": "expected bytes for IN, found the sponge",
    "usehint m[:192], p, §m[184:216], 95232": "overlaps",
    "copy m[:4], §b.odd": "'b.odd' has 3 bytes, but 'm[0:4]' has 4",
    "copy m[:4], §m[3:7]": "'m[3:7]' overlaps 'm[0:4]'",
    "hint.encode b.odd, §m[:40], f": "needs 32 for each of 1 to 15 rows",
    "hint.decode m[:96], §b.odd, f": "needs 3 + omega",
    f'refuse f, §"{"x" * 96}"': "a reason has 1 to 95 bytes",
    # Paths
    "mul p, p, §unset": "polynomial 'unset' can be read before it is written",
    "zero v[0]\nmac §v[1], p, p": "polynomial 'v[1]' can be read",
    "branch.set f, over\nzero unset\nover: ntt §unset": "'unset' can be read",
    "copy m[:3], §b.odd": "'b.odd' is read before it is written; for zeros, `write` 0 first",
    "write b.odd, 0\nhash shake128, §b": "byte 3 of 'b' is read before it is written",
    "unpack p, §b[8:40], 1\nwrite b, 0": "'b[8:40]' is read before",
    "branch.set f, over\nwrite b, 0\nhalt\nover: compare §b.odd, m[:3], f": "'b.odd' is read before",
    "call sub\nwrite b, 0\ncall sub\nhalt\nsub: copy m[:3], §b.odd\nreturn": "'b.odd' is read before",
    "branch.set f, over\nhalt\nover: §zero p\n.if 0": "it needs a halt",
    "§return": "without a call",
    "again: §call again": "more than 4 deep",
    "§squeeze m": "the sponge can be closed here, but squeeze needs it squeezing",
    "hash shake128\nagain: §sample.uniform p\nloop n, again": "can be closed",
    "hash shake128\n§absorb m": "needs it absorbing",
    "hash shake128\nsqueeze b.odd\n§unpack p, sponge, 1": "multiple of 8 bytes",
    "hash sha3_256\nsqueeze m[:32]\n§squeeze m[:1]": "past the 32 bytes",
    # Domains and moduli
    "ntt p\nscale p, p, 2\nntt §p": "'p' is in the NTT domain (from the ntt at main.sasm:10:1), but ntt needs",
    "intt p\nmul p, §p, p": "'p' is in the normal domain",
    "ntt v[0], p\nintt v[1], p\nadd p, v[0], §v[1]": "but 'v[0]' is in the NTT domain",
    "again: ntt §p\nloop n, again": "in the NTT domain",
    "ntt p\n.modulus 3329\nintt §p": "'p' is modulo 8380417 (from the ntt at main.sasm:10:1), but the modulus here is",
    ".modulus §7681": "must be 8380417 or 3329",
    ".domains §of": "'on' or 'off'",
    "§compress m[:32], p, 1": "needs `.modulus 3329`",
    ".modulus 3329\n§sample.ball p, 39": "needs `.modulus 8380417`",
    ".modulus 3329\nunpack p, m[:416], §13": "IN_BITS must be 1 to 12",
    ".modulus 3329\nscale p, p, §3329": "FACTOR must be 0 to 3328",
    "§.literal": "first statement",
    "§.word 1": "needs .literal",
    # Room
    ".buffer §c: 16384 - 1096 + 1": "'c' needs 15289 bytes, and 15288 of 16384 are left",
    ".flag g, h, i, §j": "flags are exhausted",
    ".scalar s2, s3, s4, s5, s6, s7, §s8": "scalars are exhausted",
    ".for i in 0..1024\n§attempt\n.end": "program memory is exhausted",
    ".poly w[65]\n.for i in 0..65\n§zero w[i]\n.end\n.for i in 0..65\nntt w[i]\n.end": "slots are exhausted",
    f".input §{'x' * 32}: 1": "at most 31 bytes",
    f".poly §w{'[1]' * 9}": "at most 8 dimensions",
    # Runaways
    ".macro M\n§M\n.end\nM": "nest more than 64 deep",
    "§.for i in 0..1 << 100\n.end": "more than 200,000 steps",
    f"§set n, {'-' * 2000}1": "more than 64 operators deep",
    f"§{' ' * 5000}halt": "longer than 4,096 characters",
    '.include §"main.sasm"': "include cycle: main.sasm -> main.sasm",
    '.include §"missing.sasm"': "cannot read missing.sasm: No such file",
    '.include §"."': "not a regular file",
    ".include §<saber/parms.sasm>": "no shipped source is named 'saber/parms.sasm'; did you mean 'saber/params.sasm'?",
    ".include §<../README.md>": "no shipped source is named '../README.md'",
    ".include §<vectors.sasm": "or .include <SHIPPED FILE>",
    ".include <vectors.sasm>\n.include §<vectors.sasm>": "vectors.sasm is included twice",
}


@pytest.mark.parametrize("case", MISTAKES, ids=lambda case: case.replace("§", "")[:40])
def test_mistake(build, case):
    # A case that ends in `.if 0` leaves out the final halt.
    marked = f"{HEAD}{case}\nhalt\n" + (".end" if case.endswith(".if 0") else "")
    lines_before = marked.split("§")[0].split("\n")
    with pytest.raises(AssemblyError) as caught:
        build(marked.replace("§", ""))
    assert str(caught.value).startswith(f"main.sasm:{len(lines_before)}:{len(lines_before[-1]) + 1}: ")
    assert MISTAKES[case] in caught.value.cause


@pytest.mark.parametrize(
    "body",
    [
        "branch.set f, over\nwrite b, 0\nover: hash shake128, b",
        "again: branch.clear f, over\nhash shake128, b\nover: write b, 0\nloop n, again",
        "call sub\nhash shake128, b\nhalt\nsub: write b, 0\nreturn",
        "cmov b.odd, m[:3], f\nwrite b.rest, 0\nhash shake128, b",
    ],
    ids=["one path", "an earlier turn", "a subroutine", "in parts"],
)
def test_bytes_that_some_path_has_written_may_be_read(build, body):
    assert "hash" in [isa.decode(word).mnemonic for word in build(f"{HEAD}{body}\nhalt").words]


def test_an_include_cycle_through_several_files_is_named(build):
    Path("a.sasm").write_text('.include "b.sasm"')
    Path("b.sasm").write_text('.include "./a.sasm"')
    with pytest.raises(AssemblyError, match=r"include cycle: .*a\.sasm -> b\.sasm -> a\.sasm"):
        build('.include "a.sasm"\nhalt')


@pytest.mark.parametrize("declaration", [".macro M\n.end", ".const N = 1", ".input key: 8", "again:"])
def test_a_file_that_is_included_twice_is_named_with_both_places(build, declaration):
    Path("common.sasm").write_text(declaration)
    Path("a.sasm").write_text('.include "common.sasm"')
    with pytest.raises(AssemblyError) as caught:
        build('.include "a.sasm"\n.include "./common.sasm"\nhalt')
    assert str(caught.value).startswith("main.sasm:2:10: common.sasm is included twice, first at a.sasm:1:1,")


def test_the_chain_of_expansions_is_shown(build):
    Path("lib.sasm").write_text(".macro twice x\n    ntt x\n.end\n.for i in 0..2\n  twice v[i]\n.end")
    with pytest.raises(AssemblyError) as caught:
        build('.poly v[2]\nzero v[0]\n.include "lib.sasm"\nhalt')
    assert str(caught.value).splitlines() == [
        "lib.sasm:2:9: polynomial 'v[1]' can be read before it is written",
        "  lib.sasm:5:3: in macro 'twice', called here",
        "  lib.sasm:4:1: in the loop, with i = 1",
        "  main.sasm:3:1: included here",
    ]


def test_a_long_chain_is_cut_short(build):
    with pytest.raises(AssemblyError) as caught:
        build(".macro M\nM\n.end\nM")
    assert len(str(caught.value).splitlines()) == 10


def test_calls_that_multiply_are_refused(build):
    source = "".join(f"f{i}:\n.for k in 0..20\ncall f{i + 1}\n.end\n{'return' if i else 'halt'}\n" for i in range(4))
    with pytest.raises(AssemblyError, match="over 16,384 instructions"):
        build(source + "f4: return")


@pytest.mark.parametrize(
    ("source", "defines", "message"),
    [
        ("; nothing", {}, "main.sasm:1:1: the program has no instructions"),
        (b"SABRIUM\0\1\0", {}, "main.sasm:1:8: there is a NUL here"),
        (b'.flag f\nrefuse f, "\xe9"', {}, "main.sasm:2:11: this string is not UTF-8"),
        (".literal\n.poly p[60], r[5]", {}, "main.sasm:2:14: polynomial slots are exhausted"),
        (".literal\n.word -1", {}, "main.sasm:2:7: a word is 0 to 2^96 - 1"),
        (
            ".flag f\n" + "".join(f'refuse f, "{i}"\n' for i in range(256)) + "halt",
            {},
            "main.sasm:257:1: a program has",
        ),
        (b";\n" * 200_000, {}, "main.sasm: the source is longer than 131,072 bytes"),
        (".default LEVEL = 1\nhalt", {"level": 3}, "main.sasm: the program has no .default 'level'; did you mean"),
        (".default LEVEL = 1\nhalt", {"LEVEL": "3"}, "main.sasm: 'LEVEL' must be an integer"),
    ],
    ids=["empty", "binary", "latin-1", "slots", "word", "reasons", "too long", "unknown define", "define of a string"],
)
def test_mistakes_in_a_whole_file(build, source, defines, message):
    with pytest.raises(AssemblyError) as caught:
        build(source, defines)
    assert str(caught.value).startswith(message)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(AssemblyError, match=r"cannot read .*absent\.sasm"):
        assemble(tmp_path / "absent.sasm")


def test_mangled_source_raises_nothing_but_assembly_errors(build):
    rng = random.Random(2)
    cases = [case.replace("§", "") for case in MISTAKES if len(case) < 100 and "<< 100" not in case]
    words = re.findall(r"\.?\w+|\S", " ".join(cases))
    for _ in range(400):
        pieces = re.findall(r"\.?\w+|\s|\S", rng.choice(cases))
        pieces[rng.randrange(len(pieces))] = rng.choice(words)
        with suppress(AssemblyError):
            assert build(f"{HEAD}{''.join(pieces)}\nhalt", schedule=True).words
