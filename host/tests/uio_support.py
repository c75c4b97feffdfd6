"""Made-up UIO devices. With SABRIUM_UIO_ROOT set to their folder, no test can reach a real one."""

import os
import subprocess
from collections import Counter
from pathlib import Path

from sabrium._backends import simulators
from sabrium._backends.simulator_cache import built_library
from sabrium_compiler import Target

ROOT = Path(__file__).parents[2]
INCLUDE = f"-I{ROOT / 'host/driver/include'}"
OPEN_SIMULATOR = [ROOT / "host/backends/open_simulator.c", ROOT / "host/backends/causes.c"]
# The start of the simulator's memory, with room for three jobs. Every word of it is erased by a trap.
MEMORY_ADDRESS, MEMORY_SIZE = 0x8_7000_0000, 0x24000


def add_device(root, entry="uio0", name="sabrium", size=0x10000, registers=(0x53414252, 0x10001, 0x10404)):
    """Its entries in sysfs, and a plain file for the device, which starts with IDENTITY, VERSION and BUILD."""
    folder = root / "sys/class/uio" / entry
    (folder / "maps/map0").mkdir(parents=True, exist_ok=True)
    (folder / "name").write_text(f"{name}\n")
    (folder / "maps/map0/size").write_text(f"0x{size:016x}\n")
    device = root / "dev" / entry
    device.parent.mkdir(exist_ok=True)
    device.write_bytes(b"".join(word.to_bytes(4, "little") for word in registers).ljust(0x10000, b"\0"))
    return device


def add_memory(root, entry="uio0"):
    folder = root / "sys/class/uio" / entry / "maps/map1"
    folder.mkdir(exist_ok=True)
    (folder / "addr").write_text(f"0x{MEMORY_ADDRESS:016x}\n")
    (folder / "size").write_text(f"0x{MEMORY_SIZE:016x}\n")


def simulator_library(build="compact"):
    return built_library(simulators.verilator(build))


class MockBoard:
    """Runs commands on a machine that has the device of mock_uio.c, and no tools on its PATH."""

    def __init__(self, folder, build="compact"):
        self._folder, self._log = folder.resolve(), folder / "polls"
        self.device = add_device(self._folder, registers=())
        if Target.named(build).queued_cores:
            add_memory(self._folder)
        sources = [ROOT / "host/tests/mock_uio.c", *OPEN_SIMULATOR]
        flags = ["-shared", "-fPIC", "-pthread", "-U_FORTIFY_SOURCE", INCLUDE]
        subprocess.run(["cc", *flags, *sources, "-ldl", "-o", folder / "mock_uio.so"], check=True)
        self.environment = os.environ | {
            "LD_LIBRARY_PATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("LD_LIBRARY_PATH")])),
            "LD_PRELOAD": "mock_uio.so",  # a path here could hold no space
            "SABRIUM_UIO_ROOT": str(self._folder),
            "SABRIUM_UIO_DEVICE": "",
            "MOCK_UIO_SIMULATOR": str(simulator_library(build)),
            "MOCK_UIO_LOG": str(self._log),
        }

    def run(self, *command, quirk="", folder=ROOT, statuses=(0,)):
        self._log.write_text("")
        environment = self.environment | {"MOCK_UIO_QUIRK": quirk, "PATH": str(self._folder)}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600)
        assert done.returncode in statuses, done.stdout + done.stderr
        return done.stdout + done.stderr

    @property
    def polls(self):
        """How the last command's sleeps ended."""
        return Counter(self._log.read_text().splitlines())
