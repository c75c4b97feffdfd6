"""Each kind of multiplier passes its check and its proof, and both notice a wrong one."""

import functools
import json
import shutil

import pytest

from bsv.multiply import check, proof
from bsv.multiply.__main__ import main
from bsv.multiply.design import Design, MultiplierError
from bsv.multiply.verilog import generate
from vivado.yosys import YosysError, find_yosys

pytestmark = pytest.mark.skipif(shutil.which("bsc") is None, reason="bsc is not on the PATH, so no multiplier is made")

verilog_of = functools.cache(generate)
SMALL = Design("schoolbook", 5)


@pytest.fixture
def yosys():
    try:
        find_yosys()
    except YosysError as error:
        pytest.skip(str(error))


def checked(design, verilog):
    return check.check(design, verilog, check.corner_pairs(design) + check.random_pairs(design, 20, seed=1))


def edited(right, wrong):
    assert verilog_of(SMALL).count(right) == 1
    return verilog_of(SMALL).replace(right, wrong)


# The cycles follow from the manual's table.
@pytest.mark.parametrize(
    ("design", "cycles"),
    [
        (Design("schoolbook", 67, polynomials=True, stages=3, digit=16), 2 + 5 * (16 + 3)),
        (Design("booth", 130, stages=7), 130 // 2 + 1 + 7),
        (Design("toom4", 37, stages=2, word=3), 2 + (6 + 1) + (16 + 1) + (11 + 3) + 11),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_wide_multiplier_is_right(design, cycles):
    assert checked(design, verilog_of(design)) == cycles


@pytest.mark.parametrize(
    "design",
    [SMALL, Design("karatsuba", 5, stages=2, digit=3), Design("toom3", 5, polynomials=True)],
    ids=lambda design: design.name,
)
def test_a_narrow_multiplier_is_proved(yosys, design):
    assert proof.prove(design, verilog_of(design)) == checked(design, verilog_of(design))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("multiplicand$D_IN = start_a", "multiplicand$D_IN = start_a | 1"),
        ("multiplicand$EN = EN_start", "multiplicand$EN = 1"),
        ("started$EN = EN_start", "started$EN = 0"),
        ("scaler_sums_0$EN = ", "scaler_sums_0$EN = scaler_running; wire unused = "),
    ],
    ids=["a wrong bit", "an operand that is not held", "never ready", "a sum that is not cleared"],
)
def test_a_fault_fails_the_check_and_the_proof(yosys, right, wrong):
    with pytest.raises(MultiplierError, match=r"is wrong|gave no product"):
        checked(SMALL, edited(right, wrong))
    with pytest.raises(proof.Refuted):
        proof.prove(SMALL, edited(right, wrong))


def test_cycles_that_depend_on_the_operands_are_refused():
    with pytest.raises(MultiplierError, match="depending on its operands"):
        checked(SMALL, edited("RDY_product = ", "RDY_product = multiplicand[0] && bench.cycles < 8 ? 0 : "))


def test_the_command_writes_the_verilog_and_reports_its_cost(yosys, tmp_path, capsys):
    if shutil.which("sta") is None:
        pytest.skip("OpenSTA is not on the PATH")
    assert main(["--kind", "schoolbook", "--width", "5", "--output", str(tmp_path), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (tmp_path / "schoolbook_5.v").read_text() == verilog_of(SMALL)
    assert (report["proved"], report["cycles"]) == (True, 6)
    # It holds a and the product, a flip-flop is four gates, and a path has a flip-flop's delay and an adder's.
    assert report["gates"] > 4 * report["flip_flops"] >= 4 * 15
    assert 0.5 < report["delay_ns"] < 3
