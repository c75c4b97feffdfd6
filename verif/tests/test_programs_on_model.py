"""The shipped programs, the assembler and the model together, against PQClean. No simulator takes part.

The core runs all twelve sets. The few here are enough to use each of the model's instructions in each of its modes.
"""

import functools

import pytest

import sabrium
from sabrium._schemes.programs import shipped_source
from sabrium_compiler import assemble, model
from verif import corners, kat
from verif.operations import REFUSED, operations_of
from verif.random_cases import random_case


@functools.cache
def image(scheme, operation, schedule):
    return assemble(*shipped_source(sabrium.SCHEMES[scheme], operation), schedule=schedule)


def run(scheme, operation, inputs, schedule=True):
    buffers = dict(inputs)
    message, context = buffers.pop("message", b""), buffers.pop("context", b"")
    if sabrium.SCHEMES[scheme].family == "ml-dsa":
        message = bytes([0, len(context)]) + context + message
    return model.run(image(scheme, operation, schedule), buffers, message)


def on_model(scheme, operation, inputs, schedule=True):
    outcome = run(scheme, operation, inputs, schedule)
    assert outcome.fault is None
    if operation == "verify":
        return {"valid": outcome.passed}
    return outcome.outputs if outcome.passed else REFUSED


@pytest.mark.parametrize("scheme", ["lightsaber", "dilithium2", "ml-kem-512", "ml-kem-1024", "ml-dsa-65"])
def test_known_answers(scheme):
    assert kat.digest(scheme, on_model) == kat.DIGESTS[scheme]


CORNERS = corners.load(["lightsaber", "dilithium2", "ml-kem-512"])


@pytest.mark.parametrize("case", [case for case in CORNERS if case.name != "mask-nonce-past-255"], ids=str)
def test_corner(case):
    assert case.mismatches(on_model) == []


@pytest.mark.parametrize("scheme", ["saber", "ml-kem-768", "ml-dsa-44"])
def test_programs_are_right_in_source_order_too(scheme):
    for operation in operations_of(scheme):
        case = random_case(scheme, operation, seed=0, number=0)
        assert case.mismatches(functools.partial(on_model, schedule=False)) == []


@pytest.mark.parametrize(
    ("kind", "word"), [("hint-unsorted", "hints"), ("z-at-plus-bound", "z is"), ("c-tilde-last-byte", "match")]
)
def test_verification_says_which_check_failed(kind, word):
    assert word in run("dilithium2", "verify", corners.find("dilithium2", kind).inputs).refusal
