"""Reading Liberty files, and making a clock gate of their cells. No tool runs here."""

import gzip

import pytest

from asic import FlowError, command
from asic.clock_gate import clock_gate
from asic.functions import truth_table
from asic.liberty import NAND2, read_library
from asic.options import read_text
from asic.timing import CriticalPath, read_path

LIBERTY = """/* cell (NOT_A_CELL) { © */
library ("made_up") {
  comment : "a } and a /* in a string";
  capacitive_load_unit (1, ff);
  cell (BIG) { area : 9; pin (A, B) { direction : input; } pin (Y) { direction : output; function : "(A*B)'"; } }
  cell (SMALL) { area : 2.5; pin (P, Q) { direction : input; } pin (Y) { direction : output; function : "!P | \\
!Q"; } }
  cell (BARRED) { area : 1; dont_use : true;
    pin (A, B) { direction : input; } pin (Y) { direction : output; function : "!(A B)"; } }
  cell (NOR) { area : 2; pin (A, B) { direction : input; } pin (Y) { direction : output; function : "!(A+B)"; } }
  cell (AND) { area : 3; pin (A, B) { direction : input; } pin (X) { direction : output; function : "A&B"; } }
  cell (FLOP) { area : 12; ff (IQ, IQN) { clocked_on : "CK"; next_state : "D"; }
    pin (CK, D) { direction : input; } pin (Q) { direction : output; function : "IQ"; } }
  cell (LATCH) { area : 0; latch (IQ, IQN) { enable : "!GN"; data_in : "D"; }
    pin (GN, D) { direction : input; }
    pin (QN) { direction : output; function : "IQN"; } pin (Q) { direction : output; function : "IQ"; } }
  cell (ICG) { area : 15; clock_gating_integrated_cell : "latch_posedge_precontrol";
    pin (CK) { direction : input; clock_gate_clock_pin : true; }
    pin (E) { direction : input; clock_gate_enable_pin : true; }
    pin (SE) { direction : input; clock_gate_test_pin : true; }
    pin (GCK) { direction : output; clock_gate_out_pin : true; } }
}
"""


@pytest.mark.parametrize(
    ("function", "meaning"),
    [
        ("A + B C", lambda a, b, c: a or (b and c)),
        ("A & B ^ C", lambda a, b, c: a and b != c),
        ("!A * B' | C", lambda a, b, c: (not a and not b) or c),
        ("!((A B) + C)'", lambda a, b, c: (a and b) or c),
        ("A 1 + 0", lambda a, b, c: a),
    ],
)
def test_functions_follow_libertys_precedence(function, meaning):
    assert truth_table(function, "ABC") == sum(meaning(r & 1, r >> 1 & 1, r >> 2) << r for r in range(8))


def test_a_gate_is_the_smallest_nand_that_may_be_used():
    assert read_library(LIBERTY, "").smallest(NAND2).name == "SMALL"
    assert read_library(LIBERTY, "", ["SM*"]).smallest(NAND2).name == "BIG"
    with pytest.raises(FlowError, match="no usable cell"):
        read_library(LIBERTY, "", ["SM*", "BIG"]).smallest(NAND2)


def test_a_cell_without_an_area_is_not_free():
    assert read_library(LIBERTY, "").area("LATCH") == 12


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(LIBERTY.encode()),
        LIBERTY.replace("\n", "\r\n").encode("utf-8-sig"),
        LIBERTY.encode("latin-1"),
        LIBERTY.encode("utf-16"),
    ],
    ids=["gzip", "windows", "latin-1", "utf-16"],
)
def test_a_library_is_the_same_however_it_was_saved(saved, tmp_path):
    (tmp_path / "my cells").write_bytes(saved)
    assert read_library(read_text(tmp_path / "my cells"), "").cells == read_library(LIBERTY, "").cells


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "not a whole Liberty file"),
        (b"module top; endmodule }}", "not a whole Liberty file"),
        (LIBERTY.encode()[:700], "not a whole Liberty file"),
        (gzip.compress(LIBERTY.encode())[:-20], "cannot read"),
    ],
    ids=["missing", "empty", "verilog", "cut", "cut gzip"],
)
def test_a_bad_library_is_refused_by_name(content, cause, tmp_path, capsys):
    if content is not None:
        (tmp_path / "cells.lib").write_bytes(content)
    assert command.main(["--liberty", str(tmp_path / "cells.lib")]) == 2
    error = capsys.readouterr().err
    assert cause in error
    assert "cells.lib" in error


def test_the_clock_gate_is_the_librarys_with_its_test_pin_tied():
    assert "ICG integrated(.CK(CLK), .E(enable), .SE(1'b0), .GCK(gated_clock));" in clock_gate(
        read_library(LIBERTY, "")
    )


def test_without_one_it_is_a_latch_that_is_open_while_the_clock_is_low():
    verilog = clock_gate(read_library(LIBERTY, "", ["ICG"]))
    assert "LATCH latch(.GN(CLK), .D(enable), .Q(held));\n  AND gate(.A(CLK), .B(held), .X(gated_clock));" in verilog


def test_a_gate_that_cannot_be_made_is_refused():
    with pytest.raises(FlowError, match=r"AND is no usable clock gate.* has ICG"):
        clock_gate(read_library(LIBERTY, ""), "AND")
    with pytest.raises(FlowError, match="--no-gating"):
        clock_gate(read_library(LIBERTY, "", ["ICG", "LATCH"]))


def test_the_critical_path_is_the_worst_of_all_kinds_of_check():
    paths = [("latch", "gate", -0.165), ("a_reg", "b_reg", -6.691), ("c_reg", "port", -1.0)]
    report = "".join(
        f"Startpoint: {a}\n (x)\nEndpoint: {b} (y)\n   {slack}   slack (VIOLATED)\n" for a, b, slack in paths
    )
    assert read_path(report) == CriticalPath(6.701, "a_reg", "b_reg")
    for spoilt in ["No paths found.\n", "Error: bad\n" + report, "Warning: no X. Creating black box for x.\n" + report]:
        with pytest.raises(FlowError):
            read_path(spoilt)
