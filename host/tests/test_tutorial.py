"""Follows the manual's walk-throughs in an empty folder, so that they cannot go stale.

A fenced block is one step, by its language:

- `asm` and `python` give the file named by the comment in their first line.
- `diff` edits the file named in its first line. The lines that it replaces must stand there exactly once.
- `console` has commands after `$ `, each followed by all that it prints. A line `...` stands for any lines.
- `sh` has commands that must succeed.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from cli_support import Cli

ROOT = Path(__file__).parents[2]

# The first use of the simulator may print that it is being built.
pytestmark = pytest.mark.usefixtures("core")


def execute(command, folder):
    """A command's exit status and what it prints. `sabrium` runs in this process, which saves its start-up."""
    if command.startswith("sabrium "):
        outcome = Cli(folder)(command.removeprefix("sabrium "))
        return outcome.status, outcome.out + outcome.err
    environment = os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    result = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
    return result.returncode, result.stdout + result.stderr


def is_shown(printed, shown):
    pattern = "".join("(?:.*\n)+" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines())
    return re.fullmatch(pattern, printed) is not None


def edit(diff, folder):
    header, *lines = diff.splitlines()
    path = folder / header.removeprefix("--- ")
    old, new = ("\n" + "".join(line[1:] + "\n" for line in lines if line[0] in marks) for marks in (" -", " +"))
    assert path.read_text().count(old) == 1, f"{path.name} does not have these lines once:{old}"
    path.write_text(path.read_text().replace(old, new))


def follow(page, folder):
    """Takes each step. Returns every command whose output the page does not show, with that output."""
    stale = []
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```$", page, re.M | re.S):
        if language in ("asm", "python"):
            (folder / block.split()[1]).write_text(block)
        elif language == "diff":
            edit(block, folder)
        elif language == "sh":
            for command in block.splitlines():
                status, printed = execute(command, folder)
                assert status == 0, f"{command}\n{printed}"
        else:
            assert language == "console" and block.startswith("$ "), f"this block is not a step:\n{block}"
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
                status, printed = execute(command, folder)
                if not is_shown(printed, shown) or (status != 0) != shown.startswith("error: "):
                    stale.append(f"$ {command}\n{printed}(exit status {status})")
    return stale


def test_the_tutorial_shows_what_its_commands_print(tmp_path):
    page = (ROOT / "docs/program/tutorial.md").read_text()
    stale = follow(page, tmp_path)
    assert not stale, "docs/program/tutorial.md should show:\n\n" + "\n\n".join(stale)

    slow, fast = (int(cycles.replace(",", "")) for cycles in re.findall(r"output ct .*\n([\d,]+) cycles", page))
    assert fast < slow * 2 / 3, "the page says that the faster encryption takes under two thirds of the cycles"


def test_the_examples_commands_work(tmp_path):
    assert follow((ROOT / "docs/program/examples.md").read_text(), tmp_path) == []
    assert [len((tmp_path / name).read_bytes()) for name in ("alice.ss", "m.bin", "v.bin")] == [32, 32, 736]


@pytest.mark.parametrize(
    "transcript", ["$ echo 12\n13\n", "$ echo 12\n", "$ seq 3\n1\n...\n2\n", "$ false\n", "$ echo error: 1\nerror: 1\n"]
)
def test_a_stale_page_is_noticed(tmp_path, transcript):
    assert len(follow(f"```console\n$ seq 3\n1\n...\n{transcript}```\n", tmp_path)) == 1
