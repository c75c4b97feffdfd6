"""NIST's own vector sets, which lie outside the repository. SABRIUM_ALL_VECTORS=1 runs every case of them."""

import gzip
import json
import os
import shlex
from pathlib import Path

import pytest
from cli_support import Cli

VECTORS = Path(os.environ.get("SABRIUM_VECTORS", ""), "acvp").absolute()
CASES_PER_GROUP = 1_000_000 if os.environ.get("SABRIUM_ALL_VECTORS") == "1" else 3
CASES = {
    "ML-DSA-keyGen-FIPS204": 75,
    "ML-DSA-sigGen-FIPS204": 360,
    "ML-DSA-sigGen-FIPS204-tr1": 720,
    "ML-DSA-sigVer-FIPS204": 180,
    "ML-KEM-keyGen-FIPS203": 75,
    "ML-KEM-encapDecap-FIPS203": 165,
    "ML-KEM-encapDecap-FIPS203-tr1": 195,
}


@pytest.mark.parametrize("name", CASES)
def test_the_cases_pass_and_the_response_is_nists(tmp_path, name):
    if not (VECTORS / name).is_dir():
        pytest.skip("SABRIUM_VECTORS names no folder with this set of NIST's")
    expected = json.loads(gzip.decompress((VECTORS / name / "expectedResults.json.gz").read_bytes()))
    for group in expected["testGroups"]:
        del group["tests"][CASES_PER_GROUP:]
    chosen = sum(len(group["tests"]) for group in expected["testGroups"])

    folder = shlex.quote(str(VECTORS / name))
    report = Cli(tmp_path).succeeds(f"acvp {folder} --jobs 1 --cases {CASES_PER_GROUP} --response response.json").out
    assert f"\n{CASES[name]} cases: {chosen} passed" in report
    assert json.loads((tmp_path / "response.json").read_bytes()) == expected
