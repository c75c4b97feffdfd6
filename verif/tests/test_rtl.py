"""The committed Verilog is what bsc makes of the committed BSV, and `make rtl` notices when it is not."""

import shutil
from pathlib import Path

import pytest

from bsv.generate import GenerateError, verilog
from bsv.generate.bsc import PINNED_BSC, bsc_version
from bsv.generate.catalogues import catalogues
from bsv.generate.hierarchy import instantiated_modules
from sabrium_compiler import Target

BSC = bsc_version()
needs_bsc = pytest.mark.skipif(BSC is None, reason="bsc is not on the PATH, so `make rtl` is not exercised")

TINY_TOP = """
import Step::*;
(* synthesize *)
module sabrium_compact(ReadOnly#(Bit#(8)));
    Reg#(Bit#(8)) count <- mkReg(0);
    rule advance; count <= step(count); endrule
    method _read = count;
endmodule
"""
TINY_STEP = """
(* noinline *) function Bit#(8) step(Bit#(8) x) = x + 3;
(* noinline *) function Bit#(8) unused(Bit#(8) x) = x + 5;
"""


def append(path, text):
    path.write_text(path.read_text() + text)


@pytest.fixture
def checkout(tmp_path):
    """A copy of bsv/ to tamper with."""
    return Path(shutil.copytree(verilog.BSV, tmp_path / "bsv"))


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A bsv/ folder whose one top compiles in a moment."""
    only = Target.default()
    monkeypatch.setattr(Target, "all", lambda: {only.name: only})
    templates = {"top/Top.bsv.in": TINY_TOP, "top/Units.bsv.in": "", "config/Config.bsv.in": ""}
    for name, text in {**templates, "common/Step.bsv": TINY_STEP}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    shutil.copy(verilog.BSV / "bsc.flags", tmp_path)
    return tmp_path


def test_generated_verilog_is_current():
    assert verilog.discrepancies() == [], "run `make rtl`"


def test_the_files_that_list_the_builds_are_current():
    for path, text in catalogues(verilog.committed()).items():
        assert (verilog.BSV.parent / path).read_text() == text, "run `make rtl`"


@pytest.mark.skipif(
    BSC != PINNED_BSC,
    reason=f"bsc {PINNED_BSC} is not on the PATH, so the Verilog is not regenerated",
)
@pytest.mark.without_base
def test_regenerating_elsewhere_gives_the_same_files(checkout, build):
    fresh, committed = verilog.generate(checkout, [Target.named(build)]), verilog.committed()
    assert f"{build}.sha256" in fresh  # which, with the test above, leaves no other committed file to this build
    assert [name for name in fresh if fresh[name] != committed.get(name)] == []


@pytest.mark.without_base
@pytest.mark.each_build
def test_file_list_holds_just_the_modules_of_the_top(build):
    folder = verilog.BSV / "generated"
    files = [folder / name for name in (folder / f"{build}.f").read_text().split()]
    used = {f"sabrium_{build}"}.union(*(instantiated_modules(path.read_text()) for path in files))
    assert used == {path.stem for path in files}


@pytest.mark.parametrize(
    "name",
    ["top/Units.bsv.in", "common/Moduli.bsv", "bsc.flags", "generated/sabrium_compact.v", "generated/fast/Config.bsv"],
)
def test_an_edit_is_noticed(checkout, name):
    append(checkout / name, "// edited\n")
    assert any(Path(name).name.removesuffix(".in") in problem for problem in verilog.discrepancies(checkout))


@pytest.mark.parametrize("name", ["sabrium_compact.v", "compact.f", "compact.sha256"])
def test_a_missing_file_is_noticed(checkout, name):
    (checkout / "generated" / name).unlink()
    assert any(name in problem for problem in verilog.discrepancies(checkout))


def test_a_stray_file_is_noticed(checkout):
    (checkout / "generated/mkStray.v").write_text("module mkStray(); endmodule\n")
    assert "mkStray.v belongs to no build" in verilog.discrepancies(checkout)


def test_line_ends_and_the_simulation_harness_do_not_count(checkout):
    before = verilog.discrepancies(checkout)
    for path in [*checkout.glob("*/*.*"), *checkout.glob("generated/*/*"), checkout / "bsc.flags"]:
        path.write_text(path.read_text(), newline="\r\n")
    for path in checkout.glob("sim/*.bsv"):
        append(path, "// edited\n")
    assert verilog.discrepancies(checkout) == before


def test_inputs_follow_imports_but_not_comments(tiny):
    for name in ("Listed", "Indirect", "Mentioned"):
        (tiny / f"common/{name}.bsv").write_text("import Indirect :: *;" if name == "Listed" else "")
    append(tiny / "common/Step.bsv", "import Vector::*, Listed::*; // import Mentioned::*;\n")
    inputs = verilog.inputs(tiny, Target.default())
    assert {Path(name).stem for name in inputs} == {"bsc", "Top", "Step", "Listed", "Indirect"}


@needs_bsc
def test_only_the_modules_of_the_top_remain(tiny):
    verilog.install({"mkOld.v": "module mkOld(); endmodule\n"}, tiny)
    verilog.install(verilog.generate(tiny, [Target.default()]), tiny)
    expected = {"compact.f", "compact.sha256", "compact/Top.bsv", "module_step.v", "sabrium_compact.v"}
    assert set(verilog.committed(tiny)) == expected
    assert verilog.discrepancies(tiny) == []


@needs_bsc
def test_a_compile_error_is_passed_on(tiny):
    append(tiny / "common/Step.bsv", "Bool broken = misspelt;\n")
    with pytest.raises(GenerateError, match=r"(?s)Step\.bsv.*misspelt"):
        verilog.generate(tiny, [Target.default()])


@needs_bsc
def test_a_module_from_the_library_of_bsc_is_refused(tiny):
    (tiny / "top/Top.bsv.in").write_text(
        "import FIFO::*;\n"
        "(* synthesize *) module sabrium_compact(FIFO#(Bit#(8))); let queue <- mkFIFO; return queue; endmodule\n"
    )
    with pytest.raises(GenerateError, match="sabrium_compact needs FIFO2"):
        verilog.generate(tiny, [Target.default()])
