"""`make prove-vault` is too slow for the tests, but must keep up with the sources."""

import re

from verif.bus_proofs.subjects import CONTROLLER, VAULT

CLAIMS = "".join(path.read_text() for path in VAULT.claims.parent.glob("*.sv"))
PROOFS = (*CONTROLLER.proofs, *VAULT.proofs)


def test_each_claim_has_one_proof():
    """A lemma that had none would be assumed by the others, and never proved."""
    names = set(re.findall(r"`(?:CLAIM|CONTRACT)\((\w+)", CLAIMS)) - {"name"}
    owners = [[proof.name for proof in PROOFS if name.startswith(proof.name)] for name in names]
    assert all(len(found) == 1 for found in owners)
    assert {found[0] for found in owners} == {proof.name for proof in PROOFS}


def test_the_claims_and_their_faults_still_find_their_registers():
    top = VAULT.with_claims()
    names = set(re.findall(r"\b(?:vault|slave|gate|registers)_[\w$]+", CLAIMS))
    assert len(names) > 30
    assert [name for name in names if name not in top] == []
    for subject in (CONTROLLER, VAULT):
        faults = [fault for proof in subject.proofs for fault in proof.faults]
        assert all(proof.faults for proof in subject.proofs)
        assert subject.with_claims() not in {subject.with_claims(fault) for fault in faults}
