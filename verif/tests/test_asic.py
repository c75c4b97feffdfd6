"""The standard-cell flow, with its real tools, on a small design. A build's gates are a benchmark, not a test."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from asic_designs import DESIGN, MACRO_LIBERTY, WRAPPER, tools

from asic import command, options
from asic.mapping import Design
from asic.timing import find_opensta
from bsv.generate.verilog import BSV
from sabrium_compiler import Target


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    tools()
    if shutil.which("sta") is None:
        pytest.skip("OpenSTA is not on the PATH")
    return tmp_path_factory.mktemp("asic")


@pytest.fixture
def run(work, monkeypatch, capsys):
    """Runs the command on the small design, under these limits. Gives its status, its output and its errors."""
    monkeypatch.setattr(options, "WORK", work)
    monkeypatch.setattr(Design, "of", lambda build: DESIGN)
    monkeypatch.setattr(command, "discrepancies", list)
    target = Target.default()

    def run(*arguments, **limits):
        monkeypatch.setattr(Target, "named", lambda build: replace(target, gate_limits=limits))
        return command.main(list(map(str, arguments))), *capsys.readouterr()

    return run


def test_the_count_is_yosyss_own_with_each_latch_as_a_flip_flop(run):
    report = json.loads(run("--json")[1])
    statistics = Path(report["netlist"]).with_name("report").read_text()
    area = float(re.search(r"Chip area for top module .*: (\S+)", statistics)[1])
    assert report["library"]["gate"] == "NAND2X1"
    assert report["kge"] == pytest.approx((area + 2 * 96) / 24 / 1000)
    assert report["kge"] == pytest.approx(sum(unit["kge"] for unit in report["units"].values()))


def test_registers_with_a_reset_are_gated_and_unused_ones_are_gone(run):
    report = json.loads(run("--json")[1])
    unit = report["units"]["mkSum"]
    assert (unit["instances"], unit["flip_flops"], unit["gated_flip_flops"], unit["clock_gates"]) == (2, 16, 16, 2)
    assert report["gated_share"] == 16 / 20
    assert report["critical_path"]["end"].startswith(("left.sum[", "right.sum["))
    assert 0.5 < report["critical_path"]["ns"] < 5


def test_each_ram_has_its_shape_and_ports(run):
    report = json.loads(run("--json")[1])
    assert report["rams"] == {
        "programs_0": {"template": "sabrium_ram", "words": 16, "bits": 16, "write_enables": 2, "ports": "1R1W"},
        "words": {"template": "one_port", "words": 12, "bits": 8, "write_enables": 1, "ports": "1RW"},
    }
    assert (report["ram_bits"], report["data_bytes"]) == (352, 12)


def test_every_bit_of_a_ram_is_timed(run):
    timed = Path(json.loads(run("--json")[1])["netlist"]).with_name("logic.v").read_text()
    assert r"input [15:0] \programs_0.read_data " in timed
    assert r"output [15:0] \programs_0.write_data " in timed


def test_it_fails_over_either_limit(run):
    status, output, _ = run(kge=1, data_bytes=12)
    assert status == 0
    assert re.search(r"mkSum x2 .* 16 +100\.0% +2", output)
    status, _, errors = run(kge=0.1, data_bytes=12)
    assert (status, errors.splitlines()[-1]) == (1, "error: sabrium_compact is over its limit in kGE")
    status, _, errors = run(kge=1, data_bytes=11)
    assert (status, errors.splitlines()[-1]) == (1, "error: sabrium_compact is over its limit in bytes of data RAM")


def test_the_plain_recipe_is_flat_and_has_no_limit_of_gates(run):
    status, output, errors = run("--json", "--plain", kge=0.1)
    assert (status, list(json.loads(output)["units"])) == (0, ["sabrium_compact"])
    assert "not applied" in errors


def test_a_macro_is_timed_and_listed_and_its_wrapper_counted(run, work):
    (work / "rams.v").write_text(WRAPPER)
    (work / "macros.lib").write_text(MACRO_LIBERTY)
    report = json.loads(run("--json", "--rams", work / "rams.v", "--macro-liberty", work / "macros.lib")[1])
    assert report["macros"] == {"SRAM16X8": {"instances": 1, "area": 5000}}
    assert report["critical_path"]["ns"] == pytest.approx(40, abs=0.1)
    assert report["units"]["one_port"]["kge"] > 0
    assert report["rams"]["words"]["words"] == 12

    status, _, errors = run("--rams", work / "rams.v")
    assert status == 2
    assert "SRAM16X8" in errors


def test_a_designers_clock_gate_takes_the_place_of_ours(run, work):
    (work / "gate.v").write_text(
        "module sabrium_clock_gate(input CLK, input enable, output gated_clock);\n  wire low, held, early;\n"
        "  INVX1 i(.A(CLK), .Y(low));\n  LATCH l(.CLK(low), .D(enable), .Q(held));\n"
        "  AND2X2 a(.A(CLK), .B(held), .Y(early));\n  CLKBUF3 b(.A(early), .Y(gated_clock));\nendmodule\n"
    )
    assert json.loads(run("--json", "--clock-gate", work / "gate.v")[1])["cells"]["CLKBUF3"] == 2


def test_a_late_enable_is_not_hidden_by_the_gates_latch(work):
    folder = work / "late"
    folder.mkdir()
    shutil.copy(tools()[1], folder / "cells.lib")
    delays = "".join(f"BUFX2 b{i}(.A(n{i}), .Y(n{i + 1}));\n" for i in range(100))
    (folder / "logic.v").write_text(
        f"module top(CLK);\ninput CLK;\nDFFPOSX1 source(.CLK(gated), .D(n1), .Q(n0));\n{delays}"
        "INVX1 i(.A(CLK), .Y(low));\nLATCH latch(.CLK(low), .D(n100), .Q(held));\n"
        "AND2X1 gate(.A(CLK), .B(held), .Y(gated));\nendmodule\n"
    )
    path = find_opensta().critical_path("top", ["cells.lib"], folder)
    assert (path.start, path.end) == ("source", "latch")
    assert 6 < path.ns < 10  # a buffer takes about 75 ps


@pytest.mark.parametrize("build", Target.all())
def test_a_builds_templates_are_told_from_its_logic(build):
    design = Design.of(build)
    written_by_hand = {path.name for path in BSV.glob("verilog/*.v")}
    assert set() < design.templates.keys() <= written_by_hand
    assert f"{design.top}.v" in design.logic
    assert not design.logic.keys() & written_by_hand
