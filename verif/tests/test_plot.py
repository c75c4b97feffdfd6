"""The points of the plot of time against area, from made-up measurements."""

import pytest

from vivado import plot


def measured(scheme, paper, build="compact", luts=1000):
    rows = [{"scheme": scheme, "cycles": cycles, "paper_cycles": paper} for cycles in (1, 20, 300)]
    return {"build": build, "operations": rows}, {"units": {f"sabrium_{build}": {"luts": luts}}}


def test_a_point_sums_the_three_operations():
    builds = [measured("dilithium3", 7), measured("dilithium3", 7, "fast", 2000)]
    assert list(plot.points("dilithium3", builds)) == [
        ("compact", 1000, 321, True),
        ("fast", 2000, 321, True),
        ("Aikata et al.", 18406, 21, False),
        ("Beckwith et al.", 53187, 34193, False),
    ]


def test_the_paper_is_left_out_of_a_scheme_that_it_does_not_run():
    names = [point.name for point in plot.points("ml-kem-768", [measured("ml-kem-768", None)])]
    assert names == ["compact", "Xing and Li (Kyber)"]


def test_a_build_appears_only_with_its_schemes_and_several_cores_by_their_sustained_time():
    queued = measured("ml-kem-768", None, "server")
    for row in queued[0]["operations"]:
        row["sustained_cycles"] = 50
    shown = plot.points("ml-kem-768", [measured("saber", None, "tiny"), queued])
    assert [point for point in shown if point.ours] == [("server (sustained)", 1000, 150, True)]


def test_builds_that_all_but_coincide_share_a_label():
    shown = [("b", 110, 50, True), ("a", 100, 50, True), ("far", 200, 50, True), ("theirs", 105, 50, False)]
    assert [label.name for label in plot.labels([plot.Point(*each) for each in shown])] == ["a\nb", "theirs", "far"]


def test_a_scheme_that_was_not_measured_is_an_error():
    with pytest.raises(ValueError, match="no figures for saber"):
        list(plot.points("saber", [measured("dilithium3", 7)]))
