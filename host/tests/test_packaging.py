"""A wheel must work with no checkout behind it."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from sabrium_compiler import assemble

ROOT = Path(__file__).parents[2]
FIRST_USE_SOURCES = ("programs/**/*.sasm", "bsv/*/*.bsv", "bsv/*/*.v", "bsv/*/*.f", "bsv/bsc.flags", "host/backends/*")


def test_an_installed_wheel_runs_the_demo(tmp_path):
    target = tmp_path / "installed"
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", target, ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    for source in (path for pattern in FIRST_USE_SOURCES for path in ROOT.glob(pattern)):
        assert (target / "sabrium/_data" / source.relative_to(ROOT)).read_bytes() == source.read_bytes()

    def python(*arguments, **options):
        # With -S nothing reads the .pth file through which the checkout is installed.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(target), sysconfig.get_path("purelib")])}
        command = [sys.executable, "-S", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True, check=True, **options
        )

    assert python("-c", "import sabrium._sources as s; print(s.ROOT)").stdout.strip() == str(target / "sabrium/_data")
    assert "cycles" in python(target / "bin/sabrium", "demo").stdout.lower()
    python(target / "bin/sabrium", "programs", "copied")
    (tmp_path / "mine.sasm").write_text(".include <saber/keygen.sasm>")
    python(target / "bin/sabrium", "asm", "mine.sasm", "-o", "keygen.img")
    assert (tmp_path / "keygen.img").read_bytes() == assemble(tmp_path / "copied/saber/keygen.sasm").to_bytes()

    builds = target / "sabrium/_data/builds.toml"
    builds.write_text(builds.read_text().replace("lanes = 4", "lanes = 5"))
    with pytest.raises(subprocess.CalledProcessError, match="status 2") as failure:
        python(target / "bin/sabrium", "demo", stderr=subprocess.PIPE)
    assert failure.value.stderr == f"error: {builds}: [compact] lanes must be 4 or 8, not 5\n"
