"""The entries of docs/hardware/adding-an-instruction.md still fit the instruction set."""

import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/hardware/adding-an-instruction.md"

# The tables are read as the compiler is imported, so this needs a process of its own.
FOLLOW_THE_PAGE = r"""
import re, sys, tomllib
read, page = tomllib.loads, open(sys.argv[1], encoding="utf-8").read()
feature, instruction, build = map(read, re.findall(r"(?s)```toml\n(.*?)```", page))

def extended(text):
    tables = read(text)
    if "format" in tables:
        tables["features"] |= feature
        (arithmetic,) = (each for each in tables["format"] if each["name"] == "Arithmetic")
        arithmetic["instruction"] += instruction["format"]["instruction"]
    return tables | build if "compact" in tables else tables
tomllib.loads = extended

from sabrium_compiler import Target, assemble_text, disassemble

source = ".input x: 128\n.output y: 128\n.poly p\nunpack.signed p, x, 4\nnegate p, p\npack.signed y, p, 4\nhalt"
image = assemble_text(source, target=Target.named("negator"))
assert "negate" in image.features and " negate p[" in disassemble(image)
"""


def test_the_pages_entries_give_the_assembler_its_instruction():
    subprocess.run([sys.executable, "-c", FOLLOW_THE_PAGE, PAGE], check=True)
