"""Source in a string is assembled as it would be in a file."""

from pathlib import Path

import pytest

from sabrium_compiler import PROGRAMS_FOLDER, AssemblyError, Location, assemble, assemble_text


@pytest.mark.parametrize("options", [{}, {"schedule": False}, {"target": "q24"}])
def test_it_gives_the_image_of_the_file(options):
    path, level = PROGRAMS_FOLDER / "saber/keygen.sasm", {"LEVEL": 1}
    image = assemble(path, level, **options)
    assert assemble_text(path.read_text(), level, name=path.with_name("absent.sasm"), **options) == image
    assert assemble_text(".include <saber/keygen.sasm>", level, **options) == image


def test_an_include_starts_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("end.sasm").write_text("halt")
    assert assemble_text('.include "end.sasm"').source_files == (Path("end.sasm").resolve(),)


@pytest.mark.parametrize(
    ("text", "location", "cause"),
    [
        ("attempt\r\n  hlat", Location("<text>", 2, 3), "unknown instruction"),
        ('.flag f\nrefuse f, "\ud800"', Location("<text>", 2, 11), "not UTF-8"),
        ("; é\n" * 30_000, Location("<text>", 0, 0), "longer than 131,072 bytes"),
        ("; e\n" * 32_700 + ".include <vectors.sasm>", Location("<text>", 32_701, 10), "longer than 131,072 bytes"),
        (".output o: 8\nhalt", Location("<text>", 1, 9), "never written"),
    ],
    ids=range(5),
)
def test_a_mistake_is_located_in_the_text(text, location, cause):
    with pytest.raises(AssemblyError, match=cause) as raised:
        assemble_text(text, strict=True)
    assert raised.value.location == location


def test_a_path_is_not_taken_for_source():
    with pytest.raises(TypeError, match="`assemble` reads a file"):
        assemble_text(Path("main.sasm"))
