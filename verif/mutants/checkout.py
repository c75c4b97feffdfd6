"""A copy of the checkout, to plant faults in and to test."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sabrium import BUILDS, _native

from . import ROOT, MutantError

_COPIED = ("asic", "bsv", "compiler", "docs", "host", "programs", "verif", "vivado")
_TESTS_FAILED = 1


@contextmanager
def copied_checkout() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="sabrium-mutants-") as name:
        folder = Path(name)
        for part in _COPIED:
            shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
        for part in ("pyproject.toml", "builds.toml"):
            shutil.copy(ROOT / part, folder)
        shutil.copy(_native.__file__, folder / "host/sabrium")
        yield folder


def failure_in(folder: Path, build: str, tests: str, assertion: str = "") -> str | None:
    """The first test to fail. `tests` and `assertion` are as in a `Mutant`."""
    # Without `site` (-S), the editable install cannot lead imports back to the real checkout.
    paths = [folder / "host", folder / "compiler", sysconfig.get_path("purelib")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    test_file, _, keywords = tests.partition(" ")
    others = " or ".join(f"[{name} or -{name}" for name in ("bluesim", *BUILDS) if name != build)
    selection = [
        f"verif/tests/{test_file}",
        "--build",
        build,
        "--long",
        "-k",
        f"not ({others}) and ({keywords or 'test'})",
    ]
    command = [sys.executable, "-S", "-m", "pytest", "-x", "-q", "-s", "--tb=line", "-rf", *selection]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        return None
    failed = re.search(r"^FAILED \S+?::(.+?)(?: - |$)", result.stdout, re.MULTILINE)
    if result.returncode != _TESTS_FAILED or not failed:
        raise MutantError(f"{tests} did not run:\n{result.stdout}{result.stderr}")
    if assertion not in result.stderr:
        raise MutantError(f"{failed[1]} failed, but the simulator did not say {assertion!r}")
    return failed[1]
