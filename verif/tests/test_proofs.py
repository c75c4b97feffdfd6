"""The proofs that are quick and need no Yosys. `python -m verif.proofs` runs them all."""

from dataclasses import replace

import pytest
import z3

from sabrium._backends import BUILDS
from verif.proofs import butterfly, exhaustion, lanes
from verif.proofs.catalogue import BY_INTEGERS, proofs
from verif.proofs.claims import Lemma, decide
from verif.proofs.design import BUTTERFLY, Fault, ProofError, Verdict, verilog


# One test, since under xdist each process that took a part of it would compile the harness again.
def test_every_input_gives_the_standards_result_until_a_fault_is_planted(build, tmp_path):
    harness, cases = exhaustion.Harness(build, tmp_path), exhaustion.cases(build)
    for function in ("reduction-3329", "compress", "decompress", "power2round"):
        assert harness.decide(function, cases[function]) == (Verdict.PROVED, ""), function
        assert harness.decide(function, cases[function], faulty=True)[0] == Verdict.REFUTED, function
    miscounted = replace(cases["compress"][0], results=1)
    assert harness.decide("compress", [miscounted])[0] == Verdict.UNDECIDED


def test_the_integer_lemmas_hold_and_their_controls_fail():
    chosen = [proof for proof in proofs(BUILDS[0], None) if proof.method == BY_INTEGERS]
    verdicts = [(proof.attempt(False)[0], proof.attempt(True)[0]) for proof in chosen]
    assert verdicts == [(Verdict.PROVED, Verdict.REFUTED)] * 2


def test_nothing_is_proved_from_a_contradiction_or_from_no_lemma():
    x = z3.BitVec("x", 8)
    true, false, vacuous = Lemma([x > 5], x > 4), Lemma([x > 5], x > 6), Lemma([x > 5, x < 5], x == 0)
    assert decide([true, true]) == (Verdict.PROVED, "")
    assert decide([true, false]) == (Verdict.REFUTED, "x = 6")
    assert decide([true, vacuous]) == decide([]) == (Verdict.VACUOUS, "")


@pytest.mark.each_build
def test_each_control_still_finds_its_register(build):
    for claim in [*butterfly.CLAIMS, *lanes.claims(build)]:
        assert verilog(claim.module, claim.control) != verilog(claim.module)
    with pytest.raises(ProofError, match="assigns gone 0 times"):
        verilog(BUTTERFLY, Fault("gone", 0, "step_x", 0))
