"""A short share of `make test-bus`, and what of `make prove-bus` needs no tool."""

import re
from pathlib import Path

import pytest

from verif import bus_proofs
from verif.bus import icarus
from verif.bus_proofs.catalogue import PROOFS
from verif.bus_proofs.symbiyosys import top_with_claims

SHORT = ["a_little_of_everything", "late_trouble", "full_rings/order=0", "stop/buffer=output0"]
# Planted faults name these.
LONG = ["error_responses", "malformed_descriptors", "cancellations", "stop_with_a_full_ring_and_start_over_a_run"]


@pytest.mark.parametrize("name", [*SHORT, *(pytest.param(name, marks=pytest.mark.long) for name in LONG)])
def test_bench(name, tmp_path):
    assert icarus.passes("queue_bench", "server", tmp_path, only=name)


@pytest.fixture(scope="module")
def claims():
    return "".join(path.read_text() for path in Path(bus_proofs.__file__).parent.glob("*.sv"))


def test_each_claim_has_one_proof(claims):
    """A lemma that had none would be assumed by the others, and never proved."""
    names = set(re.findall(r"`(?:CLAIM|HOLDS)\((\w+)", claims)) - {"name"}
    owners = [[proof.name for proof in PROOFS if name.startswith(proof.name)] for name in names]
    assert all(len(found) == 1 for found in owners)
    assert {found[0] for found in owners} == {proof.name for proof in PROOFS}


def test_the_claims_and_the_faults_still_find_their_registers(claims):
    top = top_with_claims()
    names = set(re.findall(r"\b(?:manager|queue|slave)_\w+(?=[^\w,`])", claims))
    names |= {f"manager_workers_1_{name}" for name in re.findall(r"`OF\((\w+)\)", claims)}
    assert len(names) > 40
    assert [name for name in names if name not in top] == []
    for proof in PROOFS:
        assert proof.faults
        assert all(top_with_claims(fault) != top for fault in proof.faults)
