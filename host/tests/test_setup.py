"""host/setup.sh on a made-up machine, whose installers only record how they are called."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RECORD = 'echo "${0##*/} $*" >>"$LOG"'
PYTHON = """
case "$1 $2" in
"-m venv") mkdir -p .venv/bin && cp "$0" .venv/bin/python && echo venv >>"$LOG" ;;
"-m pip") for last; do :; done; echo "pip $last" >>"$LOG" ;;
esac
"""


class Machine:
    def __init__(self, folder):
        self.bin, self.checkout, self.log = folder / "bin", folder / "a checkout", folder / "log"
        self.bin.mkdir()
        for name in ("host/driver", "host/backends"):
            shutil.copytree(ROOT / name, self.checkout / name)
        (self.checkout / "host/sabrium").mkdir()
        for name in ("host/setup.sh", "host/sabrium/__init__.py", "pyproject.toml", "CMakeLists.txt"):
            shutil.copy(ROOT / name, self.checkout / name)
        for tool in ("cat", "cksum", "cp", "dirname", "env", "grep", "mkdir", "sed"):
            (self.bin / tool).symlink_to(shutil.which(tool))
        for tool in ("apt-get", "sudo", "cc", "g++", "verilator", "cargo"):
            self.add(tool, RECORD)
        self.add("python3", PYTHON)
        self.add("id", "echo 0")

    def add(self, tool, script):
        (self.bin / tool).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / tool).chmod(0o755)

    def remove(self, *tools):
        for tool in tools:
            (self.bin / tool).unlink()

    def set_up(self, *needs):
        self.log.write_text("")
        environment = {"PATH": str(self.bin), "LOG": str(self.log)}
        command = ["/bin/sh", self.checkout / "host/setup.sh", *needs]
        self.outcome = subprocess.run(command, env=environment, capture_output=True, text=True)
        return self.log.read_text().splitlines()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_work_is_done_once(machine):
    assert machine.set_up("simulate") == ["venv", "pip ."]
    assert machine.set_up("simulate") == []
    assert machine.set_up("develop") == ["pip .[dev]"]
    assert machine.set_up("simulate") == []
    assert machine.set_up("soc")[-1] == "pip .[dev,soc]"
    assert machine.set_up("develop") == []
    assert (machine.outcome.returncode, machine.outcome.stdout) == (0, "")
    (machine.checkout / "host/driver/run.c").write_text("changed")
    assert machine.set_up() == ["pip ."]
    (machine.checkout / "host/sabrium/__init__.py").write_text('__version__ = "9.0.0"')
    assert machine.set_up() == ["pip ."]


def test_only_what_is_needed_and_missing_is_installed(machine):
    machine.remove("verilator", "cargo")
    assert not any("apt-get" in call for call in machine.set_up())
    assert machine.set_up("simulate")[-1].endswith("--no-install-recommends verilator")
    assert "apt-get: verilator" in machine.outcome.stdout
    assert machine.set_up("soc")[-2].endswith("--no-install-recommends gcc-riscv64-unknown-elf")
    assert machine.set_up("oracle")[-1].endswith((" cargo", " cargo-web"))


def test_other_users_go_through_sudo_or_are_told_what_to_ask_for(machine):
    machine.remove("verilator")
    machine.add("id", "echo 1000")
    assert machine.set_up("simulate")[0] == "sudo apt-get update -qq"
    machine.remove("sudo")
    assert machine.set_up("simulate") == []
    assert machine.outcome.returncode == 1
    assert "as root, then try again: apt-get install verilator" in machine.outcome.stderr
