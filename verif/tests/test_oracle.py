"""The oracle is the PQClean that the published digests and the corner cases come from."""

import pytest

from verif import corners, kat, pqclean
from verif.operations import REFUSED
from verif.random_cases import random_case


@pytest.mark.parametrize("scheme", pqclean.SCHEMES)
def test_known_answers(scheme):
    assert kat.digest(scheme, pqclean.perform) == kat.DIGESTS[scheme]


def test_corners():
    cases = corners.load(pqclean.SCHEMES)
    assert len(cases) == 138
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


def test_random_cases_repeat_and_vary():
    cases = [random_case("dilithium2", "verify", seed=0, number=number) for number in range(40)]
    assert cases[7] == random_case("dilithium2", "verify", seed=0, number=7)
    assert cases[7] != random_case("dilithium2", "verify", seed=1, number=7)
    assert {case.expected["valid"] for case in cases} == {False, True}
    assert {len(case.inputs["message"]) % 8 for case in cases} == set(range(8))
