"""The benches of verif/bus, on Icarus. SABRIUM_BUS_SEEDS is the number of seeds that each one gets."""

import os

import pytest
from host_ports import builds_with_port

from verif.bus import icarus


@pytest.mark.parametrize("seed", range(int(os.environ.get("SABRIUM_BUS_SEEDS", "1"))))
@pytest.mark.parametrize("bench", ["traffic_bench", pytest.param("sampler_bench", marks=pytest.mark.each_build)])
@pytest.mark.parametrize("build", builds_with_port("axi"))
def test_bench(build, bench, seed, tmp_path):
    assert icarus.passes(bench, build, tmp_path, seed)
