"""Every command that assembles a user's source shows the assembler's warnings."""

import pytest
from cli_support import Cli

WARNING = "p.sasm:1:16: warning: output 'k' is never written, so the host reads zeros\n"


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.mark.parametrize(
    "line",
    ["asm p.sasm -o p.img", "run p.sasm --backend model", "run p.sasm --backend model --trace", "profile p.sasm"],
)
def test_a_warning_is_shown_once_on_standard_error(cli, line):
    (cli / "p.sasm").write_text(".output secret k: 32\nhalt\n")
    outcome = cli.succeeds(line)
    assert outcome.err.count(WARNING) == 1
    assert "warning" not in outcome.out


def test_strict_makes_a_warning_an_error_and_writes_nothing(cli):
    (cli / "p.sasm").write_text(".output secret k: 32\nhalt\n")
    assert "p.sasm:1:16: output 'k' is never written" in cli.refuses("asm p.sasm -o p.img --strict")
    (cli / "p.sasm").write_text(".output secret k: 32\nwrite k, 0\nhalt\n")
    assert cli.succeeds("asm p.sasm -o p.img --strict").err == ""


def test_asm_does_not_replace_a_file_that_the_source_includes(cli):
    (cli / "k.txt").write_text(".const K = 1\n")
    (cli / "p.sasm").write_text('.include "k.txt"\nhalt\n')
    cli.refuses("asm p.sasm -o k.txt --force")
    cli.refuses("asm p.sasm -o p.img --listing k.txt --force")
