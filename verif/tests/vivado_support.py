"""Runs the board's scripts in a copy of the checkout, with stand-ins for the tools and nothing else on the PATH."""

import shlex
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
ZCU102 = ROOT / "vivado/zcu102"


def tool(name):
    path = shutil.which(name)
    assert path, f"{name} is not on the PATH; `make test` installs it"
    return path


class Machine:
    """Its PATH holds only the named real tools, and the stand-ins that are added."""

    def __init__(self, folder, tools):
        self.bin, self._log = folder / "bin", folder / "calls"
        self.bin.mkdir()
        self._log.touch()
        for name in tools.split():
            (self.bin / name).symlink_to(tool(name))
        self.environment = {"PATH": str(self.bin), "STAND_IN_LOG": str(self._log), "TMPDIR": str(folder)}

    def stand_in(self, name, script=""):
        record = f'(IFS="\t"; echo "{name}\t$*") >>"$STAND_IN_LOG"'
        (self.bin / name).write_text(f"#!/bin/sh\n{record}\n{script}\n")
        (self.bin / name).chmod(0o755)

    def run(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True)

    def calls(self, *names):
        lines = [line.split("\t") for line in self._log.read_text().splitlines()]
        return [words for words in lines if words[0] in names]


class Workstation(Machine):
    """It has Vivado, but neither bsc nor Python."""

    def __init__(self, folder, checkout="checkout"):
        super().__init__(folder, "cp dirname dtc mkdir mktemp rm")
        self.checkout = folder / checkout
        for part in ("vivado", "bsv/generated", "bsv/verilog"):
            shutil.copytree(ROOT / part, self.checkout / part, ignore=shutil.ignore_patterns("__pycache__"))
        stand_in = [tool("tclsh"), str(Path(__file__).with_name("vivado_stand_in.tcl"))]
        self.stand_in("vivado", f'exec {shlex.join(stand_in)} "$@"')
        self.stand_in("bootgen", 'while [ "$1" != -o ]; do shift; done; test -f sabrium.bit && : >"$2"')

    def flow(self, *arguments, **answers):
        self.environment["STAND_IN_ANSWERS"] = " ".join(f"{name} {{{value}}}" for name, value in answers.items())
        return self.run(self.checkout / "vivado/run.sh", *arguments)

    def results(self, flow, build="compact"):
        return self.checkout / "build/vivado" / build / flow

    def settings(self, cell):
        words = [word for call in self.calls("set_property") if call[-1] == cell for word in call[2].split()]
        return {name.removeprefix("CONFIG."): value for name, value in zip(words[::2], words[1::2], strict=True)}


def option(call, name):
    return call[call.index(name) + 1]


def listed_sources(build):
    folder = ROOT / "bsv/generated"
    return [(folder / name).resolve() for name in (folder / f"{build}.f").read_text().split()]
