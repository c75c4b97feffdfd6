"""The points of the plot of time against area, from made-up measurements."""

import pytest

from vivado import plot

AREA = {"whole": {"luts": {"measured": 1000}}}


def bench(scheme, paper):
    return {"operations": [{"scheme": scheme, "cycles": cycles, "paper_cycles": paper} for cycles in (1, 20, 300)]}


def test_a_point_sums_the_three_operations():
    assert list(plot.points("dilithium3", bench("dilithium3", 7), AREA)) == [
        ("Sabrium", 1000, 321),
        ("Aikata et al.", 18406, 21),
        ("Beckwith et al.", 53187, 34193),
    ]


def test_the_paper_is_left_out_of_a_scheme_that_it_does_not_run():
    names = [point.name for point in plot.points("ml-kem-768", bench("ml-kem-768", None), AREA)]
    assert names == ["Sabrium", "Xing and Li (Kyber)"]


def test_a_scheme_that_was_not_measured_is_an_error():
    with pytest.raises(ValueError, match="no figures for saber"):
        list(plot.points("saber", bench("dilithium3", 7), AREA))
