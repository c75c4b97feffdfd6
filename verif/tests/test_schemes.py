"""The 36 operations on the simulated core, through the public interface."""

import io
from random import Random

import pytest

from verif import corners, kat, pqclean
from verif.cycles import pinned_case
from verif.operations import OPERATIONS, on_core

LONG = pytest.mark.long_on_bluesim


def corner(case):
    is_short = case.scheme == "ml-kem-512" or (case.scheme, case.operation) == ("ml-dsa-44", "verify")
    return pytest.param(case, id=str(case), marks=pytest.mark.each_build if is_short else LONG)


@pytest.mark.without_base
@pytest.mark.parametrize("scheme", pqclean.SCHEMES)
def test_known_answers(core, scheme):
    assert kat.digest(scheme, on_core(core)) == kat.DIGESTS[scheme]


@pytest.mark.without_base
@pytest.mark.parametrize("case", [corner(case) for case in corners.load(pqclean.SCHEMES)])
def test_corner(core, case):
    assert case.mismatches(on_core(core)) == []
    if case.name == "empty-message-first-attempt":
        assert core.last_run.attempts == 1
    if (case.scheme, case.name) == ("dilithium3", "mask-nonce-past-255"):
        assert core.last_run.attempts == 56


@LONG
@pytest.mark.without_base
@pytest.mark.parametrize(("scheme", "operation"), OPERATIONS)
def test_single_issue_equals_pqclean(core, scheme, operation):
    core.dual_issue = False
    assert pinned_case(core.build, scheme, operation).mismatches(on_core(core)) == []


@LONG
def test_single_issue_signs_after_rejected_attempts(core):
    core.dual_issue = False
    assert corners.find("ml-dsa-44", "reject-hint-count").mismatches(on_core(core)) == []
    assert core.last_run.attempts > 1


def signed(message):
    keys = pqclean.perform("dilithium2", "keygen", {"seed": bytes(32)})
    return keys, pqclean.perform("dilithium2", "sign", {"sk": keys["sk"], "message": message})["signature"]


# Around a bus word and a Keccak lane; SHAKE256's rate, less tr; and the queue's 63 writes of four bytes.
@LONG
@pytest.mark.parametrize("length", [*range(10), 103, 104, 105, 239, 240, 241, *range(247, 258)])
def test_every_byte_of_a_message_is_hashed(core, length):
    message = Random(length).randbytes(length)
    keys, signature = signed(message)
    assert core.signer("dilithium2").verify(keys["pk"], message, signature)


@pytest.mark.parametrize("length", [1_001, pytest.param(100_003, marks=LONG)])
def test_a_long_message_streams_from_a_file(core, length):
    message, signer = Random(length).randbytes(length), core.signer("dilithium2")
    keys, signature = signed(message)
    assert signer.sign(keys["sk"], io.BytesIO(message)) == signature
    assert signer.verify(keys["pk"], io.BytesIO(message), signature)


@LONG
def test_an_r0_at_its_bound_in_the_last_row_rejects_the_attempt(core):
    """Rows past the L-th have a check of their own. Found by search: an attempt on this message fails that alone."""
    inputs = {
        "sk": pqclean.outputs("dilithium3", "keygen", seed=bytes(32))["sk"],
        "message": (697).to_bytes(2, "little"),
    }
    assert on_core(core)("dilithium3", "sign", inputs) == pqclean.perform("dilithium3", "sign", inputs)
