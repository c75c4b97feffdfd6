"""`sabrium programs` and `sabrium simulator`."""

import os
from pathlib import Path

import pytest
from cli_support import Cli

from sabrium import _registers
from sabrium._backends.driver import Driver
from sabrium._native import ffi, lib

PROGRAMS = Path(__file__).parents[2] / "programs"


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


def tree(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_programs_copies_every_source_and_later_only_what_is_missing(cli):
    shipped = tree(PROGRAMS)
    assert cli.succeeds("programs new/copy").out == f"Copied {len(shipped)} files to new/copy\n"
    assert tree(cli / "new/copy") == shipped
    (cli / "new/copy/saber/pke.sasm").unlink()
    assert cli.succeeds("programs new/copy").out == f"Copied 1 file to new/copy; {len(shipped) - 1} already there\n"
    assert tree(cli / "new/copy") == shipped


def test_programs_replaces_nothing(cli):
    (cli / "vectors.sasm").write_text("; my own")
    assert "vectors.sasm is not the shipped file" in cli.refuses("programs .")
    assert "vectors.sasm is not a folder" in cli.refuses("programs vectors.sasm")
    assert list(cli.folder.iterdir()) == [cli / "vectors.sasm"]


@pytest.mark.parametrize(("options", "butterflies"), [("", 4), ("--build fast", 8)])
def test_simulator_prints_a_library_of_that_build(cli, options, butterflies):
    (library,) = cli.succeeds(f"simulator {options}").out.splitlines()
    backend = ffi.new("sabrium_backend *")
    assert lib.sabrium_open_simulator(backend, os.fsencode(library), 0) == ffi.NULL
    driver = Driver(backend)
    assert backend.read32(backend.context, _registers.REG_BUILD) & 0xFF == butterflies
    driver.close()


def test_simulator_refuses_what_has_no_library(cli):
    assert "the model back end has no simulator" in cli.refuses("simulator --backend model")
    assert "no build named 'huge'" in cli.refuses("simulator --build huge")
