"""A standard stream that fails gives status 2 and no traceback, and users' text reaches a terminal as text."""

import os
import pty
import subprocess
import sys
from dataclasses import replace

import pytest
from cli_support import Cli
from host_images import HALT, echo, result, source

from sabrium_compiler import Image
from sabrium_compiler.isa import encode

SABRIUM = [sys.executable, "-m", "sabrium._cli"]
RUN = "run echo.img -i x=x --backend model"
REFUSE = "run refuse.img -i x=x --backend model"


def refusing(reason):
    words = encode("compare", source=0, target=8, length=8, flag=1), encode("refuse", flag=1, value=1), HALT
    return Image(words, (source("x", 0, 8),), (reason,)).to_bytes()


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "x").write_bytes(b"12345678")
    (tmp_path / "y").write_bytes(b"old")
    (tmp_path / "echo.img").write_bytes(echo(8).to_bytes())
    (tmp_path / "refuse.img").write_bytes(refusing("a \N{RIGHTWARDS ARROW} b"))
    return Cli(tmp_path)


def shell(cli, line, stdout=subprocess.PIPE, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"} | variables
    command = ["sh", "-c", f'exec "$@" {line}', "sh", *SABRIUM]
    return subprocess.run(command, cwd=cli.folder, env=environment, stdout=stdout, stderr=subprocess.PIPE, check=False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--version >/dev/full", "No space left on device"),
        ("--help >/dev/full", "No space left on device"),
        ("sign --help >&-", "it is closed"),
        (f"{REFUSE} >/dev/full", "No space left on device"),
        (f"{RUN} -o y=y --force >/dev/full", "No space left on device"),
        (f"{RUN} -o y=- >&-", "it is closed"),
        (f"{RUN} --trace", "Broken pipe"),
        ("--help", "Broken pipe"),
        ("demo --backend model", "Broken pipe"),
    ],
)
def test_a_failed_standard_output_is_an_error_and_changes_no_file(cli, line, cause):
    before, (reading, writing) = cli.files(), os.pipe()
    os.close(reading)
    ended = shell(cli, line, writing)
    os.close(writing)
    assert (ended.returncode, ended.stderr.decode()) == (2, f"error: cannot write to standard output: {cause}\n")
    assert cli.files() == before


@pytest.mark.parametrize("line", ["disasm absent 2>/dev/full", "disasm absent 2>&-", "--wrong 2>/dev/full"])
def test_a_failed_standard_error_leaves_the_status(cli, line):
    ended = shell(cli, line)
    assert (ended.returncode, ended.stdout) == (2, b"")


def test_a_closed_stream_that_is_not_needed_is_no_error(cli):
    assert shell(cli, f"{RUN} 2>&- <&-").returncode == 0


@pytest.mark.parametrize(("line", "status"), [("disasm refuse.img", 0), (REFUSE, 1)])
def test_a_character_that_the_locale_lacks_is_escaped(cli, line, status):
    ended = shell(cli, line, PYTHONIOENCODING="latin-1")
    assert (ended.returncode, ended.stderr) == (status, b"")
    assert rb"a \u2192 b" in ended.stdout


def test_an_output_of_text_reaches_a_terminal_in_its_characters(cli):
    screen, terminal = pty.openpty()
    assert shell(cli, "disasm refuse.img -o /dev/stdout", terminal, PYTHONIOENCODING="latin-1").returncode == 0
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as file:
        assert any(rb"a \u2192 b" in line for line in file)


def test_users_text_neither_drives_the_terminal_nor_forges_a_line(cli):
    text, shown = "a\x1b[2J\nb\x9b\r", r"a\x1b[2J\nb\x9b\r"
    (cli / "refuse.img").write_bytes(refusing(text))
    (cli / "named.img").write_bytes(replace(echo(8), buffers=(result(text, 0, 1),)).to_bytes())
    (cli / "wanting.img").write_bytes(replace(echo(8), buffers=(source(text, 0, 1),)).to_bytes())
    assert cli(REFUSE).out == f"Refused: {shown}\n"
    assert cli("profile refuse.img -i x=x").out.endswith(f"\nRefused: {shown}\n")
    assert cli.succeeds("run named.img --backend model").out.startswith(f"{shown}: 00\n")
    assert f"--input {shown}=FILE" in cli.refuses("run wanting.img")
    assert f"image {shown}: No such file" in cli.refuses(f"disasm '{text}'")
    assert f" to {shown}y (8 bytes)\n" in cli.succeeds(f"{RUN} -o 'y={text}y'").out
