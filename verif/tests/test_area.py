"""The area flow's counting, limits and reports, on made-up statistics. Area itself is a benchmark, not a test."""

import json

import pytest

from vivado import area, yosys
from vivado.hierarchy import Hierarchy

TIMING = r"""
9. Executing STA pass (static timing analysis).
Latest arrival time in 'top' is 2345:
    2345 unit.sum[7]\FDRE (FDRE.D)
           \_310_ [7]
    2345 _441_ (CARRY4.CI->O)
           \_096_
     303 unit.left[0]\FDSE (FDSE.C->Q)
       0   \CLK (<primary input>)

Arrival histogram:
(  2400,   2300] |***+
"""


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"LUT1": 1, "LUT2": 2, "LUT3": 3, "LUT4": 4, "LUT5": 5, "LUT6": 6}, (21, 0, 0, 0)),
        ({"SRL16E": 3, "SRLC32E": 2}, (5, 0, 0, 0)),
        ({"RAM64X1S": 1, "RAM64X1D": 10, "RAM64M": 100, "RAM32M16": 1000}, (8421, 0, 0, 0)),
        ({"FDRE": 7, "FDSE": 2, "DSP48E2": 4}, (0, 9, 4, 0)),
        ({"RAMB18E2": 3, "RAMB36E2": 2}, (0, 0, 0, 3.5)),
        ({"CARRY4": 9, "MUXF7": 9, "INV": 9, "$scopeinfo": 9}, (0, 0, 0, 0)),
    ],
)
def test_cells_are_weighed(cells, expected):
    counted = yosys.count_area(cells)
    assert (counted.luts, counted.flip_flops, counted.dsps, counted.brams) == expected


def test_an_unknown_cell_is_not_taken_as_free():
    with pytest.raises(yosys.YosysError, match="URAM288"):
        yosys.count_area({"LUT6": 1, "URAM288": 1})


def test_worst_path_runs_between_registers():
    assert yosys.read_depth(TIMING) == yosys.Depth(2.345, "unit.left[0] (FDSE)", "unit.sum[7] (FDRE)")


def test_a_report_without_a_path_is_not_taken_as_zero():
    with pytest.raises(yosys.YosysError, match="no worst path"):
        yosys.read_depth("9. Executing STA pass (static timing analysis).\n")


@pytest.fixture
def fake_yosys(tmp_path, monkeypatch):
    """Makes a stand-in for Yosys, which reports the given cells and logs its runs."""

    def make(cells, version="0.69+"):
        (tmp_path / "area.txt").write_text(json.dumps({"design": {"num_cells_by_type": cells}}))
        (tmp_path / "depth.txt").write_text(TIMING)
        program = tmp_path / "yosys"
        program.write_text(
            f'#!/bin/sh\n[ "$1" = -V ] && exec echo "Yosys {version} (made up)"\n'
            f'echo "$PWD" >> {tmp_path}/runs\ncp {tmp_path}/"${{PWD##*/}}".txt report\n'
        )
        program.chmod(0o755)
        monkeypatch.setenv("YOSYS", str(program))

    monkeypatch.setattr(area, "_WORK", tmp_path / "work")
    return make


@pytest.fixture
def design(tmp_path):
    """The arguments that choose a top with two lanes, each with a RAM."""
    folder = tmp_path / "verilog"
    folder.mkdir()
    (folder / "sabrium_compact.v").write_text(
        "module sabrium_compact(CLK);\n  mkLane left(.CLK(CLK));\n  // mkLane gone(.CLK(CLK));\n"
        "  mkLane right(.CLK(CLK));\nendmodule\n"
    )
    (folder / "mkLane.v").write_text("module mkLane(CLK);\n  sabrium_ram #(.DATA_BITS(8)) ram(.CLK(CLK));\nendmodule\n")
    return ["--verilog", str(folder)]


def test_json_has_each_unit_with_its_instances(fake_yosys, design, capsys):
    fake_yosys({"LUT6": 18400, "DSP48E2": 4})
    assert area.main([*design, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    holds = {name: unit["holds"] for name, unit in report["units"].items()}
    assert holds == {"sabrium_compact": {"mkLane": 2}, "mkLane": {}}
    assert report["whole"]["luts"] == {"measured": 18400, "limit": 18406, "goal": None}


def test_joining_modules_are_given_by_difference(tmp_path):
    holds = {"top": ["pair", "pair"], "pair": ["unit", "leaf"], "unit": ["leaf", "leaf", "leaf"], "leaf": []}
    for module, children in holds.items():
        (tmp_path / f"{module}.v").write_text("".join(f"{child} u(.CLK(CLK));\n" for child in children))
    hierarchy = Hierarchy(tmp_path)
    assert [label for _, label in area.unit_rows(hierarchy, "top")] == ["top", "  leaf x2", "  unit x2", "    leaf x3"]
    sizes = {"top": 1000, "unit": 100, "leaf": 10}
    units = {name: dict.fromkeys(["luts", "flip_flops", "dsps", "brams"], size) for name, size in sizes.items()}
    rest = area.remainder(hierarchy, "top", units)
    assert (rest["luts"], rest["modules"]) == (780, ["top", "pair"])


def test_the_whole_fails_over_a_limit_but_a_unit_has_none(fake_yosys, design, capsys):
    fake_yosys({"LUT6": 18407, "RAMB36E2": 24, "RAMB18E2": 1})
    assert area.main(design) == 1
    printed = capsys.readouterr()
    assert "over its limit in LUTs, BRAMs" in printed.err
    assert "mkLane x2" in printed.out
    assert "1 over" in printed.out
    assert area.main([*design, "--module", "mkLane"]) == 0


def test_only_what_changed_is_synthesised_again(fake_yosys, design, tmp_path):
    fake_yosys({"LUT6": 1})
    area.main(design)
    (tmp_path / "runs").unlink()
    top = tmp_path / "verilog/sabrium_compact.v"
    top.write_text(top.read_text().replace("left", "first"))
    area.main(design)
    runs = sorted(line.split("/work/")[-1] for line in (tmp_path / "runs").read_text().splitlines())
    assert runs == ["sabrium_compact/area", "sabrium_compact/depth"]


def test_an_old_yosys_is_refused(fake_yosys, design, capsys):
    fake_yosys({}, version="0.9")
    assert area.main(design) == 2
    assert "not Yosys 0.69 or later" in capsys.readouterr().err


def test_without_yosys_or_micromamba_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.delenv("YOSYS", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("SABRIUM_CACHE", str(tmp_path))
    with pytest.raises(yosys.YosysError, match=r"Yosys 0\.69 or later is needed"):
        yosys.find_yosys()
