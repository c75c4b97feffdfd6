"""Run every self-checking bench of verif/benches on Bluesim. Choose one with `-k NAME`."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from sabrium import _bsc
from sabrium_compiler import Target

BSV = Path(__file__).resolve().parents[2] / "bsv"
BENCHES = BSV.parent / "verif/benches"

# To compile. The tests of their instructions run on Verilator.
SLOW = ("ArithmeticBench", "CoefficientPipelineBench", "ItemUnitBench", "RingBench", "RingLanesBench")
UNUSED_RULES = ("-suppress-warnings", "G0023")  # which a unit has when its parts are left undefined

pytestmark = pytest.mark.skipif(shutil.which("bsc") is None, reason="bsc is not on the PATH, so the benches do not run")


def run(*command):
    result = subprocess.run(command, cwd=BSV, env=_bsc.environment(), capture_output=True, text=True)
    output = result.stdout + result.stderr
    if result.returncode != 0:
        pytest.fail(f"{Path(command[0]).name} exited with {result.returncode}:\n{output}", pytrace=False)
    return output


def compiled(source, folder, build, *flags):
    """Builds a bench, reusing what earlier ones compiled in the folder."""
    top = f"mk{source.stem}"
    bsc = [*_bsc.command(BSV, folder, [BENCHES, Path("generated", build)]), "-sim", *flags]
    run(*bsc, "-u", "-g", top, source)
    # A bench runs for a moment, so optimising its C++ would cost more time than it saves.
    run(*bsc, "-Xc++", "-O0", "-parallel-sim-link", "2", "-e", top, "-o", folder / top)
    return folder / top


def passed(output):
    # Bluesim exits with 0 after a failure too, and a check can fail in the very cycle that prints PASS.
    return "PASS" in output.splitlines() and "FAIL" not in output and "assertion failed" not in output


@pytest.fixture
def build_folder(tmp_path_factory, build):
    folder = tmp_path_factory.getbasetemp() / f"benches-{build}"
    folder.mkdir(exist_ok=True)
    return folder


def benches():
    """The butterfly's logic, and not just its width, follows a build's moduli. With rings, so does the engine's."""
    for target in Target.all().values():
        unfit = "ArithmeticBench" if "rings" in target.features else "RingBench"
        for path in sorted(BENCHES.glob("*Bench.bsv")):
            marks = [pytest.mark.each_build] * (path.stem in ("ButterflyBench", "RingBench"))
            marks += [pytest.mark.needs("rings")] * (path.stem == "RingLanesBench")
            marks += [pytest.mark.long] * (path.stem in SLOW)
            marks += [pytest.mark.long_elsewhere] * (target.lanes != Target.default().lanes)
            if path.stem != unfit:
                yield pytest.param(path, target.name, id=f"{target.name}-{path.stem}", marks=marks)


@pytest.mark.parametrize(("source", "build"), list(benches()))
def test_unit(source, build_folder, build):
    output = run(compiled(source, build_folder, build))
    if not passed(output):
        pytest.fail(f"{source.name} printed no PASS line:\n{output}", pytrace=False)


@pytest.mark.long
def test_every_assertion_can_fire(build_folder, build):
    source = BENCHES / "Misuse.bsv"
    program = compiled(source, build_folder, build, *UNUSED_RULES)
    assert passed(run(program))
    fired = []
    for case in re.findall(r'mkCaseOf\("(.+?)"', source.read_text()):
        output = run(program, f"+{case}")
        assert not passed(output), case
        fired += re.findall(r"assertion failed in \S+: (.+)", output)
    claims = re.findall(r'mkAssertion\("(.+?)"', "".join(path.read_text() for path in BSV.glob("*/*.bsv")))
    assert set(fired) == set(claims)
