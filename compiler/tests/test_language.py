"""Directives, expressions and source files."""

import re
from pathlib import Path

import pytest

from sabrium_compiler import Buffer, Direction, isa, model

MANUAL = Path(__file__).parents[2] / "docs/program/assembly.md"


def values(image):
    """The `value` field of every instruction before the last."""
    return [isa.decode(word).fields["value"] for word in image.words[:-1]]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2 + 3 * 4 - 1", 13),
        ("20 - 5 - 3", 12),
        ("2 ** 3 ** 2", 512),
        ("-2 ** 2 + 5", 1),
        ("-7 / 2 + 10", 6),
        ("-7 % 4", 1),
        ("1 << 2 + 1", 8),
        ("0xf0 >> 4 | 0b1_0000 ^ 0x30 & ~0x10", 63),
        ("6 & 3 == 2", 1),
        ("(1 < 2) + (2 <= 2) + (3 > 3) + (3 >= 4) + (1 != 2)", 3),
        ("not 1 == 2 and 5", 1),
        ("1 or 1 / 0", 1),
        ("0 and 1 / 0", 0),
        ("0 ? 1 / 0 : 0 ? 2 : 3", 3),
        ("min(4, 2, 9) + max(1, 10)", 12),
        ("size(b) + size(b.t[1][2]) + size(b.h[1 ? 3 : 0:])", 46 + 5 + 4),
        ("size(span(b.t[1], b.z))", 15 + 9),
    ],
)
def test_expressions(build, expression, value):
    source = f".scalar n\n.buffer b\n h: 7\n t[2][3]: 5\n z: 9\n.end\nset n, {expression}\nhalt"
    assert values(build(source)) == [value]


def test_conditions_and_loops(build):
    source = """
    .scalar n
    .for i in 1..5
        .const twice = 2 * i
        .if i == 1
            set n, 100
        .elif i < 4
            .for j in i..4
                set n, 10 * twice + j
            .end
        .else
            set n, twice
        .end
    .end
    halt
    """
    assert values(build(source)) == [100, 42, 43, 63, 8]


def test_macros_see_their_definitions_names_and_may_recurse(build):
    source = """
    .scalar n
    .const base = 100
    .macro count.down k
        .if k
            set n, base + k
            count.down k - 1
        .end
    .end
    .for base in 7..8
        count.down 3
    .end
    halt
    """
    assert values(build(source)) == [103, 102, 101]


def test_labels_are_local_and_may_be_passed_before_they_are_defined(build):
    source = """
    .flag f
    .macro unless_set target
        branch.set f, skip
        jump target
    skip:
    .end
    skip: unless_set done
    unless_set skip
    done: halt
    """
    assert values(build(source)) == [2, 3, 2, 0x10000 - 3]


def test_defaults(build):
    source = ".scalar n\n.default A = 1\n.default A = 2\n.default B = A + 1\nset n, A\nset n, B\nhalt"
    assert values(build(source)) == [1, 2]
    assert values(build(source, {"A": 5})) == [5, 6]


def test_includes_are_relative_to_the_including_file(build):
    Path("lib").mkdir()
    Path("lib/outer.sasm").write_text('.include "inner.sasm"')
    Path("lib/inner.sasm").write_text("set n, 3")
    assert values(build('.scalar n\n.include "lib/outer.sasm"\n.include "lib\\inner.sasm"\nhalt')) == [3, 3]


def test_angle_brackets_include_a_shipped_source_and_never_a_neighbour(build):
    Path("ml-kem").mkdir()
    Path("ml-kem/params.sasm").write_text(".const K = 9")
    rest = "\n.scalar n\nset n, K < 5 ? K : K > 5\nhalt"
    assert values(build(f".include <ml-kem/params.sasm> ; K > 1{rest}", {"LEVEL": 5})) == [4]
    assert values(build(f'.include "ml-kem/params.sasm"{rest}')) == [1]


def test_a_file_that_declares_names_can_be_included_in_each_expansion(build):
    Path("step.sasm").write_text(".const twice = 2 * i\nset n, twice")
    assert values(build('.scalar n\n.for i in 1..3\n.include "step.sasm"\n.end\nhalt')) == [2, 4]


