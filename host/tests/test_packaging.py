"""A wheel must work with no checkout behind it."""

import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from sabrium_compiler import assemble

ROOT = Path(__file__).parents[2]
FIRST_USE_SOURCES = ("programs/**/*.sasm", "bsv/*/*.bsv", "bsv/*/*.v", "bsv/*/*.f", "bsv/bsc.flags", "host/backends/*")


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    target = tmp_path_factory.mktemp("wheel") / "installed"
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", target, ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    return target


@pytest.fixture
def python(target, tmp_path):
    def run(*arguments, **options):
        # With -S nothing reads the .pth file through which the checkout is installed.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(target), sysconfig.get_path("purelib")])}
        command = [sys.executable, "-S", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True, check=True, **options
        )

    return run


@pytest.mark.usefixtures("new_openssl")
def test_an_installed_wheel_installs_the_provider(target, python, tmp_path):
    advice = python(target / "bin/sabrium", "provider", "install", "my provider", "--log", "log").stdout
    openssl = shlex.split(advice.splitlines()[-1])[:2]
    subprocess.run(["env", *openssl, "genpkey", "-algorithm", "ML-KEM-512", "-out", tmp_path / "key"], check=True)
    assert (tmp_path / "log").read_text().startswith("ML-KEM-512 keygen ")
    assert str(ROOT) not in (tmp_path / "my provider/sabrium.cnf").read_text().replace(str(tmp_path), "")


def test_an_installed_wheel_runs_the_demo(target, python, tmp_path):
    for source in (path for pattern in FIRST_USE_SOURCES for path in ROOT.glob(pattern)):
        assert (target / "sabrium/_data" / source.relative_to(ROOT)).read_bytes() == source.read_bytes()

    assert python("-c", "import sabrium._sources as s; print(s.ROOT)").stdout.strip() == str(target / "sabrium/_data")
    assert "cycles" in python(target / "bin/sabrium", "demo").stdout.lower()
    python(target / "bin/sabrium", "programs", "copied")
    (tmp_path / "mine.sasm").write_text(".include <saber/keygen.sasm>")
    python(target / "bin/sabrium", "asm", "mine.sasm", "-o", "keygen.img")
    assert (tmp_path / "keygen.img").read_bytes() == assemble(tmp_path / "copied/saber/keygen.sasm").to_bytes()

    builds = target / "sabrium/_data/builds.toml"
    sound = builds.read_text()
    builds.write_text(sound.replace("lanes = 4", "lanes = 5"))
    try:
        with pytest.raises(subprocess.CalledProcessError, match="status 2") as failure:
            python(target / "bin/sabrium", "demo", stderr=subprocess.PIPE)
    finally:
        builds.write_text(sound)
    assert failure.value.stderr == f"error: {builds}: [compact] lanes must be 4 or 8, not 5\n"
