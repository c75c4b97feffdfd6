"""asm, disasm and run, on small programs of a user's own."""

import hashlib
import stat

import pytest
from cli_support import Cli

from sabrium_compiler import Image, assemble

KEYED_HASH = """
.default LENGTH = 32
.input secret key: 16
.output tag: LENGTH
.output secret next_key: 16
    begin shake256
    absorb key
    absorb.message
    finish
    squeeze tag
    squeeze next_key
    .declassify tag, "the tag is published"
    halt
"""
EQUAL = """
.input left: 16
.input right: 16
.flag differ
    compare left, right, differ
    refuse differ, "[red]they differ"
    halt
"""
KEY, MESSAGE = bytes(range(16)), b"a message\n" * 100


def expected(length):
    return hashlib.shake_256(KEY + MESSAGE).digest(length)


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "mac.sasm").write_text(KEYED_HASH)
    (tmp_path / "equal.sasm").write_text(EQUAL)
    (tmp_path / "broken.sasm").write_text("halt\n  frobnicate\n")
    (tmp_path / "endless.sasm").write_text("again:\n    jump again\n")
    (tmp_path / "key").write_bytes(KEY)
    (tmp_path / "message").write_bytes(MESSAGE)
    image = assemble(tmp_path / "mac.sasm").to_bytes()
    (tmp_path / "mac.img").write_bytes(image)
    (tmp_path / "cut.img").write_bytes(image[:-1])
    return Cli(tmp_path)


def test_asm_replaces_an_earlier_image(cli):
    cli.succeeds("asm mac.sasm -o mac.img -D LENGTH=0x30")
    assert Image.from_bytes((cli / "mac.img").read_bytes()) == assemble(cli / "mac.sasm", {"LENGTH": 48})


def test_asm_writes_a_listing_and_replaces_only_an_earlier_one(cli):
    cli.succeeds("asm mac.sasm -o mac.img --listing mac.lst")
    cli.succeeds("asm mac.sasm -o mac.img --listing mac.lst")
    assert "mac.sasm:7: absorb key\n" in (cli / "mac.lst").read_text()
    assert cli.succeeds("asm mac.sasm -o mac.img --listing -").out == (cli / "mac.lst").read_text()
    assert "already exists" in cli("asm mac.sasm -o mac.img --listing message").err
    assert (cli / "message").read_bytes() == MESSAGE


def test_disasm_gives_source_for_the_same_image(cli):
    cli.succeeds("disasm mac.img -o again.sasm")
    assert cli.succeeds("asm again.sasm -o -").stdout == (cli / "mac.img").read_bytes()
    assert cli.succeeds("disasm mac.img").out == (cli / "again.sasm").read_text()


def test_run_prints_public_outputs_and_hides_secret_ones(cli):
    out = cli.succeeds("run mac.sasm -D LENGTH=8 -i key=key -m message").out
    assert f"tag: {expected(8).hex()}\n" in out
    assert expected(24)[8:].hex() not in out
    assert " cycles" in out


def test_run_writes_outputs_of_an_image_by_name(cli):
    cli.succeeds("run mac.img -i key=key -m - -o next_key=next -o tag=tag", stdin=MESSAGE)
    assert (cli / "tag").read_bytes() + (cli / "next").read_bytes() == expected(48)
    assert stat.S_IMODE((cli / "next").stat().st_mode) == 0o600


def test_a_refusal_gives_the_reason_as_written(cli):
    (cli / "other").write_bytes(KEY[::-1])
    assert cli("run equal.sasm -i left=key -i right=key").status == 0
    outcome = cli("run equal.sasm -i left=key -i right=other")
    assert outcome.status == 1
    assert "[red]they differ" in outcome.out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("asm broken.sasm -o mac.img", "broken.sasm:2:3: "),
        ("asm broken.sasm -o new.img", "frobnicate"),
        ("asm absent.sasm -o new.img", "absent.sasm"),
        ("asm mac.sasm -o equal.sasm --force", "a .sasm file is assembly source"),
        ("asm mac.sasm -o key", "it already exists"),
        ("asm mac.sasm -o mac.img -D LENGTH", "-D takes NAME=VALUE"),
        ("asm mac.sasm -o mac.img -D LENGTH=long", "-D LENGTH needs an integer"),
        ("asm mac.sasm -o mac.img -D LENGTH=8 -D LENGTH=16", "names LENGTH twice"),
        ("asm mac.sasm -o mac.img -D WIDTH=8", "WIDTH"),
        ("run mac.img -m message", "needs --input key=FILE (16 bytes)"),
        ("run mac.img -i key=key", "needs --message"),
        ("run mac.img -i key=message -m message", "message has 1,000 bytes, but the input key has 16"),
        ("run mac.img -i kye=key -m message", "no input 'kye'; it has key"),
        ("run mac.img -i key=key -m message -o key=new", "no output 'key'; it has tag, next_key"),
        ("run mac.img -i key=key -m message -o tag=new -o next_key=key --force", "it is an input"),
        ("run mac.img -i key=key -m message -o tag=equal.sasm --force", "a .sasm file is assembly source"),
        ("run mac.img -i key=key -m message -D LENGTH=8", "-D applies to assembly source"),
        ("run equal.sasm -i left=key -i right=key -m message", "reads no message"),
        ("run endless.sasm --cycle-limit 1000", "running at instruction 0 (endless.sasm:2:5) after 1,000 cycles"),
        ("disasm cut.img", "cut.img: the image is truncated"),
        ("disasm mac.img -o mac.sasm", "it already exists"),
        ("run cut.img", "truncated"),
        ("run message", "not a Sabrium image"),
    ],
)
def test_a_refused_command_says_why_and_writes_nothing(cli, line, cause):
    assert cause in cli.refuses(line)
