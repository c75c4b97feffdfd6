"""SLH-DSA against pycryptodome: its sets and its library on the model, and its cycles on the RTL."""

import pytest

from sabrium_compiler import Target, assemble_text, model
from sabrium_compiler.model._items import cut
from verif.operations import on_core
from verif.random_cases import random_case

FAST = "slh-dsa-shake-128f"


@pytest.mark.parametrize("name", ["128s", "256f"])
def test_another_set_verifies(open_core, name):
    """These have an idx_leaf of two bytes and an idx_tree of 64 bits."""
    on_model = on_core(open_core("model", "agile"))
    case = random_case(f"slh-dsa-shake-{name}", "verify", seed=0, number=0)
    assert case.expected == {"valid": True}
    assert case.mismatches(on_model) == []


@pytest.mark.parametrize("node", [bytes(32), b"\xff" * 32, b"\xf0" * 32])
def test_the_checksum_is_right_at_its_extremes(node):
    lines = [".include <slh-dsa/dsa.sasm>", ".input block: Block", ".output digits: LEN", "Digits digits, block"]
    image = assemble_text("\n".join([*lines, "halt"]), {"BITS": 256}, target="agile")
    digits = cut(node, 4, big=True)
    checksum = [int(digit, 16) for digit in f"{sum(15 - digit for digit in digits):03x}"]
    assert list(model.run(image, {"block": bytes(64) + node * 2}).outputs["digits"]) == [*digits, *checksum]


SIGN_AND_VERIFY = """
.include <slh-dsa/dsa.sasm> as slh, BITS=128, FAST=1
.input given
    sk: slh.SecretKey
    secret seed: 16
    message: LENGTH
.end
.output signature: slh.Signature
slh.Sign given.sk, given.seed, given.message, signature
slh.Verify given.sk.pk, given.message, signature
halt
"""


def test_one_run_signs_and_verifies_a_message_in_memory():
    case = random_case(FAST, "sign", seed=0, number=0)
    context = case.inputs["context"]
    message = bytes([0, len(context)]) + context + case.inputs["message"]
    image = assemble_text(SIGN_AND_VERIFY.replace("LENGTH", str(len(message))), target="agile", strict=True)
    outcome = model.run(image, {"given": case.inputs["sk"] + case.inputs["seed"] + message}, limit=2**22)
    assert outcome.outputs == case.expected


@pytest.mark.needs("items")
@pytest.mark.parametrize("operation", ["keygen", "verify"])
def test_an_operation_meets_its_cycle_goal(verilator, operation):
    case = random_case(FAST, operation, seed=0, number=0)
    assert case.expected.get("valid", True)
    assert case.mismatches(on_core(verilator)) == []
    assert verilator.last_run.cycles <= Target.named(verilator.build).cycle_goals[FAST][operation]
