"""Plant the faults of verif/mutants.toml, one at a time, and check that the tests notice each (`make mutants`).

It works on a copy of the checkout. Exits with 1 if a fault survives, and with 2 if one could not be planted or judged.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bsv.generate import GenerateError, verilog
from sabrium import _native
from sabrium_compiler import Target

_ROOT = Path(__file__).resolve().parents[1]
_COPIED = ("bsv", "compiler", "docs", "host", "programs", "verif", "vivado")
_TESTS_FAILED = 1


class MutantError(Exception):
    """A fault could not be planted, or the tests did not run."""


@dataclass(frozen=True)
class Mutant:
    name: str
    file: str
    old: str
    new: str
    tests: str
    assertion: str = ""
    build: str = Target.default().name

    def planted(self) -> str:
        text = (_ROOT / self.file).read_text(encoding="utf-8")
        if text.count(self.old) != 1:
            raise MutantError(f"{self.name}: {self.file} has {self.old!r} {text.count(self.old)} times, not once")
        return text.replace(self.old, self.new)


def mutants() -> list[Mutant]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [Mutant(name, **fields) for name, fields in table.items()]


def copy_checkout(folder: Path) -> None:
    for name in _COPIED:
        shutil.copytree(_ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "builds.toml"):
        shutil.copy(_ROOT / name, folder)
    shutil.copy(_native.__file__, folder / "host/sabrium")


def compile_copy(folder: Path, build: str) -> None:
    verilog.install(verilog.generate(folder / "bsv", [Target.named(build)]), folder / "bsv")


def failure_in(folder: Path, build: str, tests: str, assertion: str = "", **variables: str) -> str | None:
    """The first test to fail in a copy of the checkout. `tests` and `assertion` are as in the table."""
    # Without `site` (-S), the editable install cannot lead imports back to the real checkout.
    paths = [folder / "host", folder / "compiler", sysconfig.get_path("purelib")]
    environment = os.environ | variables | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    test_file, _, keywords = tests.partition(" ")
    left_out = ["bluesim", *(name for name in Target.all() if name != build)]
    selection = [
        f"verif/tests/{test_file}",
        "-k",
        f"not ({' or '.join(f'[{name} or -{name}' for name in left_out)}) and ({keywords or 'test'})",
    ]
    command = [sys.executable, "-S", "-m", "pytest", "-x", "-q", "-s", "--tb=no", "-rf", *selection]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        return None
    failed = re.search(r"^FAILED \S+?::(\S+)", result.stdout, re.MULTILINE)
    if result.returncode != _TESTS_FAILED or not failed:
        raise MutantError(f"{tests} did not run:\n{result.stdout}{result.stderr}")
    if assertion not in result.stderr:
        raise MutantError(f"{failed[1]} failed, but the simulator did not say {assertion!r}")
    return failed[1]


def _first_failure(mutant: Mutant) -> str | None:
    with tempfile.TemporaryDirectory(prefix="sabrium-mutant-") as name:
        folder = Path(name)
        copy_checkout(folder)
        (folder / mutant.file).write_text(mutant.planted(), encoding="utf-8")
        if mutant.file.endswith(".bsv"):
            compile_copy(folder, mutant.build)
        return failure_in(folder, mutant.build, mutant.tests, mutant.assertion)


def main(arguments: Sequence[str] | None = None) -> int:
    known = {mutant.name: mutant for mutant in mutants()}
    parser = argparse.ArgumentParser(prog="python -m verif.mutants", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these faults")
    names = parser.parse_args(arguments).names or list(known)
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no fault named {unknown[0]!r}; choose from {', '.join(known)}")
    survivors = 0
    try:
        for name in names:
            failure = _first_failure(known[name])
            survivors += failure is None
            print(f"{name}: {f'caught by {failure}' if failure else 'SURVIVED'}", flush=True)
    except (MutantError, GenerateError, FileNotFoundError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{len(names) - survivors} of {len(names)} planted faults were caught")
    return 1 if survivors else 0


if __name__ == "__main__":
    sys.exit(main())
