"""The cycles of the 36 operations: exactly as pinned, within their goals, and the same on both simulators."""

from dataclasses import replace

import pytest

from sabrium_compiler import Target
from verif import corners, cycles
from verif.operations import OPERATIONS, on_core
from verif.random_cases import random_case

each_operation = pytest.mark.parametrize(("scheme", "operation"), OPERATIONS)


def cost(core, case):
    assert case.mismatches(on_core(core)) == []
    return core.last_run


@pytest.mark.without_base
@pytest.mark.each_build
@each_operation
def test_an_operation_takes_its_pinned_cycles(verilator, scheme, operation):
    run = cost(verilator, cycles.pinned_case(verilator.build, scheme, operation))
    assert run.attempts == (1 if operation == "sign" else 0)
    pinned = cycles.pinned(verilator.build, scheme)[operation]
    assert run.cycles == pinned, "if this change is meant, run `python -m verif.cycles` and commit verif/cycles.toml"


@pytest.mark.without_base
@pytest.mark.each_build
@each_operation
def test_the_pinned_cycles_are_within_the_goal(build, scheme, operation):
    assert cycles.pinned(build, scheme)[operation] <= Target.named(build).cycle_goals[scheme][operation]


@pytest.mark.parametrize("scheme", ["ml-kem-512", "ml-dsa-44"])
def test_a_refresh_measures_what_is_pinned(verilator, scheme):
    assert cycles.measure(verilator, scheme) == cycles.pinned(verilator.build, scheme)


def assert_equal_on_both(verilator, bluesim, case):
    # The bus cycles depend on which programs a core already holds.
    first, second = (replace(cost(core, case), bus_cycles=0) for core in (verilator, bluesim))
    assert first == second, "Bluesim runs the BSV and Verilator the generated Verilog: is `make rtl` due?"


@pytest.mark.without_base
@each_operation
def test_both_simulators_equal_pqclean_in_the_same_cycles(verilator, bluesim, scheme, operation):
    assert_equal_on_both(verilator, bluesim, cycles.pinned_case(verilator.build, scheme, operation))


def test_both_simulators_reject_an_attempt_in_the_same_cycles(verilator, bluesim):
    assert_equal_on_both(verilator, bluesim, corners.find("ml-dsa-44", "reject-z-at-bound"))
    assert verilator.last_run.attempts > 1


def with_other_secrets(scheme, sk):
    """A key with the same public part and hash: the secret vector is zero, and z is another."""
    secret_size = len(sk) - scheme.public_key_size - 64
    return bytes(secret_size) + sk[secret_size:-32] + bytes(32)


@pytest.mark.long_on_bluesim
@pytest.mark.parametrize("scheme", [scheme for scheme, operation in OPERATIONS if operation == "decaps"])
def test_the_cycles_of_decapsulation_depend_on_no_secret_and_no_ciphertext(core, scheme):
    """ML-KEM's do depend on the public matrix seed, through rejection sampling. Saber's do not."""
    kem, inputs, counts = core.kem(scheme), cycles.pinned_case(core.build, scheme, "decaps").inputs, set()
    sk, ct = inputs["sk"], inputs["ct"]
    pairs = [(sk, ct), (sk, bytes(len(ct))), (with_other_secrets(kem.scheme, sk), ct)]
    if kem.scheme.family == "saber":
        other = random_case(scheme, "decaps", seed=0, number=0).inputs
        pairs.append((other["sk"], other["ct"]))
    for pair in pairs:
        kem.decaps(*pair)
        counts.add(core.last_run.cycles)
    assert len(counts) == 1
