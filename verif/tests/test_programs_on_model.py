"""The shipped programs, the assembler and the model together, against PQClean. No simulator takes part."""

import functools
from pathlib import Path

import pytest

import sabrium
from sabrium_compiler import assemble, model
from verif import corners, kat, pqclean
from verif.operations import REFUSED, operations_of
from verif.random_cases import random_case

PROGRAMS = Path(__file__).resolve().parents[2] / "programs"


@functools.cache
def image(scheme, operation, schedule=True):
    source = PROGRAMS / sabrium.SCHEMES[scheme].family / f"{operation}.sasm"
    return assemble(source, {"LEVEL": sabrium.SCHEMES[scheme].level}, schedule=schedule)


def run(scheme, operation, inputs, schedule=True):
    buffers = {name: value for name, value in inputs.items() if name != "message"}
    return model.run(image(scheme, operation, schedule), buffers, inputs.get("message", b""))


def on_model(scheme, operation, inputs, schedule=True):
    outcome = run(scheme, operation, inputs, schedule)
    assert outcome.fault is None
    if operation == "verify":
        return {"valid": outcome.passed}
    return outcome.outputs if outcome.passed else REFUSED


@pytest.mark.parametrize("scheme", pqclean.SCHEMES)
def test_known_answers(scheme):
    assert kat.digest(scheme, on_model) == kat.DIGESTS[scheme]


@pytest.mark.parametrize("case", corners.load(["lightsaber", "dilithium2"]), ids=str)
def test_corner(case):
    assert case.mismatches(on_model) == []


@pytest.mark.parametrize("scheme", ["saber", "dilithium2"])
def test_programs_are_right_in_source_order_too(scheme):
    for operation in operations_of(scheme):
        case = random_case(scheme, operation, seed=0, number=0)
        assert case.mismatches(functools.partial(on_model, schedule=False)) == []


@pytest.mark.parametrize(("scheme", "eta", "bits", "polynomials"), [("dilithium2", 2, 3, 8), ("dilithium3", 4, 4, 11)])
@pytest.mark.parametrize("place", ["first of s1", "last of s2"])
def test_signing_takes_minus_eta_and_refuses_one_less(scheme, eta, bits, polynomials, place):
    inputs = random_case(scheme, "sign", seed=0, number=0).inputs
    shift = 8 * 96 + (0 if place == "first of s1" else bits * (256 * polynomials - 1))
    others = int.from_bytes(inputs["sk"], "little") & ~((1 << bits) - 1 << shift)
    for field, refused in ((2 * eta, False), (2 * eta + 1, True)):
        changed = {**inputs, "sk": (others | field << shift).to_bytes(len(inputs["sk"]), "little")}
        assert on_model(scheme, "sign", changed) == (REFUSED if refused else pqclean.perform(scheme, "sign", changed))


@pytest.mark.parametrize(
    ("kind", "word"), [("hint-unsorted", "hints"), ("z-at-plus-bound", "z is"), ("c-tilde-last-byte", "match")]
)
def test_verification_says_which_check_failed(kind, word):
    (case,) = (case for case in corners.load(["dilithium2"]) if case.name == kind)
    assert word in run(case.scheme, "verify", case.inputs).refusal


def test_attempts_are_counted():
    cases = {case.name: case for case in corners.load(["dilithium3"])}
    assert run("dilithium3", "sign", cases["empty-message-first-attempt"].inputs).attempts == 1
    assert run("dilithium3", "sign", cases["mask-nonce-past-255"].inputs).attempts == 56
