"""The oracle is the PQClean that the published digests and the corner cases come from."""

import pytest

import sabrium
from verif import corners, kat, pqclean, recorded
from verif.operations import REFUSED
from verif.random_cases import damages_of, random_case


@pytest.mark.parametrize("scheme", kat.DIGESTS)
def test_known_answers(scheme):
    assert kat.digest(scheme, pqclean.perform) == kat.DIGESTS[scheme]


def test_corners():
    cases = corners.load(pqclean.SCHEMES)
    assert len(cases) == 285
    assert [str(case) for case in cases if case.expected != REFUSED and case.mismatches(pqclean.perform)] == []


@pytest.mark.parametrize(
    ("operation", "inputs", "cause"),
    [
        ("keygen", {"seed": bytes(95)}, "drew 96 random bytes, but the seed has 95"),
        ("keygen", {"seed": bytes(97)}, "drew 96 random bytes, but the seed has 97"),
        ("encaps", {"pk": bytes(991), "seed": bytes(32)}, "pk has 992 bytes, not 991"),
    ],
)
def test_a_wrong_length_is_an_error(operation, inputs, cause):
    with pytest.raises(pqclean.OracleError, match=cause):
        pqclean.perform("saber", operation, inputs)


@pytest.mark.parametrize(("scheme", "longest"), [("dilithium2", 0), ("ml-dsa-44", 255)])
def test_a_context_that_is_too_long_is_an_error(scheme, longest):
    inputs = random_case(scheme, "verify", seed=0, number=0).inputs
    with pytest.raises(pqclean.OracleError, match=f"at most {longest} bytes, not {longest + 1}"):
        pqclean.perform(scheme, "verify", {**inputs, "context": bytes(longest + 1)})


def test_it_knows_every_scheme():
    assert set(pqclean.SCHEMES) == set(sabrium.SCHEMES)


def test_random_cases_repeat_and_vary():
    cases = [random_case("dilithium2", "verify", seed=0, number=number) for number in range(40)]
    assert cases[7] == random_case("dilithium2", "verify", seed=0, number=7)
    assert cases[7] != random_case("dilithium2", "verify", seed=1, number=7)
    assert {case.expected["valid"] for case in cases} == {False, True}
    assert {len(case.inputs["message"]) % 8 for case in cases} == set(range(8))


def test_random_signatures_vary_in_context_and_hedge():
    inputs = [random_case("ml-dsa-44", "sign", seed=0, number=number).inputs for number in range(100)]
    lengths = {len(each["context"]) for each in inputs}
    assert {0, 255} <= lengths
    assert {length % 8 for length in lengths} == set(range(8))
    assert {any(each["seed"]) for each in inputs} == {False, True}


@pytest.mark.parametrize("scheme", ["lightsaber", "ml-kem-512"])
def test_random_decapsulations_both_accept_and_reject(scheme):
    def is_rejected(case):
        """Only a rejection depends on z, which ends the secret key."""
        other_z = {**case.inputs, "sk": case.inputs["sk"][:-32] + bytes(32)}
        return pqclean.perform(scheme, "decaps", other_z) != case.expected

    assert {is_rejected(random_case(scheme, "decaps", seed=0, number=number)) for number in range(20)} == {False, True}


@pytest.mark.parametrize(("scheme", "valid"), [("falcon-512", {0, 2, 7, 11}), ("slh-dsa-shake-128f", {0, 6})])
def test_only_intact_and_rightly_padded_signatures_are_valid(scheme, valid):
    numbers = range(len(damages_of(scheme, "verify")))
    assert {number for number in numbers if random_case(scheme, "verify", 0, number).expected["valid"]} == valid


def test_the_benchmarks_recorded_signatures_are_current():
    assert recorded.TABLE.read_text() == recorded.text(), "run `python -m verif.recorded`"
