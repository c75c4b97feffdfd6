"""Run every self-checking bench of verif/benches on Bluesim. Choose one with `-k NAME`."""

import shutil
import subprocess
from pathlib import Path

import pytest

from sabrium import _bsc

BSV = Path(__file__).resolve().parents[2] / "bsv"
BENCHES = BSV.parent / "verif/benches"

pytestmark = pytest.mark.skipif(shutil.which("bsc") is None, reason="bsc is not on the PATH, so the benches do not run")


def run(command):
    result = subprocess.run(command, cwd=BSV, env=_bsc.environment(), capture_output=True, text=True)
    if result.returncode != 0:
        status = f"{Path(command[0]).name} exited with {result.returncode}"
        pytest.fail(f"{status}:\n{result.stdout}{result.stderr}", pytrace=False)
    return result.stdout


def simulate(source, folder, build):
    """Build a bench, reusing what earlier ones compiled in the folder, and return what it prints."""
    top = f"mk{source.stem}"
    bsc = [*_bsc.command(BSV, folder, [BENCHES, Path("generated", build)]), "-check-assert", "-sim"]
    run([*bsc, "-u", "-g", top, source])
    # A bench runs for a moment, so optimising its C++ would cost more time than it saves.
    run([*bsc, "-Xc++", "-O0", "-parallel-sim-link", "2", "-e", top, "-o", folder / top])
    return run([folder / top])


def passed(output):
    # Bluesim exits with 0 after a failed assertion too, and a check can fail in the very cycle that prints PASS.
    return "PASS" in output.splitlines() and "FAIL" not in output and "assertion failed" not in output


@pytest.fixture
def build_folder(tmp_path_factory, build):
    folder = tmp_path_factory.getbasetemp() / f"benches-{build}"
    folder.mkdir(exist_ok=True)
    return folder


def benches():
    """The butterfly is the one unit whose logic, and not just its width, follows a build's moduli."""
    for path in sorted(BENCHES.glob("*Bench.bsv")):
        yield pytest.param(path, id=path.stem, marks=[pytest.mark.each_build] * (path.stem == "ButterflyBench"))


@pytest.mark.parametrize("source", list(benches()))
def test_unit(source, build_folder, build):
    output = simulate(source, build_folder, build)
    if not passed(output):
        pytest.fail(f"{source.name} printed no PASS line:\n{output}", pytrace=False)


def test_a_failed_assertion_keeps_a_later_pass_line_from_printing(build_folder, build):
    source = build_folder / "Failing.bsv"
    source.write_text("""
        import Assert::*;
        import Testing::*;
        module mkFailing(Empty);
            Reg#(Bool) checked <- mkReg(False);
            rule check (!checked); dynamicAssert(False, "planted failure"); checked <= True; endrule
            rule finish (checked); pass; endrule
        endmodule
    """)
    output = simulate(source, build_folder, build)
    assert "planted failure" in output
    assert not passed(output)
