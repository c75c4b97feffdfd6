"""Whatever a source, its name or an image holds reaches a terminal as text."""

import pytest

from sabrium_compiler import (
    AssemblyError,
    Buffer,
    Direction,
    Error,
    Image,
    ImageError,
    assemble,
    disassemble,
    isa,
    listing,
)
from sabrium_compiler.debugger import Debugger
from sabrium_compiler.debugger._debugger import steps_of

REASONS = ["\x1b[2J\x07", 'a "b"\r\n; 7', "\t", "\x9b\u2028\u202e\ufeff\x1a", "\ufffd", "\x01" * 95, "back\\n → é"]


def is_text(text):
    return str(text).replace("\n", "").isprintable()


@pytest.mark.parametrize("reason", REASONS, ids=ascii)
def test_any_reason_is_disassembled_as_text_and_comes_back(build, reason):
    image = Image((isa.encode("refuse", value=1), isa.encode("halt")), reasons=(reason,))
    source = disassemble(image)
    assert is_text(source)
    assert build(source).to_bytes() == image.to_bytes()
    assert [str(step).isprintable() for step in steps_of(image)] == [True, True]


def test_a_source_and_its_name_stay_text_in_listings_traces_and_warnings(tmp_path):
    path = tmp_path / "\x1b[31m\n.sasm"
    path.write_text('.flag f\n.macro M\nrefuse f, "\x1b[2J" ; \x07\n.end\nM\nhalt\nM\n')
    image = assemble(path)
    assert listing(image).count("\\x1b[31m\\n.sasm") == 3
    assert is_text(listing(image))
    assert [str(step).isprintable() for step in steps_of(image)] == [True, True]
    assert [line.isprintable() for line in str(image.warnings[0]).split("\n")] == [True, True]
    with pytest.raises(Error) as caught:
        Debugger(path, dumps=["\x1b:f"])
    assert is_text(caught.value)


@pytest.mark.parametrize(
    "source", ['.assert 0, "\x1b[2J"', '.include "\x1b[2J"', 'halt 1 "\x1b[2J"', ".include <\x1b[2J>"]
)
def test_a_mistake_is_reported_as_text(build, source):
    with pytest.raises(AssemblyError, match=r"\\x1b\[2J"):
        build(source)


def test_a_damaged_image_is_reported_as_text():
    with pytest.raises(ImageError, match=r"\\x1b"):
        Buffer("\x1b", 1 << 17, 1, Direction.INPUT, False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("text(0)", "0 is not the code of a character"),
        ("text(0xd800)", "55296 is not the code"),
        ("text(0x110000)", "1114112 is not the code"),
        ("text(sponge)", "expected a string, or the code of a character"),
        ("text(long, long)", "at most 4,096 characters"),
    ],
)
def test_what_text_cannot_hold_is_refused(build, text, cause):
    with pytest.raises(AssemblyError, match=cause):
        build(f'.const long = "{"x" * 3000}"\n.const t = {text}\nhalt')
