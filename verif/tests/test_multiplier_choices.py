"""What `make multiplier` refuses, and what it expects of a multiplier. None of this needs bsc."""

import pytest

from bsv.multiply import proofs, sweep
from bsv.multiply.__main__ import main
from bsv.multiply.check import corner_pairs
from bsv.multiply.design import KINDS, Design
from bsv.multiply.plot import Point


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("", "give a kind"),
        ("--kind toom5 --width 8", "no kind 'toom5'"),
        ("--kind booth --width 0", "from 1 to 4096 bits"),
        ("--kind booth --width 4097", "from 1 to 4096 bits"),
        ("--kind booth --width 163 --polynomials", "rely on carries"),
        ("--kind booth --width 8 --stages 0", "from 1 to 64 stages"),
        ("--kind booth --width 8 --stages 9", "cannot be cut into 9"),
        ("--kind booth --width 8 --digit 0", "from 1 to 8 bits"),
        ("--kind booth --width 8 --digit 9", "from 1 to 8 bits"),
        ("--kind booth --width 8 --word 2", "has no word"),
        ("--kind booth --width 8 --cases -1", "random cases"),
        ("--kind toom4 --width 3", "an operand into 4 limbs"),
        ("--kind toom3 --width 30 --digit 2", "a digit into 3 limbs"),
        ("--kind toom3 --width 1024 --digit 31", "at least 32 bits"),
        ("--kind toom4 --width 16 --stages 5", "a limb of 4 bits"),
        ("--kind toom4 --width 16 --word 5", "from 1 to 4 bits"),
        ("--kind toom4 --width 16", "bsc is not on the PATH"),
    ],
)
def test_what_cannot_be_built_is_refused_with_the_reason(arguments, reason, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main([*arguments.split(), "--output", str(tmp_path)]) == 1
    assert reason in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_polynomials_have_no_carries():
    assert Design("schoolbook", 8).product(0x57, 0x83) == 0x2C85
    assert Design("schoolbook", 8, polynomials=True).product(0x57, 0x83) == 0x2B79  # FIPS 197's example


def test_the_corners_fit_the_width():
    for width in range(1, 70):
        for kind in (kind for kind, ways in KINDS.items() if ways <= width):
            assert max(map(max, corner_pairs(Design(kind, width)))) == 2**width - 1


def test_the_proofs_cover_every_kind_in_every_style():
    styles = {(each.kind, each.polynomials, each.stages > 1, bool(each.digit)) for each in proofs.designs(7)}
    assert len(styles) == (2 * len(KINDS) - 1) * 4


def test_the_table_has_a_row_for_each_width_and_style():
    designs = [Design("booth", 1024), Design("toom3", 1024), Design("toom4", 163, polynomials=True, stages=2)]
    rows = sweep.table(Point(design, 1500, 12340, 3.21) for design in designs).splitlines()[2:]
    cell = "12.3 / 1,500 / 3.2"
    assert [[text.strip() for text in row.split("|")[1:-1]] for row in rows] == [
        ["1,024, integers", "", cell, "", cell, ""],
        ["163, polynomials, 2 stages", "", "", "", "", cell],
    ]


@pytest.mark.parametrize(
    ("widths", "plot"), [([], "docs/results/multipliers.svg"), (["163"], "build/multipliers/sweep.svg")]
)
def test_only_the_whole_sweep_replaces_the_manuals_plot(widths, plot, tmp_path, monkeypatch):
    monkeypatch.setattr(sweep, "BSV", tmp_path / "bsv")
    monkeypatch.setattr(sweep, "find_spec", lambda name: True)
    monkeypatch.setattr(sweep, "_measure", lambda design: Point(design, 1500, 12340, 3.21))
    monkeypatch.setattr(sweep, "draw", lambda points, target: target.touch())
    assert sweep.main(widths) == 0
    assert list(tmp_path.rglob("*.svg")) == [tmp_path / plot]
