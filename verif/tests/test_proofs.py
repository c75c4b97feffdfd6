"""The proofs that are quick and need no Yosys. `python -m verif.proofs --every-build` runs them all."""

from dataclasses import replace

import pytest
import z3

from sabrium_compiler import Target
from verif.proofs import barrett, butterfly, exhaustion, integers, lanes
from verif.proofs.catalogue import BY_INTEGERS, BY_SAT, proofs, proofs_of
from verif.proofs.claims import Lemma, decide
from verif.proofs.design import GENERATED, Design, Fault, ProofError, Verdict, verilog


# One test, since under xdist each process that took a part of it would compile the harness again.
@pytest.mark.each_build
@pytest.mark.long_elsewhere
def test_every_input_gives_the_standards_result_until_a_fault_is_planted(build, tmp_path):
    design = Design.of(build)
    harness, cases = exhaustion.Harness(design, tmp_path), exhaustion.cases(design)
    for function in ("reduction-3329", "sign-extension", "compress", "decompress"):
        assert harness.decide(function, cases[function]) == (Verdict.PROVED, ""), function
        assert harness.decide(function, cases[function], faulty=True)[0] == Verdict.REFUTED, function
    miscounted = replace(cases["compress"][0], results=1)
    assert harness.decide("compress", [miscounted])[0] == Verdict.UNDECIDED


def test_the_integer_lemmas_hold_and_their_controls_fail(build):
    chosen = [proof for proof in proofs(build, None) if proof.method == BY_INTEGERS]
    verdicts = [(proof.attempt(False)[0], proof.attempt(True)[0]) for proof in chosen]
    assert verdicts == [(Verdict.PROVED, Verdict.REFUTED)] * 2


@pytest.mark.each_build
def test_each_primes_quotient_is_estimated_closely_enough(build):
    design = Design.of(build)
    remainder = barrett.remainder if design.has_rings else integers.remainder
    assert decide(remainder(design)) == (Verdict.PROVED, "")
    assert decide(remainder(design, faulty=True))[0] == Verdict.REFUTED


def test_a_prime_of_another_form_has_no_proof():
    assert integers.exponents(2**25 - 2**14 + 1) == (25, 14)
    with pytest.raises(ProofError, match="the modulus 7340035, which is not"):
        integers.exponents(7340035)


def test_every_modulus_of_every_build_has_its_reduction_proved_once():
    targets = {target.name: target for target in Target.serving({"base"})}
    found = [(proof.module, proof.name) for proof in proofs_of(targets, None) if proof.method == BY_SAT]
    for build, target in targets.items():
        design, files = Design.of(build), (GENERATED / f"{build}.f").read_text()
        assert f"{design.butterfly}.v" in files
        assert f"{design.lanes}.v" in files
        assert found.count((design.lanes, "round")) == 1
        for q in target.moduli:
            assert found.count((design.butterfly, f"reduction-{q}")) == 1


def test_nothing_is_proved_from_a_contradiction_or_from_no_lemma():
    x = z3.BitVec("x", 8)
    true, false, vacuous = Lemma([x > 5], x > 4), Lemma([x > 5], x > 6), Lemma([x > 5, x < 5], x == 0)
    assert decide([true, true]) == (Verdict.PROVED, "")
    assert decide([true, false]) == (Verdict.REFUTED, "x = 6")
    assert decide([true, vacuous]) == decide([]) == (Verdict.VACUOUS, "")


@pytest.mark.each_build
def test_each_control_still_finds_its_register(build):
    design = Design.of(build)
    for claim in [*butterfly.claims(design), *lanes.claims(design)]:
        assert verilog(claim.module, claim.control) != verilog(claim.module)
    with pytest.raises(ProofError, match="assigns gone 0 times"):
        verilog(design.butterfly, Fault("gone", 0, "step_x", 0))
