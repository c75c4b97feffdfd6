"""The committed Verilog is what bsc makes of the committed BSV, and `make rtl` notices when it is not."""

import shutil
from pathlib import Path

import pytest

from bsv import generate

BSC = generate.bsc_version()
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
    return Path(shutil.copytree(generate.BSV, tmp_path / "bsv"))


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A bsv/ folder whose one top compiles in a moment."""
    monkeypatch.delitem(generate.TOPS, "fast")
    for name, text in {"top/Compact.bsv": TINY_TOP, "common/Step.bsv": TINY_STEP}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    shutil.copy(generate.BSV / "bsc.flags", tmp_path)
    return tmp_path


def test_generated_verilog_is_current():
    assert generate.discrepancies() == [], "run `make rtl`"


@pytest.mark.skipif(
    BSC != generate.PINNED_BSC,
    reason=f"bsc {generate.PINNED_BSC} is not on the PATH, so the Verilog is not regenerated",
)
@pytest.mark.each_build
def test_regenerating_elsewhere_gives_the_same_files(checkout, build):
    fresh, committed = generate.generate(checkout, [build]), generate.committed()
    assert f"{build}.sha256" in fresh  # which, with the test above, leaves no other committed file to this build
    assert [name for name in fresh if fresh[name] != committed.get(name)] == []


@pytest.mark.each_build
def test_file_list_holds_just_the_modules_of_the_top(build):
    folder = generate.BSV / "generated"
    files = [folder / name for name in (folder / f"{build}.f").read_text().split()]
    used = {f"sabrium_{build}"}.union(*(generate.instantiated_modules(path.read_text()) for path in files))
    assert used == {path.stem for path in files}


@pytest.mark.parametrize("name", ["top/Compact.bsv", "common/Zq.bsv", "bsc.flags", "generated/sabrium_compact.v"])
def test_an_edit_is_noticed(checkout, name):
    append(checkout / name, "// edited\n")
    assert any(Path(name).name in problem for problem in generate.discrepancies(checkout))


@pytest.mark.parametrize("name", ["sabrium_compact.v", "compact.f", "compact.sha256"])
def test_a_missing_file_is_noticed(checkout, name):
    (checkout / "generated" / name).unlink()
    assert any(name in problem for problem in generate.discrepancies(checkout))


def test_a_stray_file_is_noticed(checkout):
    (checkout / "generated/mkStray.v").write_text("module mkStray(); endmodule\n")
    assert "mkStray.v belongs to no build" in generate.discrepancies(checkout)


def test_line_ends_and_the_simulation_harness_do_not_count(checkout):
    before = generate.discrepancies(checkout)
    for path in [*generate.inputs(checkout, "compact"), *(checkout / "generated").iterdir()]:
        path.write_text(path.read_text(), newline="\r\n")
    for path in checkout.glob("sim/*.bsv"):
        append(path, "// edited\n")
    assert generate.discrepancies(checkout) == before


def test_inputs_follow_imports_but_not_comments(tiny):
    for name in ("Listed", "Indirect", "Mentioned"):
        (tiny / f"common/{name}.bsv").write_text("import Indirect :: *;" if name == "Listed" else "")
    append(tiny / "common/Step.bsv", "import Vector::*, Listed::*; // import Mentioned::*;\n")
    assert {path.stem for path in generate.inputs(tiny, "compact")} == {"bsc", "Compact", "Step", "Listed", "Indirect"}


@needs_bsc
def test_only_the_modules_of_the_top_remain(tiny):
    generate.install({"mkOld.v": "module mkOld(); endmodule\n"}, tiny)
    generate.install(generate.generate(tiny), tiny)
    assert set(generate.committed(tiny)) == {"compact.f", "compact.sha256", "module_step.v", "sabrium_compact.v"}
    assert generate.discrepancies(tiny) == []


@needs_bsc
def test_a_compile_error_is_passed_on(tiny):
    append(tiny / "common/Step.bsv", "Bool broken = misspelt;\n")
    with pytest.raises(generate.GenerateError, match=r"(?s)Step\.bsv.*misspelt"):
        generate.generate(tiny)


@needs_bsc
def test_a_module_from_the_library_of_bsc_is_refused(tiny):
    (tiny / "top/Compact.bsv").write_text(
        "import FIFO::*;\n"
        "(* synthesize *) module sabrium_compact(FIFO#(Bit#(8))); let queue <- mkFIFO; return queue; endmodule\n"
    )
    with pytest.raises(generate.GenerateError, match="sabrium_compact needs FIFO2"):
        generate.generate(tiny)
