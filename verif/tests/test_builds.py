"""What builds.toml gives each build, and that the builds keep out of each other's way."""

import re
import shutil
import subprocess
from itertools import combinations

import pytest
from vivado_support import listed_sources

import sabrium
from bsv.generate import configuration
from bsv.generate.verilog import BSV
from sabrium import _bsc
from sabrium._backends import simulators
from sabrium_compiler import PROGRAMS_FOLDER, Image, Target, assemble, isa
from sabrium_compiler.isa._tables import OPERATIONS

ROOT = BSV.parent
HALT = isa.encode("halt")


@pytest.mark.each_build
@pytest.mark.parametrize("feature", ["q24", "q25"])
@pytest.mark.parametrize("backend", ["verilator", "model"])
def test_an_image_runs_only_where_its_features_are(open_core, build, backend, feature):
    core = open_core(backend, build)
    image = Image((isa.encode("attempt"), HALT), features=frozenset({"base", feature}))
    core.run(Image((HALT,)), {})
    if feature in core.target.features:
        assert core.run(image, {}) == {}
    else:
        with pytest.raises(sabrium.MissingFeature, match=f"the {build} build lacks; use the {feature} build"):
            core.run(image.to_bytes(), {})
    assert core.last_run.attempts == (feature in core.target.features)


@pytest.mark.each_build
@pytest.mark.parametrize(("code", "feature"), [(2, "q24"), (3, "q25")])
@pytest.mark.parametrize("mnemonic", ["ntt", "zero"])
def test_the_core_itself_faults_on_a_modulus_that_it_lacks(verilator, mnemonic, code, feature):
    image = Image((isa.encode(mnemonic, modulus=code), HALT))
    if feature in verilator.target.features:
        assert verilator.run(image, {}) == {}
    else:
        with pytest.raises(sabrium.Fault, match="ILLEGAL_INSTRUCTION"):
            verilator.run(image, {})


@pytest.mark.each_build
@pytest.mark.parametrize("mnemonic", ["xor", "store", "set.long", "ring", "total", "repack", "convolve"])
def test_the_core_itself_faults_on_an_instruction_that_it_lacks(verilator, mnemonic):
    fields = {"repack": {"source": 8, "length": 1, "count": 1, "in_bits": 8, "out_bits": 8}}.get(mnemonic, {})
    image = Image((isa.encode(mnemonic, **fields), HALT))
    if OPERATIONS[mnemonic].feature.name in verilator.target.features:
        assert verilator.run(image, {}) == {}
    else:
        with pytest.raises(sabrium.Fault, match="ILLEGAL_INSTRUCTION"):
            verilator.run(image, {})


@pytest.mark.each_build
def test_an_image_that_was_ordered_for_another_build_is_as_right(verilator):
    seed = bytes(range(64))
    targets = Target.serving({"base"})
    images = {assemble(PROGRAMS_FOLDER / "ml-kem/keygen.sasm", {"LEVEL": 3}, target=each) for each in targets}
    assert len(images) > 1
    for image in images:
        keys = verilator.run(image, {"seed": seed})
        assert (keys["pk"], keys["sk"]) == verilator.kem("ml-kem-768").keygen(seed)


def test_all_builds_can_sit_in_one_design(tmp_path):
    files = sorted({str(path) for build in sabrium.BUILDS for path in listed_sources(build)})
    tops = [f"-ssabrium_{build}" for build in sabrium.BUILDS]
    subprocess.run(["iverilog", "-o", tmp_path / "design", *tops, *files], check=True)


def test_no_two_modules_are_the_same():
    def body(path):
        return re.sub(r"//.*", "", path.read_text()).replace(path.stem, "")

    modules = {path.stem: body(path) for path in (BSV / "generated").glob("*.v")}
    assert [pair for pair in combinations(modules, 2) if modules[pair[0]] == modules[pair[1]]] == []


@pytest.mark.without_base
@pytest.mark.each_build
def test_a_simulator_is_made_from_its_own_build_alone(build):
    made_from = {ROOT / name for name in simulators.verilator(build).sources if name.startswith("bsv/")}
    assert made_from == {*listed_sources(build), BSV / f"generated/{build}.f"}


def fusesoc_choice(section, flags):
    """The entries of a list of the default target that hold under these flags."""
    text = (ROOT / "sabrium.core").read_text().partition("\n  default:")[2].partition(f"    {section}:\n")[2]
    entries = re.findall(r'"(.*)"', re.match(r"(?:      - .*\n)+", text)[0])
    return [
        re.search(r"\(([\w-]+)\)", entry)[1]
        for entry in entries
        if all((flag in flags) != bool(negated) for negated, flag in re.findall(r"(!?)sabrium_(\w+) \?", entry))
    ]


@pytest.mark.parametrize("flags", [each for count in range(3) for each in combinations(sabrium.BUILDS, count)], ids=str)
def test_fusesoc_gets_each_file_of_the_flagged_builds_once(flags):
    core, chosen = (ROOT / "sabrium.core").read_text(), flags or sabrium.BUILDS[:1]
    assert f"\nname: ::sabrium:{sabrium.__version__}\n" in core
    listed = "".join(
        re.search(rf"\n  {name}:\n    file_type: verilogSource\n    files:\n((?:      - .*\n)+)", core)[1]
        for name in fusesoc_choice("filesets", flags)
    )
    files = sorted(ROOT / path for path in re.findall(r"- (.*)", listed))
    assert files == sorted({path for build in chosen for path in listed_sources(build)})
    assert fusesoc_choice("toplevel", flags) == [f"sabrium_{chosen[0]}"]


@pytest.mark.skipif(shutil.which("bsc") is None, reason="bsc is not on the PATH, so nothing is elaborated")
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("q: 16760833, root: 74335", "q: 12289, root: 3400", "12289 is not supported: it is not 2^k - 2^m + 1, with"),
        ("root: 74335", "root: 74336", "16760833 is not supported: its root has the wrong order"),
        ("root: 74335, layers: 8", "root: 74335, layers: 7", "16760833 is not supported: a transform has eight layers"),
        ("q: 3329, root: 17", "q: 7681, root: 198", "7681 is not supported: its code belongs to a scheme with another"),
    ],
    ids=["form", "root", "layers", "code"],
)
def test_a_modulus_that_the_datapath_would_get_wrong_stops_the_elaboration(tmp_path, old, new, cause):
    config = configuration.packages(BSV, Target.named("q24"))["Config"]
    assert old in config
    (tmp_path / "Config.bsv").write_text(config.replace(old, new))
    command = [*_bsc.command(BSV, tmp_path), "-verilog", "-u", "-g", "mkMultiplier", "arithmetic/Multiplier.bsv"]
    result = subprocess.run(command, cwd=BSV, env=_bsc.environment(), capture_output=True, text=True)
    assert result.returncode != 0
    assert cause in " ".join(result.stderr.split())
