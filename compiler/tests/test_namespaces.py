"""Includes under a namespace, and the layouts that let a caller share a library's buffers."""

import hashlib
from pathlib import Path

import pytest

from sabrium_compiler import AssemblyError, assemble_text, model

LIBRARY = """.default N = 1
.layout Pair
    label: 8
    secret key[N]: 8
.end
.macro Fill target
    write target, N
.end
.macro Open target: 8, pair: Pair
    copy target, pair.key[N - 1]
.end
"""
INCLUDE = '.include "lib.sasm" as lib, N=2\n'


@pytest.fixture(autouse=True)
def library(build):
    Path("lib.sasm").write_text(LIBRARY)


def test_one_file_serves_under_several_names_and_sees_no_outer_name_or_option(build):
    source = """.default N = 3
    .include "lib.sasm" as a
    .include "lib.sasm" AS b, N=N + 1
    .include "lib.sasm"
    .output o[4]: 1
    a.Fill o[0]
    b.Fill o[1]
    Fill o[2]
    write o[3], size(b.Pair) + a.N
    halt"""
    assert list(model.run(build(source, {"N": 5}), {}).outputs["o"]) == [1, 6, 5, 57]


def test_namespaces_nest_and_hide_no_instruction(build):
    Path("outer.sasm").write_text('.default M = 0\n.include "lib.sasm" as inner, N=M\n')
    source = '.include "outer.sasm" as absorb, M=7\n.output o: absorb.inner.N\nabsorb.inner.Fill o\n'
    image = build(source + "begin shake128\nabsorb.message\nhalt")
    assert image.reads_message and model.run(image, {}, b"").outputs["o"] == b"\7\0\7\0\7\0\7"


def test_a_macro_works_under_its_namespaces_modulus_or_else_under_the_callers(build):
    clearing = ".macro Blank p\nzero p\n.end\n"
    Path("small.sasm").write_text(".modulus 3329\n" + clearing)
    Path("any.sasm").write_text(clearing)
    includes = '.include "small.sasm" as small\n.include "any.sasm" as any\n.poly p\n'
    named = build(includes + "zero p\nsmall.Blank p\nany.Blank p\n.modulus 3329\nany.Blank p\nhalt")
    moduli = "".join(f".modulus {q}\nzero p\n" for q in (8380417, 3329, 8380417, 3329))
    assert named == build(f".poly p\n{moduli}halt")


def test_the_new_words_are_still_names(build):
    source = '.const as = "lib.sasm"\n.include as as layout\n.flag fresh\n.macro M as, secret\nclear secret\n.end\n'
    assert build(source + "M layout.N, fresh\nhalt") == build(".flag f\nclear f\nhalt")


def test_a_layout_declares_what_its_fields_would(build):
    body = "\n.output o: 8\ncopy o, x.label\nhalt"
    assert build(INCLUDE + ".input x: lib.Pair" + body) == build(".input x\nlabel: 8\nsecret key[2]: 8\n.end" + body)


def test_layouts_nest_in_fields_and_arrays_with_their_secrets(build):
    source = INCLUDE + ".input x\nfirst: 8\npairs[2][2]: lib.Pair\n.end\n.output o: 8\ncopy o, x.pairs[1][0].{}\nhalt"
    assert model.run(build(source.format("label")), {"x": bytes(range(104))}).outputs["o"] == bytes(range(56, 64))
    with pytest.raises(AssemblyError, match=r"can hold a secret here \(from 'x.pairs\[1\]\[0\].key' at main.sasm:4"):
        build(source.format("key[1]"))


@pytest.mark.parametrize(("attribute", "warnings"), [("secret", 0), ("", 1)])
def test_a_parameter_views_plain_bytes_and_warns_of_a_secret_that_is_not_followed(build, attribute, warnings):
    image = build(INCLUDE + f".input {attribute} x: 32\n.output secret o: 8\nlib.Open o, x[8:]\nhalt")
    assert model.run(image, {"x": bytes(range(32))}).outputs["o"] == bytes(range(24, 32))
    assert ["'x[8:32].key' is a secret to the macro" in each.cause for each in image.warnings] == [True] * warnings


@pytest.mark.parametrize(
    ("source", "report"),
    [
        ('.include "lib.sasm" as x, NN=2', "main.sasm:2:27: lib.sasm has no .default 'NN'"),
        ('.include "lib.sasm" as x, N=2, N=3', "main.sasm:2:32: 'N=' is given twice"),
        ('.include "lib.sasm" as lib', "main.sasm:2:24: 'lib' is already declared"),
        ('.include "lib.sasm", N=2', "main.sasm:2:20: unexpected ','"),
        ('.include "main.sasm" as again', "include cycle"),
        (".const x = lib.Pear", "main.sasm:2:12: 'lib' declares no 'Pear'; did you mean 'Pair'?"),
        (".const x = lib.sponge", "'lib' declares no 'sponge'"),
        (".const x = N", "unknown name 'N'"),
        ("lib.Fil 1", "unknown instruction or macro 'lib.Fil'; did you mean 'lib.Fill'?"),
        (".buffer b: 8\nlib.Open b, b", "main.sasm:3:13: 'b' has 8 bytes, and the macro's 'pair' has 24"),
        ("lib.Open 1, 2", "main.sasm:2:10: expected bytes for target, found an integer"),
        (".buffer b: lib", "expected an integer or a layout, found a namespace"),
        (".buffer b[2]: lib.Pair\nwrite b.label, 0", "'b' has no field 'label'"),
        (".buffer b[2**100]: lib.Pair", "runs away"),
        (".layout Huge\na[2**100]: 2**100\n.end", "needs more than 128 bits"),
        (".macro M secret x\n.end", "'x' has no size"),
    ],
)
def test_a_mistake_names_its_cause(build, source, report):
    with pytest.raises(AssemblyError) as raised:
        build(f"{INCLUDE}{source}\nhalt")
    assert report in str(raised.value)


def test_the_includers_names_and_options_do_not_reach_the_file():
    Path("needy.sasm").write_text(".const TWICE = 2 * K\n")
    with pytest.raises(AssemblyError, match="unknown name 'K'"):
        assemble_text('.const K = 1\n.include "needy.sasm" as needy\nhalt')
    with pytest.raises(AssemblyError, match=r"the program has no \.default 'N'"):
        assemble_text(INCLUDE + "halt", {"N": 2})


def test_the_manuals_layout_gives_the_same_tag_from_fields_and_from_plain_bytes():
    manual = (Path(__file__).parents[2] / "docs/program/assembly.md").read_text()
    source = manual.split("### Layouts")[1].split("```")[1]
    inputs = {"keys": bytes(range(128)), "plain": bytes(range(64, 128))}
    tags = model.run(assemble_text(source + "halt", strict=True), inputs).outputs["tags"]
    assert tags == 2 * hashlib.shake_256(bytes(range(96, 128))).digest(16)
