"""The system under Verilator. It is compiled once, and reads the firmware as it starts."""

import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import filelock

from sabrium import Error, _cache

from .system import TOP, Elaborated
from .tools import HERE, call

_CYCLE_LIMIT = 300_000_000
_TRANSLATE = ("verilator", "--cc", "--exe", "--Mdir", ".", "--top-module", TOP, "--no-timing", "-O3", "-Wno-fatal")
_MAKE = ("make", "-f", f"V{TOP}.mk", "OBJCACHE=", "OPT_FAST=-O2", "OPT_GLOBAL=-O1", "OPT_SLOW=-O0")


class Simulator:
    def __init__(self, system: Elaborated) -> None:
        self._ram_file = system.ram_file
        paths = [*map(Path, system.other_verilog), HERE / "harness.cpp", HERE / "requests.h"]
        sources = {path.name: path.read_bytes() for path in paths}
        sources[f"{TOP}.v"] = re.sub(r"(?m)^//.*\n", "", system.verilog).encode()  # the comments hold the date
        method = subprocess.check_output(["verilator", "--version"]) + repr((_TRANSLATE, _MAKE, os.uname()[4])).encode()
        self._program = _cache.cache_folder() / "soc" / _cache.digest(sources | {"": method})
        self._program.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(f"{self._program}.lock"):
            if not os.access(self._program, os.X_OK):
                self._compile(sources)

    def _compile(self, sources: dict[str, bytes]) -> None:
        print("Compiling the system with Verilator (only on first use)", file=sys.stderr, flush=True)
        with tempfile.TemporaryDirectory(prefix="sabrium-") as name:
            folder = Path(name)
            for path, content in sources.items():
                (folder / path).write_bytes(content)
            call(*_TRANSLATE, *(path for path in sources if not path.endswith(".h")), folder=folder)
            call(*_MAKE, f"-j{os.cpu_count() or 1}", folder=folder)
            _cache.publish(self._program, (folder / f"V{TOP}").read_bytes())
        self._program.chmod(0o755)

    def run(self, firmware: Path) -> str:
        """What the firmware writes to the console."""
        image = firmware.read_bytes()
        words = struct.iter_unpack("<I", image + bytes(-len(image) % 4))
        firmware.with_name(self._ram_file).write_text("".join(f"{word:08x}\n" for (word,) in words))
        command = [str(self._program), str(_CYCLE_LIMIT)]
        outcome = subprocess.run(command, cwd=firmware.parent, capture_output=True, text=True, errors="replace")
        if outcome.returncode:
            raise Error(f"the firmware in {firmware.parent} failed:\n{(outcome.stdout + outcome.stderr).strip()}")
        return outcome.stdout