def test_inputs_come_first_and_every_buffer_is_aligned(build):
    source = """
    .output out
        public: 3
        .if 1
            secret hidden[2]: 1
        .else
            hidden: 100
        .end
    .end
    .input secret secret: 9
    .buffer work: 1
    .input plain[2]: 4
    .output last: 0
    halt
    """
    assert build(source).buffers == (
        Buffer("secret", 0, 9, Direction.INPUT, True),
        Buffer("plain", 16, 8, Direction.INPUT, False),
        Buffer("out", 24, 5, Direction.OUTPUT, True),
        Buffer("last", 40, 0, Direction.OUTPUT, False),
    )


def test_reasons_are_numbered_once_and_message_use_is_recorded(build):
    image = build('.flag f\nrefuse f, "a; b"\nrefuse f, "η"\nrefuse f, "a; b"\nhalt')
    assert (values(image), image.reasons, image.reads_message) == ([1, 2, 1], ("a; b", "η"), False)
    assert build("begin shake128\nabsorb.message\nhalt").reads_message


def test_a_subroutine_returns_only_to_its_own_caller(build):
    image = build(".poly p\ncall idle\nzero p\ncall idle\nntt p\nhalt\nidle: return")
    assert model.run(image, {}).passed


def test_the_modulus_holds_until_it_is_changed(build):
    source = ".poly p\nzero p\n.modulus 3329\nhash shake128\nsample.uniform p\n.modulus 8380417\nzero p\nhalt"
    fields = [isa.decode(word).fields for word in build(source).words]
    assert [(f["modulus"], f["in_bits"]) for f in fields if "modulus" in f] == [(0, 0), (1, 12), (0, 0)]


def test_unpacked_and_unchecked_polynomials_fit_either_domain(build):
    source = """
    .input x: 32
    .poly p, r
    unpack p, x, 1
    ntt r, p
    mul r, r, p
    .domains off
    ntt r
    .domains on
    ntt r
    halt
    """
    assert len(build(source).words) == 6


def test_a_literal_program_is_encoded_as_written(build):
    image = build(".literal\n.poly a, m[2][3]\nntt m[1][2], a\n.word 0xff\nreturn", schedule=True)
    assert image.words == (isa.encode("ntt", d=6, a=0), 0xFF, isa.encode("return"))


def test_the_source_map_follows_the_scheduled_order(build):
    source = ".poly p, r\n.macro Make x\n  zero x ; fresh\n.end\nMake p\nntt p\nintt p\nMake r\nhalt"
    image = build(source, schedule=True)
    assert [line.text.split()[0] for line in image.source_map] == [isa.decode(word).mnemonic for word in image.words]
    moved = image.source_map[2]
    assert (str(moved.location), moved.text, moved.expansions[0].location.line) == (
        "main.sasm:3:3",
        "zero x ; fresh",
        8,
    )


PLAIN = ".input secret x: 32 ; naïve\n.poly p\nunpack p, x, 1\n.for i in 0..2\n    add p, p, p\n.end\nntt p\nhalt\n"


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(" ", "\t"),
        PLAIN.replace(" ", "\u00a0"),
        PLAIN.rstrip(),
        PLAIN + "\x1a",
        re.sub(r"\.\w+|unpack|ntt|halt|secret", lambda word: word[0].upper(), PLAIN),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("cp1252"),
    ],
    ids=["crlf", "cr", "tabs", "nbsp", "no-newline", "ctrl-z", "upper-case", "bom", "utf-16", "cp1252"],
)
def test_files_as_editors_save_them(build, saved):
    assert build(saved) == build(PLAIN)


def test_the_manuals_example_multiplies(build):
    source = re.findall(r"```asm\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[0]

    def monomial(coefficient, degree):
        return (coefficient << 10 * degree).to_bytes(320, "little")

    inputs = {"a": monomial(3, 1) + monomial(5, 255), "b": monomial(2, 1)}
    products = model.run(build(source, schedule=True), inputs).outputs["products"]
    assert products == monomial(6, 2) + monomial(1024 - 10, 0)


@pytest.mark.parametrize("name", ["ring", "cshake128", "for"])
def test_a_label_may_have_a_name_that_later_became_built_in(build, name):
    source = ".macro Go to\njump to\n.end\n.macro Leave by\nGo by\n.end\nLeave {0}\n{0}: halt"
    assert build(source.format(name)).words == build(source.format("done")).words
