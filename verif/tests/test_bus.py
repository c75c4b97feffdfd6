"""The benches of verif/bus, on Icarus. SABRIUM_BUS_SEEDS is the number of seeds that each one gets."""

import os
import shutil

import pytest

from sabrium._backends import BUILDS
from verif.bus import icarus

pytestmark = pytest.mark.skipif(shutil.which("iverilog") is None, reason="iverilog is not on the PATH")


@pytest.mark.parametrize("seed", range(int(os.environ.get("SABRIUM_BUS_SEEDS", "1"))))
@pytest.mark.parametrize("bench", ["traffic_bench", "sampler_bench"])
@pytest.mark.parametrize("build", BUILDS)
def test_bench(build, bench, seed, tmp_path):
    assert icarus.passes(bench, build, tmp_path, seed)
