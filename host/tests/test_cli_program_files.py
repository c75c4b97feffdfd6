"""What run and profile read and write beside the program, and how they report on long messages and endless runs."""

import re
from contextlib import chdir, redirect_stdout
from pathlib import Path

import pytest
from cli_support import Cli
from host_images import SPIN, assert_usable

import sabrium
from sabrium import InvalidInput
from sabrium._cli import main
from sabrium._tools.shell.outputs import Output, Outputs
from sabrium_compiler import PROGRAMS_FOLDER, Image
from sabrium_compiler.isa import encode

COPY = '.include "outer.inc"\n.input i: SIZE\n.output o: SIZE\n    copy o, i\n    halt\n'
HASH = ".output o: 8\n    begin shake128\n    absorb.message\n    finish\n    squeeze o\n    halt\n"
ENDLESS = "    begin shake128\n    absorb.message\nagain:\n    jump again\n"
BYTES = bytes(range(248, 256))


@pytest.fixture
def cli(tmp_path):
    sources = {"copy.sasm": COPY, "outer.inc": '.include "k.txt"\n', "k.txt": ".const SIZE = 8\n"}
    for name, text in (sources | {"hash.sasm": HASH, "endless.sasm": ENDLESS}).items():
        (tmp_path / name).write_text(text)
    (tmp_path / "i").write_bytes(BYTES)
    (tmp_path / "long").write_bytes(bytes(20_000))
    (tmp_path / "soft").symlink_to("k.txt")
    (tmp_path / "hard").hardlink_to(tmp_path / "k.txt")
    return Cli(tmp_path)


@pytest.mark.parametrize("name", ["outer.inc", "k.txt", "soft", "hard"])
@pytest.mark.parametrize(
    "line",
    [
        "run copy.sasm -i i=i -o o=",
        "run copy.sasm -i i=i --backend model --trace -o o=",
        "run copy.sasm -i i=i --waveform ",
        "profile copy.sasm -i i=i --svg ",
    ],
)
def test_no_output_replaces_an_included_file(cli, line, name):
    assert "it is an input of this command" in cli.refuses(f"{line}{name} --force")


def test_an_image_named_hex_is_written_in_hex_and_read_either_way(cli):
    cli.succeeds("asm copy.sasm -o copy.img")
    raw = (cli / "copy.img").read_bytes()
    (cli / "old.hex").write_bytes(raw)
    cli.succeeds("asm copy.sasm -o new.hex")
    assert bytes.fromhex((cli / "new.hex").read_text()) == raw
    for name in "old.hex", "new.hex":
        assert f"o: {BYTES.hex()}" in cli.succeeds(f"run {name} -i i=i --backend model").out
        assert cli.succeeds(f"disasm {name}").out == cli.succeeds("disasm copy.img").out
        cli.succeeds(f"asm hash.sasm -o {name}")
    (cli / "key.hex").write_text(BYTES.hex())
    assert "already exists" in cli.refuses("asm copy.sasm -o key.hex")
    assert "not a Sabrium image" in cli.refuses("disasm key.hex")


def test_no_output_replaces_a_shipped_source(cli):
    (cli / "link").symlink_to(PROGRAMS_FOLDER / "saber/keygen.sasm")
    assert "it is an input of this command" in cli.refuses("profile saber keygen --svg link --force")


def test_an_input_that_is_named_like_the_standard_stream_is_kept(cli):
    (cli / "-").write_bytes(BYTES)
    assert "it is an input of this command" in cli.refuses("run copy.sasm -i i=- -o o=./- --force")


def test_standard_output_is_known_as_the_file_that_it_leads_to(cli):
    with chdir(cli.folder), Path("i").open("a") as file, redirect_stdout(file):
        with pytest.raises(SystemExit, match="2"):
            main(["run", "copy.sasm", "-i", "i=i", "-o", "o=-"])
        with pytest.raises(InvalidInput, match="the public key goes there"):
            Outputs(Output(Path("-"), "public key"), Output(Path("i"), "secret key"), force=True)
    assert (cli / "i").read_bytes() == BYTES


def test_a_file_named_hex_is_written_and_read_as_hex(cli):
    cli.succeeds("run copy.sasm -i i=i -o o=o.HEX --backend model")
    assert (cli / "o.HEX").read_text() == f"{BYTES.hex()}\n"
    (cli / "raw.hex").write_bytes(BYTES)
    for name in "o.HEX", "raw.hex":
        assert f"o: {BYTES.hex()}\n" in cli.succeeds(f"run copy.sasm -i i={name} --backend model").out


def test_hex_that_is_too_short_does_not_pass_for_raw_bytes(cli):
    (cli / "half.hex").write_text("01020304")
    assert "half.hex has 4 bytes, but the input i has 8" in cli.refuses("run copy.sasm -i i=half.hex")


@pytest.mark.parametrize("command", ["run", "run --lockstep", "profile"])
def test_an_endless_program_with_a_message_is_stopped_at_its_line(cli, monkeypatch, command):
    monkeypatch.setattr("sabrium._cli.limits._DEFAULT_CYCLE_LIMIT", 5000)
    cli.succeeds(f"{command} hash.sasm -m long")  # which takes more cycles than that
    cause = "running at instruction 2 (endless.sasm:4:5) after 5,000 cycles in which it read none of the message"
    assert cause in cli.refuses(f"{command} endless.sasm -m i")


def test_a_timeout_counts_its_address_from_the_image():
    with sabrium.open() as core:
        assert_usable(core)  # which leaves a program below the next
        core._timeout = 5000
        with pytest.raises(sabrium.Timeout) as raised:
            core.run(Image((encode("attempt"), SPIN)), {})
    assert raised.value.address == 1


def test_the_wait_for_a_long_message_is_shown_apart(cli):
    wait = r"cycles.*, and [1-9][\d,]+ more waiting for the message \(both vary with the speed of the bus\)\n"
    cli.succeeds("keygen --scheme MLDSA44 -p pk -k sk")
    for line in "run hash.sasm -m long", "sign long -k sk -s signed", "verify long -p pk -s signed":
        assert re.search(wait, cli.succeeds(line).out)
    assert "vary with the speed of the bus" in cli.succeeds("profile hash.sasm -m long").out
    assert "bus" not in cli.succeeds("run hash.sasm -m i").out.replace("busy", "")
