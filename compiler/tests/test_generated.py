"""The files made from the instruction set's description are current."""

import re
from pathlib import Path

import pytest

from sabrium_compiler import isa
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
