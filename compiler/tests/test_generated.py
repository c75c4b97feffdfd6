"""The files made from the instruction set's description and from the macros' comments are current."""

import re
from pathlib import Path

import pytest

from sabrium_compiler import _library_manual, isa
from sabrium_compiler.generate import generated_files

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("path", generated_files(), ids=str)
def test_generated_file_is_current(path):
    stale = f"{path} is stale: run `python -m sabrium_compiler.generate`"
    assert (ROOT / path).read_text(encoding="utf-8") == generated_files()[path], stale


def test_each_of_the_papers_instructions_has_a_counterpart():
    section = generated_files()[Path("docs/program/instructions.md")].split("## Counterparts")[1]
    rows = re.findall(r"^\| .* \| [12] \| (.*) \|$", section, re.MULTILINE)
    assert len(rows) == 28
    for row in rows:
        assert set(re.findall(r"`(.*?)`", row)) & set(isa.MNEMONICS), row


def test_the_library_reference_finds_new_files_and_leaves_out_programs(tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "new/program.sasm").write_text("; Runs.\n.macro Private\n.end\nhalt\n")
    (tmp_path / "new/ring.sasm").write_text(
        "; A ring.\n\n.default N = 4 ; its degree\n.if N\n    ; c = a || b,\n    ; joined.\n"
        "    .macro Join c: 2 * N, a, b\n        .macro Inner\n        .end\n    .end\n.end\n"
    )
    page = _library_manual.render(tmp_path)
    assert "## `<new/ring.sasm>`\n\nA ring.\n" in page and "| `N = 4` | its degree |" in page
    assert r"| `Join c: 2 * N, a, b` | c = a \|\| b, joined. |" in page
    assert "Private" not in page and "Inner" not in page
