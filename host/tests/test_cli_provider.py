"""`sabrium provider install` refuses what it cannot do before it builds or writes. test_packaging.py runs it."""

import pytest
from cli_support import Cli


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a-file", "a-file is not a folder"),
        ("a-file/below", "a-file is not a folder"),
        ("taken", "sabrium.cnf is a folder"),
        ("new --log taken", "taken is a folder"),
        ("new --backend model", "the provider has no back end named 'model'"),
        ("new --build huge", "huge"),
        ("'two\nlines' --backend uio", "has a line break"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, arguments, cause):
    (tmp_path / "a-file").write_text("mine")
    (tmp_path / "taken/sabrium.cnf").mkdir(parents=True)
    assert cause in Cli(tmp_path).refuses(f"provider install {arguments}")
